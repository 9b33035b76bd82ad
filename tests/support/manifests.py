"""What the tests of every core share."""

from dataclasses import replace

from ringmill_accel.engines import design_library
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.simulation.manifest import read_manifests
from tests.support import ROOT

BENCH_CACHE = ROOT / "build" / "bench"
MANIFESTS = {manifest.name: manifest for manifest in read_manifests(ROOT / "rtl")}


def open_as_a_users(core):
    """A shipped core in a child process, as a user's manifest has it, but with no build."""
    shipped = MANIFESTS[core]
    manifest = replace(shipped, name=f"my-{core}", path=ROOT / "rtl" / shipped.top / "core.toml")
    return SimulatedEngine(manifest, design_library(shipped))
