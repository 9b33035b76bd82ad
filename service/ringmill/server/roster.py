"""The engines that a server opens at start-up, and their names.

Only the setting `engine` may name a file. Any other name is looked up among what is already open.
"""

from collections.abc import Collection, Iterable
from pathlib import Path

from ringmill.server.settings import Settings
from ringmill_accel import (
    Engine,
    InvalidArgumentError,
    RingmillError,
    default_engine_names,
    find_design,
    open_engine,
)
from ringmill_accel.engines import find_shipped_design, names_manifest, open_design
from ringmill_accel.engines.plugins import BrokenEngine
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.names import Names, fold
from ringmill_accel.simulation.compiler import Progress
from ringmill_accel.simulation.manifest import Manifest


def open_engines(settings: Settings, progress: Progress) -> list[Engine]:
    """The installation's engines, those that the settings add, and then users' designs."""
    designs = _read_designs(filter(names_manifest, settings.engine))
    added = (as_listed(name, ()) for name in settings.engine if not names_manifest(name))
    defaults = (name for name in default_engine_names() if settings.cores or not _is_core(name))
    names = dict.fromkeys([*defaults, *added])
    opened = [open_engine(name, progress=progress) for name in names]
    opened += [_open_users(design, progress) for design in designs]
    engines = {engine.info.name: engine for engine in opened}

    for spelling, clock_mhz in settings.clock_mhz.items():
        name = find_listed(spelling, engines)
        if isinstance(engine := engines[name], SimulatedEngine):
            engines[name] = open_design(engine.manifest, clock_mhz)
        elif not engine.fault:
            raise InvalidArgumentError(f"engine {name} is not simulated, so it has no clock")
    for engine in engines.values():
        if isinstance(engine, SimulatedEngine):
            engine.estimate_cost([])  # The first use runs the core, so no request should be it.
    return list(engines.values())


def as_listed(name: str, listed: Collection[str]) -> str:
    """A variant's parameters may come in any order. A shipped core's need not be `listed`."""
    if ":" not in name:
        return name
    kin = {_parts(other): other for other in listed if _core(other) == _core(name)}
    if twin := kin.get(_parts(name)):
        return twin
    if kin and not ships_with_ringmill(_core(name)):
        return Names("engine", {other: other for other in listed}).find(name)
    return find_shipped_design(name).name


def find_listed(name: str, listed: Collection[str]) -> str:
    return Names("engine", {other: other for other in listed}).find(as_listed(name, listed))


def ships_with_ringmill(engine: str) -> bool:
    """A name is enough to tell, since no plug-in or manifest may take one of ours."""
    return engine in ("software", "pyca") or _is_core(engine)


def _is_core(engine: str) -> bool:
    try:
        return bool(find_shipped_design(engine))
    except InvalidArgumentError:
        return False


def _core(name: str) -> str:
    return fold(name.partition(":")[0])


def _parts(name: str) -> tuple[str, ...]:
    _, colon, choice = name.partition(":")
    return tuple(sorted(fold(choice).split(","))) if colon else ()


def _read_designs(paths: Iterable[str]) -> list[Manifest]:
    designs = {}
    owners: dict[str, Path | None] = {}
    for design in map(find_design, paths):
        owner = owners.setdefault(_core(design.name), design.path)
        if owner != design.path:
            raise InvalidArgumentError(
                f"{owner} and {design.path} both name an engine {design.name.partition(':')[0]}; "
                "give one of them another `name`"
            )
        designs[design.name] = design
    return list(designs.values())


def _open_users(design: Manifest, progress: Progress) -> Engine:
    """RTL that does not work takes only its own engine out of service."""
    try:
        return open_design(design, progress=progress)
    except RingmillError as error:
        # The lines after the first quote the sources, which are not for clients.
        reason, _, details = error.message.partition(":\n")
        if details:
            progress(error.message)
            reason += "; the server's log says why"
        return BrokenEngine(design.name, reason, "A design")
