"""Which engine runs a request: the one that it names, or the first of its rule's that can."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ringmill.errors import OverloadedError, PermissionDeniedError, UnavailableError
from ringmill.server.scheduling.lane import Departure, Job, Lane
from ringmill.server.scheduling.pool import Entry, Pool
from ringmill.server.scheduling.shadow import Shadows
from ringmill.server.settings import Settings
from ringmill.server.settings.rules import RouteRule, ShadowRule
from ringmill.server.telemetry.metrics import Metrics, Spill
from ringmill_accel import Call, EngineFaultError, KeyAlgorithm, Operation, Outcome, RingmillError


@dataclass(slots=True)
class Demand:
    """What a request asks of an engine, apart from its items."""

    operation: Operation
    algorithm: KeyAlgorithm | None
    batch: bool
    named: Lane | None
    allowed: frozenset[str] | None
    """The engines that may run it or shadow it; None for all."""
    within: str
    """The request's own operation, of which this may be only a step."""


@dataclass(slots=True)
class Option:
    """An engine that could run a request, and the request's entries as it sees them."""

    lane: Lane
    entries: list[Entry]
    job: Job


Served = tuple[Option, Outcome[Any], float]
"""The option that ran, its outcome, and the microseconds for which it waited."""


class Router:
    def __init__(self, pool: Pool, settings: Settings, metrics: Metrics) -> None:
        self._pool = pool
        self._metrics = metrics
        self._shadows = Shadows(pool, metrics)
        self.follow(settings.routes, settings.shadows)

    def follow(self, routes: Sequence[RouteRule], shadows: Sequence[ShadowRule]) -> None:
        """Puts these rules into force: all of them or, if one names no engine here, none."""
        find = self._pool.find
        self._rules, self._shadows.rules = (
            [(rule, list(map(find, rule.engines))) for rule in routes],
            [(rule, find(rule.engine)) for rule in shadows],
        )

    def options(self, demand: Demand, entries: list[Entry]) -> list[Option]:
        """In order of preference, for entries whose items are valid.

        It may take a while, and can be called on any thread.
        """
        lanes = [demand.named] if demand.named else self._preferred(demand)
        if demand.allowed is not None:
            lanes = _permitted(lanes, demand.allowed)
        if len(lanes) > 1 and (options := self._able(lanes, entries)):
            return options
        # The only engine, or the last resort, refuses whatever it cannot do.
        lane = lanes[-1]
        if demand.batch:
            self._pool.require_offer(lane, demand.operation, demand.algorithm)
        entries, items = self._pool.screen(lane, entries)
        job = lane.weigh(items)
        self._pool.require_budget(lane, job)
        return [Option(lane, entries, job)]

    async def run(
        self, demand: Demand, options: list[Option], departure: Departure | None
    ) -> Served:
        """Spills from each option to the next. The last one's refusal is the request's."""
        for option in options[:-1]:
            lane = option.lane
            if lane.fault:
                reason = Spill.UNHEALTHY
            elif not lane.has_room(option.job):
                reason = Spill.QUEUE_FULL
            else:
                try:
                    return await self._serve(demand, option, departure)
                except EngineFaultError:
                    reason = Spill.FAULT
                except UnavailableError:
                    reason = Spill.UNHEALTHY
            self._metrics.count_spill(lane.name, reason)
        try:
            return await self._serve(demand, options[-1], departure)
        except OverloadedError:
            self._metrics.count_overload(options[-1].lane.name)
            raise

    def _preferred(self, demand: Demand) -> list[Lane]:
        for rule, lanes in self._rules:
            if rule.matches({demand.operation, demand.within}, demand.algorithm):
                return lanes
        return self._pool.lanes[:1]

    def _able(self, lanes: list[Lane], entries: list[Entry]) -> list[Option]:
        items = [entry for entry in entries if not isinstance(entry, RingmillError)]
        options: list[Option] = []
        for lane in lanes:
            if job := self._pool.weigh_if_able(lane, items):
                options.append(Option(lane, entries, job))
            elif not options:
                self._metrics.count_spill(
                    lane.name, Spill.UNHEALTHY if lane.fault else Spill.UNABLE
                )
        return options

    async def _serve(self, demand: Demand, option: Option, departure: Departure | None) -> Served:
        replay = self._shadows.sample(
            demand.operation, demand.within, demand.algorithm, option.lane, demand.allowed
        )
        call = replay.call if replay else Call()
        outcome, queue_us = await option.lane.run(option.job, call, departure)
        if replay:
            replay.start(option.job.items, outcome.results)
        return option, outcome, queue_us


def _permitted(lanes: list[Lane], allowed: frozenset[str]) -> list[Lane]:
    if permitted := [lane for lane in lanes if lane.name in allowed]:
        return permitted
    raise PermissionDeniedError(
        f"this request may not run on {' or '.join(lane.name for lane in lanes)}; "
        f"name one of: {', '.join(sorted(allowed)) or 'none'}",
        "engine",
    )
