"""The server's engines: which there are, and which of them can do what."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from ringmill.server.lane import Lane
from ringmill.server.metrics import Metrics
from ringmill.server.settings import Settings
from ringmill_accel import (
    Algorithm,
    Engine,
    EngineKind,
    InvalidArgumentError,
    Item,
    Operation,
    RingmillError,
    TooLargeError,
    UnsupportedError,
    default_engine_names,
    find_design,
    open_engine,
)
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.names import Names
from ringmill_accel.simulation.compiler import Progress

_LONGEST_VARIANT_NAME = 256


def open_engines(settings: Settings, progress: Progress) -> list[Engine]:
    """The installation's engines, then those that the settings add, each once."""
    names = [*default_engine_names(), *map(_as_listed, settings.engine)]
    opened = (open_engine(name, progress=progress) for name in dict.fromkeys(names))
    engines = {engine.info.name: engine for engine in opened}
    find = Names("engine", engines).find
    for name, clock_mhz in settings.clock_mhz.items():
        info = find(_as_listed(name)).info
        if info.kind is not EngineKind.RTL:
            raise InvalidArgumentError(f"engine {info.name} is not simulated, so it has no clock")
        engines[info.name] = open_engine(info.name, clock_mhz)
    return list(engines.values())


def _as_listed(name: str) -> str:
    """A variant's parameters may come in any order."""
    return find_design(name).name if ":" in name else name


class Pool:
    """The first engine is the default."""

    def __init__(self, engines: Sequence[Engine], settings: Settings, metrics: Metrics) -> None:
        self.lanes = [
            Lane(engine, settings.queue_size, metrics.add_engine(engine.info)) for engine in engines
        ]
        self.open = True
        self._simulation_seconds = settings.simulation_seconds
        self._find = Names("engine", {lane.name: lane for lane in self.lanes}).find

    def choose(self, name: str) -> Lane:
        if not name:
            return self.lanes[0]
        try:
            return self._find(name)
        except InvalidArgumentError:
            if ":" not in name or len(name) > _LONGEST_VARIANT_NAME:
                raise
        variant = _as_listed(name)
        if lane := next((lane for lane in self.lanes if lane.name == variant), None):
            return lane
        raise UnsupportedError(
            f"this server does not offer {variant}; start it with --engine {variant}", "engine"
        )

    def require_offer(self, lane: Lane, operation: Operation, algorithm: Algorithm | None) -> None:
        """Raises if the engine could do no item at all of such a batch."""
        if lacking := _lacks(lane, operation, algorithm):
            able = (other for other in self.lanes if not _lacks(other, operation, algorithm))
            fault = lane.engine.fault
            problem = f"failed to load ({fault})" if fault else f"cannot do {lacking}"
            raise UnsupportedError(f"engine {lane.name} {problem}; {_cure(able)}", "engine")

    def require_budget(self, lane: Lane, items: Sequence[Item[Any]]) -> None:
        """Raises if these items, which the engine accepts, would take too long to simulate."""
        if not isinstance(lane.engine, SimulatedEngine):
            return
        cycles, seconds = lane.engine.estimate(items)
        if seconds <= self._simulation_seconds:
            return
        faster = (
            other for other in self._others(lane, items) if self._affords(other.engine, items)
        )
        raise TooLargeError(
            f"on engine {lane.name} this would take about {cycles:,.0f} cycles, or "
            f"{seconds:,.1f} s of simulation, and the server's --simulation-seconds is "
            f"{self._simulation_seconds:g}; send less at once, or use a faster engine; "
            f"{_cure(faster)}",
            "engine",
        )

    def _affords(self, engine: Engine, items: Sequence[Item[Any]]) -> bool:
        if isinstance(engine, SimulatedEngine):
            return engine.estimate(items).seconds <= self._simulation_seconds
        return True

    def refusal(self, lane: Lane, item: Item[Any]) -> RingmillError | None:
        """The engine's refusal of an item, with the engines that could run it."""
        try:
            item.check()
        except RingmillError as error:
            return error.with_traceback(None)
        try:
            lane.engine.check(item)
        except RingmillError as error:
            return self.with_alternatives(lane, error, item)
        return None

    def with_alternatives(self, lane: Lane, error: RingmillError, item: Item[Any]) -> RingmillError:
        if not isinstance(error, UnsupportedError):
            return error.with_traceback(None)
        able = self._others(lane, [item])
        return UnsupportedError(f"{error.message}; {_cure(able)}", error.field)

    def _others(self, lane: Lane, items: Sequence[Item[Any]]) -> list[Lane]:
        """The other engines that accept all of these valid items."""
        able = []
        for other in self.lanes:
            # Whatever a plug-in raises must not fail a request to another engine.
            with suppress(Exception):
                if other is not lane:
                    for item in items:
                        other.engine.check(item)
                    able.append(other)
        return able

    def close(self) -> None:
        self.open = False
        for lane in self.lanes:
            lane.close()


def _lacks(lane: Lane, operation: Operation, algorithm: Algorithm | None) -> str:
    info = lane.engine.info
    if operation not in info.operations:
        return operation
    return algorithm.name if algorithm and algorithm not in info.algorithms else ""


def _cure(able: Iterable[Lane]) -> str:
    names = ", ".join(lane.name for lane in able)
    return f"engines that can do it: {names}" if names else "no engine on this server can do it"
