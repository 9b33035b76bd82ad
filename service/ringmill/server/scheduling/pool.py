"""The server's engines: which there are, and which of them can do what."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from ringmill.server.roster import as_listed, find_listed
from ringmill.server.scheduling.lane import Job, Lane, Limits
from ringmill.server.settings import Settings
from ringmill.server.telemetry.logs import log_bug
from ringmill.server.telemetry.metrics import Metrics
from ringmill_accel import (
    Algorithm,
    Engine,
    InvalidArgumentError,
    Item,
    KeyAlgorithm,
    Operation,
    RingmillError,
    TooLargeError,
    UnsupportedError,
)
from ringmill_accel.names import Names

_LONGEST_VARIANT_NAME = 256

Entry = Item[Any] | RingmillError
"""An item of a request, or the reason why it will not run."""


class Pool:
    """The first engine is the default."""

    def __init__(self, engines: Sequence[Engine], settings: Settings, metrics: Metrics) -> None:
        names = [engine.info.name for engine in engines]
        instances = {find_listed(name, names): n for name, n in settings.instances.items()}
        self.lanes = [
            Lane(
                engine,
                Limits(
                    instances.get(engine.info.name, 1), settings.queue_size, settings.queue_seconds
                ),
                metrics.add_engine(engine.info),
            )
            for engine in engines
        ]
        self.open = True
        self._simulation_seconds = settings.simulation_seconds
        self._find = Names("engine", {lane.name: lane for lane in self.lanes}).find

    async def start(self) -> None:
        """Gives every engine its first self-test."""
        await asyncio.gather(*(lane.health.start() for lane in self.lanes))

    def find(self, name: str) -> Lane:
        try:
            return self._find(name)
        except InvalidArgumentError:
            if ":" not in name or len(name) > _LONGEST_VARIANT_NAME:
                raise
        variant = as_listed(name, [lane.name for lane in self.lanes])
        if lane := next((lane for lane in self.lanes if lane.name == variant), None):
            return lane
        raise UnsupportedError(
            f"this server does not offer {variant}; start it with --engine {variant}", "engine"
        )

    def require_offer(
        self, lane: Lane, operation: Operation, algorithm: KeyAlgorithm | None
    ) -> None:
        """Raises if the engine could do no item at all of such a batch."""
        if lacking := _lacks(lane, operation, algorithm):
            able = (other for other in self.lanes if not _lacks(other, operation, algorithm))
            fault = lane.engine.fault
            problem = f"failed to load ({fault})" if fault else f"cannot do {lacking}"
            raise UnsupportedError(f"engine {lane.name} {problem}; {_cure(able)}", "engine")

    def require_budget(self, lane: Lane, job: Job) -> None:
        if self._affords(job):
            return
        faster = (other for other in self.lanes if self.weigh_if_able(other, job.items))
        raise TooLargeError(
            f"on engine {lane.name} this would take about "
            f"{job.cycles:,.0f} cycles, or {job.seconds:,.1f} s of "
            f"simulation, and the server's --simulation-seconds is {self._simulation_seconds:g}; "
            f"send less at once, or use a faster engine; {_cure(faster)}",
            "engine",
        )

    def weigh_if_able(self, lane: Lane, items: Sequence[Item[Any]]) -> Job | None:
        """None unless the engine accepts all of these valid items, within the budget."""
        try:
            for item in items:
                lane.engine.check(item)
            job = lane.weigh(items)
        except RingmillError:
            return None
        except Exception as bug:  # A plug-in's bug must not fail what another engine can do.
            log_bug(bug, f"while asking engine {lane.name} whether it can do a request")
            return None
        return job if self._affords(job) else None

    def _affords(self, job: Job) -> bool:
        return job.cycles is None or job.seconds <= self._simulation_seconds

    def screen(self, lane: Lane, entries: list[Entry]) -> tuple[list[Entry], list[Item[Any]]]:
        """The entries with the engine's refusals in place of items, and the items that it takes."""
        screened, accepted = entries.copy(), []
        for index, entry in enumerate(entries):
            if not isinstance(entry, RingmillError):
                try:
                    lane.engine.check(entry)
                    accepted.append(entry)
                except RingmillError as error:
                    screened[index] = self.with_alternatives(lane, error, entry)
        return screened, accepted

    def with_alternatives(self, lane: Lane, error: RingmillError, item: Item[Any]) -> RingmillError:
        if not isinstance(error, UnsupportedError):
            return error.detached()
        able = (
            other for other in self.lanes if other is not lane and self.weigh_if_able(other, [item])
        )
        return UnsupportedError(f"{error.message}; {_cure(able)}", error.field)

    async def drain(self, seconds: float) -> None:
        """Lets the work that is running or waiting go on for this long, and then stops the rest."""
        self.open = False
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await asyncio.gather(*(lane.idle() for lane in self.lanes))
        self.close()

    def close(self) -> None:
        self.open = False
        for lane in self.lanes:
            lane.close()


def _lacks(lane: Lane, operation: Operation, algorithm: KeyAlgorithm | None) -> str:
    info = lane.engine.info
    if operation not in info.operations:
        return operation
    if isinstance(algorithm, Algorithm) and algorithm not in info.algorithms:
        return algorithm.name
    return ""


def _cure(able: Iterable[Lane]) -> str:
    names = ", ".join(lane.name for lane in able)
    return f"engines that can do it: {names}" if names else "no engine on this server can do it"
