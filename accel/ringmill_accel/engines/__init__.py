"""The built-in engines, by name."""

from ringmill_accel import installed
from ringmill_accel.engine import Engine
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.names import Names
from ringmill_accel.simulation.manifest import Manifest, read_manifests


def _compiled_cores() -> list[Manifest]:
    cores = read_manifests(installed.RTL)
    return [core for core in cores if (installed.MODELS / core.library_name).exists()]


def default_engine_names() -> list[str]:
    """The engines that this installation ships, with the default one first."""
    return ["software", *(core.name for core in _compiled_cores())]


def open_engine(name: str, clock_mhz: float | None = None) -> Engine:
    """Opens an engine. `clock_mhz` replaces the clock that a simulated one assumes."""
    cores = {core.name: core for core in _compiled_cores()}
    core = Names("engine", {"software": None, **cores}).find(name)
    if core is None:
        return SoftwareEngine()
    return SimulatedEngine(core, installed.MODELS / core.library_name, clock_mhz)
