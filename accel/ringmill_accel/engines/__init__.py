"""Engines by name: those built in, their variants, plug-ins, and users' designs."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from ringmill_accel import installed
from ringmill_accel.command_sets import find_command_set
from ringmill_accel.command_sets.base import WorkKeys
from ringmill_accel.engine import Engine
from ringmill_accel.engines import plugins
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.names import Names, fold
from ringmill_accel.simulation import file_lists
from ringmill_accel.simulation.cache import cached_model, model_path
from ringmill_accel.simulation.compiler import Progress, silent
from ringmill_accel.simulation.manifest import Manifest, interpret, read_manifest, read_manifests
from ringmill_accel.simulation.variants import choose_variant

_MANIFEST_PATH = re.compile(r"(.*\.toml)(?::(.*))?", re.IGNORECASE)
_SOURCE_SUFFIXES = (".v", ".sv", ".vhd", ".vhdl", *file_lists.SUFFIXES)


def _is_compiled(design: Manifest) -> bool:
    return design == _cores().get(design.name) and (installed.MODELS / design.library_name).exists()


@cache
def _cores() -> dict[str, Manifest]:
    return {core.name: core for core in read_manifests(installed.RTL)}


def _plugins() -> dict[str, Callable[[], Engine]]:
    return plugins.discover(taken=["software", *_cores()])


def is_taken(name: str) -> bool:
    """By an engine that is built in, or by a plug-in."""
    return fold(name) in map(fold, ["software", *_cores(), *_plugins()])


def default_engine_names() -> list[str]:
    """The engines that open with no build, with the default one first and plug-ins last."""
    compiled = (name for name, core in _cores().items() if _is_compiled(core))
    return ["software", *compiled, *_plugins()]


def find_shipped_design(name: str) -> Manifest:
    """The core, or the variant of one, that has this name. No name makes it open a file."""
    core_name, colon, choice = name.partition(":")
    core = Names("core", _cores(), "engine").find(core_name)
    return choose_variant(core, choice) if colon else core


def needs_build(design: Manifest) -> bool:
    """Whether the design neither ships compiled nor is in the cache."""
    return not _is_compiled(design) and not model_path(design).exists()


def names_manifest(name: str) -> bool:
    """Whether it is `PATH.toml`, or `PATH.toml:VARIANT`."""
    return bool(_MANIFEST_PATH.fullmatch(name))


def find_design(name: str) -> Manifest:
    """A core by its name or its manifest's path, or a variant of either. Nothing is built."""
    return _find(name, bare=False)


def _find(name: str, bare: bool) -> Manifest:
    if not (parts := _MANIFEST_PATH.fullmatch(name)):
        return find_shipped_design(name)
    path, choice = parts.groups()
    core = read_manifest(Path(path), bare=bare)
    if core.command_set and is_taken(core.name):
        raise InvalidArgumentError(
            f"cannot use the manifest {path}: another engine is already named {core.name}; "
            f'give this one a name of its own, such as name = "my-{core.name}"',
            "engine",
        )
    return core if choice is None else choose_variant(core, choice)


def find_module(names: Sequence[str], top: str = "", clock: str = "") -> Manifest:
    """A design for synthesis: as `find_design`, or a bare module by its manifest or its sources."""
    if not any(name.lower().endswith(_SOURCE_SUFFIXES) for name in names):
        if len(names) > 1 or top or clock:
            raise InvalidArgumentError(
                "name one engine or manifest; only source files may be many, and have a top "
                "module and a clock named beside them"
            )
        return _find(names[0], bare=True)
    entries = {"sources": list(names), "top": top, "clock": clock}
    given = {key: value for key, value in entries.items() if value}
    return interpret(given, Path("sources.toml"), "these sources", bare=True)


def design_library(design: Manifest, progress: Progress = silent) -> Path:
    """The model that ships, or else the cache's, which is built if it has to be."""
    ships = _is_compiled(design)
    return installed.MODELS / design.library_name if ships else cached_model(design, progress)


def open_design(
    design: Manifest, clock_mhz: float | None = None, progress: Progress = silent
) -> SimulatedEngine:
    """`open_engine`, for what `find_design` gave."""
    return SimulatedEngine(design, design_library(design, progress), clock_mhz)


def preferred_work(design: Manifest, progress: Progress = silent) -> tuple[WorkKeys, WorkKeys]:
    """Its command set's `fitting_work` and `quick_work`. A user's core is built, and asked."""
    if design.wiring or (design.path and design.command_set == "ring"):
        commands = open_design(design, progress=progress).command_set
        return commands.fitting_work, commands.quick_work
    usual = find_command_set(design.command_set)
    return usual.fitting_work, usual.quick_work


def open_engine(name: str, clock_mhz: float | None = None, progress: Progress = silent) -> Engine:
    """Opens an engine by its name, or by the path of a manifest.

    `clock_mhz` replaces the clock of a simulated one, and is called assumed.
    A design that does not ship compiled is built, once, and `progress` gets a line for each stage.
    A plug-in that fails to load gives an engine that does nothing, with the reason in its `fault`.
    """

    def simulate(design_name: str) -> Engine:
        return open_design(find_design(design_name), clock_mhz, progress)

    if ":" in name or names_manifest(name):
        return simulate(name)
    cores = {core: partial(simulate, core) for core in _cores()}
    openers: dict[str, Callable[[], Engine]] = {"software": SoftwareEngine, **cores}
    if name not in openers:  # Looking for plug-ins reads every installed package's metadata.
        openers |= _plugins()
    return Names("engine", openers).find(name)()
