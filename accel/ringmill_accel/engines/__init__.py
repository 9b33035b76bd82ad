"""Engines by name: those built in, their variants, and plug-ins."""

from collections.abc import Callable
from functools import cache, partial

from ringmill_accel import installed
from ringmill_accel.engine import Engine
from ringmill_accel.engines import plugins
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.names import Names
from ringmill_accel.simulation.cache import cached_model, model_path
from ringmill_accel.simulation.compiler import Progress, silent
from ringmill_accel.simulation.manifest import Manifest, read_manifests
from ringmill_accel.simulation.variants import choose_variant


def _is_compiled(design: Manifest) -> bool:
    return ":" not in design.name and (installed.MODELS / design.library_name).exists()


@cache
def _cores() -> dict[str, Manifest]:
    return {core.name: core for core in read_manifests(installed.RTL)}


def _plugins() -> dict[str, Callable[[], Engine]]:
    return plugins.discover(taken=["software", *_cores()])


def default_engine_names() -> list[str]:
    """The engines that open with no build, with the default one first and plug-ins last."""
    compiled = (name for name, core in _cores().items() if _is_compiled(core))
    return ["software", *compiled, *_plugins()]


def find_design(name: str) -> Manifest:
    """The core, or the variant of one, that has this name. Nothing is built."""
    core_name, colon, choice = name.partition(":")
    core = Names("core", _cores(), "engine").find(core_name)
    return choose_variant(core, choice) if colon else core


def needs_build(design: Manifest) -> bool:
    """Whether the design neither ships compiled nor is in the cache."""
    return not _is_compiled(design) and not model_path(design).exists()


def open_engine(name: str, clock_mhz: float | None = None, progress: Progress = silent) -> Engine:
    """Opens an engine. `clock_mhz` replaces the clock that a simulated one assumes.

    A design that does not ship compiled is built, once, and `progress` gets a line for each stage.
    A plug-in that fails to load gives an engine that does nothing, with the reason in its `fault`.
    """

    def simulate(design_name: str) -> Engine:
        design = find_design(design_name)
        ships = _is_compiled(design)
        library = (
            installed.MODELS / design.library_name if ships else cached_model(design, progress)
        )
        return SimulatedEngine(design, library, clock_mhz)

    if ":" in name:
        return simulate(name)
    cores = {core: partial(simulate, core) for core in _cores()}
    openers: dict[str, Callable[[], Engine]] = {"software": SoftwareEngine, **cores, **_plugins()}
    return Names("engine", openers).find(name)()
