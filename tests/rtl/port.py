"""What the tests of every core share."""

from pathlib import Path

from ringmill_accel.simulation.manifest import read_manifests

ROOT = Path(__file__).resolve().parents[2]
BENCH_CACHE = ROOT / "build" / "bench"
MANIFESTS = {manifest.name: manifest for manifest in read_manifests(ROOT / "rtl")}
