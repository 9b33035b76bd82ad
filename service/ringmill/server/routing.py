"""Which engine runs a request: the one that it names, or the first of its rule's that can."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ringmill.errors import OverloadedError, PermissionDeniedError, UnavailableError
from ringmill.server.lane import Departure, Lane, Work
from ringmill.server.metrics import Metrics, Spill
from ringmill.server.pool import Entry, Pool
from ringmill.server.settings import Settings
from ringmill.server.shadow import Shadows
from ringmill_accel import Algorithm, Call, EngineFaultError, Operation, Outcome, RingmillError


@dataclass(slots=True)
class Request:
    operation: Operation
    algorithm: Algorithm | None
    batch: bool
    named: Lane | None
    allowed: frozenset[str] | None
    """The engines that may run it or shadow it; None for all."""


class Option(NamedTuple):
    """An engine that could run a request, and the request's entries as it sees them."""

    lane: Lane
    entries: list[Entry]
    work: Work


Served = tuple[Option, Outcome[Any], float]
"""The option that ran, its outcome, and the microseconds for which it waited."""


class Router:
    def __init__(self, pool: Pool, settings: Settings, metrics: Metrics) -> None:
        self._pool = pool
        self._metrics = metrics
        self._rules = [(rule, list(map(pool.find, rule.engines))) for rule in settings.routes]
        self._shadows = Shadows(pool, settings.shadows, metrics)

    def options(self, request: Request, entries: list[Entry]) -> list[Option]:
        """In order of preference, for entries whose items are valid.

        It may take a while, and can be called on any thread.
        """
        lanes = [request.named] if request.named else self._preferred(request)
        if request.allowed is not None:
            lanes = _permitted(lanes, request.allowed)
        if len(lanes) > 1 and (options := self._able(lanes, entries)):
            return options
        # The only engine, or the last resort, refuses whatever it cannot do.
        lane = lanes[-1]
        if request.batch:
            self._pool.require_offer(lane, request.operation, request.algorithm)
        entries, items = self._pool.screen(lane, entries)
        work = lane.weigh(items)
        self._pool.require_budget(lane, work)
        return [Option(lane, entries, work)]

    async def run(
        self, request: Request, options: list[Option], departure: Departure | None
    ) -> Served:
        """Spills from each option to the next. The last one's refusal is the request's."""
        for option in options[:-1]:
            lane = option.lane
            if lane.fault:
                reason = Spill.UNHEALTHY
            elif not lane.has_room(option.work):
                reason = Spill.QUEUE_FULL
            else:
                try:
                    return await self._serve(request, option, departure)
                except EngineFaultError:
                    reason = Spill.FAULT
                except UnavailableError:
                    reason = Spill.UNHEALTHY
            self._metrics.count_spill(lane.name, reason)
        try:
            return await self._serve(request, options[-1], departure)
        except OverloadedError:
            self._metrics.count_overload(options[-1].lane.name)
            raise

    def _preferred(self, request: Request) -> list[Lane]:
        for rule, lanes in self._rules:
            if rule.matches(request.operation, request.algorithm):
                return lanes
        return self._pool.lanes[:1]

    def _able(self, lanes: list[Lane], entries: list[Entry]) -> list[Option]:
        items = [entry for entry in entries if not isinstance(entry, RingmillError)]
        options: list[Option] = []
        for lane in lanes:
            if work := self._pool.weigh_if_able(lane, items):
                options.append(Option(lane, entries, work))
            elif not options:
                self._metrics.count_spill(
                    lane.name, Spill.UNHEALTHY if lane.fault else Spill.UNABLE
                )
        return options

    async def _serve(self, request: Request, option: Option, departure: Departure | None) -> Served:
        replay = self._shadows.sample(
            request.operation, request.algorithm, option.lane, request.allowed
        )
        call = replay.call if replay else Call()
        outcome, queue_us = await option.lane.run(option.work, call, departure)
        if replay:
            replay.start(option.work.items, outcome.results)
        return option, outcome, queue_us


def _permitted(lanes: list[Lane], allowed: frozenset[str]) -> list[Lane]:
    if permitted := [lane for lane in lanes if lane.name in allowed]:
        return permitted
    raise PermissionDeniedError(
        f"this request may not run on {' or '.join(lane.name for lane in lanes)}; "
        f"name one of: {', '.join(sorted(allowed)) or 'none'}",
        "engine",
    )
