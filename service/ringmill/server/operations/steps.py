"""One operation of an engine, on items that share an algorithm: checked, routed, run, counted."""

import asyncio
from collections.abc import Sequence
from itertools import repeat
from typing import Any

from ringmill.api.items import KemInputs, RequestItem
from ringmill.api.requests import Reply
from ringmill.server.operations.context import Context
from ringmill.server.operations.reports import make_report
from ringmill.server.operations.stored_keys import FoundKey, finished, item_with_key
from ringmill.server.scheduling.lane import Lane
from ringmill.server.scheduling.pool import Entry, Pool
from ringmill.server.scheduling.routing import Demand, Option, Router
from ringmill.server.settings import Settings
from ringmill.server.telemetry.metrics import Metrics
from ringmill_accel import InvalidArgumentError, RingmillError

_Items = Sequence[RequestItem | RingmillError]


class Steps:
    def __init__(self, pool: Pool, router: Router, metrics: Metrics, settings: Settings) -> None:
        self._pool = pool
        self._metrics = metrics
        self._allow_test_inputs = settings.allow_test_inputs
        self._router = router

    async def run(
        self, demand: Demand, items: _Items, keys: Sequence[FoundKey], bulky: bool, context: Context
    ) -> Reply:
        """An item's refusal is among the results. `keys` is empty, or has one for each item."""
        progress = context.progress
        if demand.algorithm:
            progress.algorithm = demand.algorithm.name
        if bulky:
            options = await asyncio.to_thread(self._plan, demand, items, keys)
        else:
            options = self._plan(demand, items, keys)
        progress.engine = options[-1].lane.name  # If the request fails, it is this one's failure.
        try:
            option, outcome, queue_us = await self._router.run(demand, options, context.departure)
        finally:
            for tried in options:
                progress.queue_us += tried.job.queue_us
                progress.engine_us += tried.job.engine_us
        if outcome.hardware:
            progress.costs += (outcome.hardware,)
        lane, entries, results = option.lane, option.entries, outcome.results
        progress.engine = lane.name

        computed = len(results) - sum(map(isinstance, results, repeat(RingmillError)))
        self._metrics.count_work(
            demand.operation, progress.algorithm, lane.name, computed, outcome, queue_us
        )
        if computed < len(entries):
            results = self._with_refusals(lane, entries, results)
        if keys and bulky:
            results = await asyncio.to_thread(finished, items, keys, results)
        elif keys:
            results = finished(items, keys, results)
        return Reply(results, make_report(lane.name, queue_us, outcome))

    def _plan(self, demand: Demand, items: _Items, keys: Sequence[FoundKey]) -> list[Option]:
        entries = map(self._entry, items, keys or repeat(None), repeat(demand.algorithm))
        return self._router.options(demand, list(entries))

    def _entry(self, given: RequestItem | RingmillError, key: FoundKey, algorithm: Any) -> Entry:
        """`algorithm` is None unless the item is a KEM's or names a key."""
        if isinstance(given, RingmillError):
            return given
        try:
            if key:
                item = item_with_key(given, key, algorithm)
            else:
                item = given.item(algorithm) if isinstance(given, KemInputs) else given
            item.check()
        except RingmillError as error:
            return error.detached()
        if not self._allow_test_inputs and getattr(item, "randomness", None) is not None:
            return InvalidArgumentError(
                "randomness is for tests; leave it out, or start the server with "
                "--allow-test-inputs",
                "randomness",
            )
        return item

    def _with_refusals(self, lane: Lane, entries: list[Entry], results: list[Any]) -> list[Any]:
        """Puts refused items back among the results."""
        remaining = iter(results)
        merged = []
        for entry in entries:
            if isinstance(entry, RingmillError):
                merged.append(entry)
            elif isinstance(result := next(remaining), RingmillError):
                merged.append(self._pool.with_alternatives(lane, result, entry))
            else:
                merged.append(result)
        return merged
