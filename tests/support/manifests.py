"""What the tests of every core share."""

from ringmill_accel.simulation.manifest import read_manifests
from tests.support import ROOT

BENCH_CACHE = ROOT / "build" / "bench"
MANIFESTS = {manifest.name: manifest for manifest in read_manifests(ROOT / "rtl")}
