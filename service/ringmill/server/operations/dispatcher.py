"""The one path of every operation: its names, its keys, its checks, its engine and its report."""

import asyncio
from collections.abc import Sequence
from itertools import repeat
from typing import Any

from ringmill.api.items import KemInputs, RequestItem
from ringmill.api.requests import Reply, Request
from ringmill.server.operations.audit import KeyUses
from ringmill.server.operations.context import Context
from ringmill.server.operations.reports import coarsen, make_report
from ringmill.server.operations.stored_keys import (
    FoundKey,
    StoredKeys,
    implied_algorithm,
    item_with_key,
    names_a_key,
    with_versions,
)
from ringmill.server.scheduling.lane import Lane
from ringmill.server.scheduling.pool import Entry, Pool
from ringmill.server.scheduling.routing import Demand, Option, Router
from ringmill.server.settings import Settings
from ringmill.server.telemetry.metrics import Metrics
from ringmill_accel import Algorithm, InvalidArgumentError, RingmillError, find_algorithm


class Dispatcher:
    def __init__(self, pool: Pool, metrics: Metrics, settings: Settings, keys: StoredKeys) -> None:
        self._keys = keys
        self._pool = pool
        self._metrics = metrics
        self._allow_test_inputs = settings.allow_test_inputs
        self._router = Router(pool, settings, metrics)

    async def dispatch(self, request: Request, context: Context) -> Reply:
        """Raises a `RingmillError` if the request is refused as a whole."""
        if not names_a_key(request):
            return await self._answer(request, context, None)
        with KeyUses(request, context.caller) as uses:
            reply = await self._answer(request, context, uses)
            uses.results = reply.results
            return reply

    async def _answer(self, request: Request, context: Context, uses: KeyUses | None) -> Reply:
        labels, allowed = context.labels, context.caller.engines
        named = self._pool.find(request.engine) if request.engine else None
        labels.engine = (named or self._pool.lanes[0]).name

        keys: Sequence[FoundKey] = ()
        if uses:
            allowed = self._keys.engines_for(request.engine, context.caller)
            uses.keys = keys = await self._keys.find_all(request, context.caller)
        if algorithm := _algorithm(request, keys):
            labels.algorithm = algorithm.name

        demand = Demand(request.operation, algorithm, request.batch, named, allowed)
        if request.bulky:
            options = await asyncio.to_thread(self._plan, demand, request, keys)
        else:
            options = self._plan(demand, request, keys)
        labels.engine = options[-1].lane.name  # If the request fails, it is this one's failure.
        option, outcome, queue_us = await self._router.run(demand, options, context.departure)
        lane, entries, results = option.lane, option.entries, outcome.results
        labels.engine = lane.name

        computed = sum(not isinstance(result, RingmillError) for result in results)
        self._metrics.count_work(
            request.operation, labels.algorithm, lane.name, computed, outcome, queue_us
        )
        if computed < len(entries):
            results = self._with_refusals(lane, entries, results)
            if not request.batch:
                raise results[0]
        report = make_report(lane.name, queue_us, outcome)
        if keys:
            results = with_versions(results, keys)
            coarsen(report)
        return Reply(results, report)

    def _plan(self, demand: Demand, request: Request, keys: Sequence[FoundKey]) -> list[Option]:
        entries = map(self._entry, request.items, keys or repeat(None), repeat(demand.algorithm))
        return self._router.options(demand, list(entries))

    def _entry(self, given: RequestItem | RingmillError, key: FoundKey, algorithm: Any) -> Entry:
        """`algorithm` is None unless the item is a KEM's."""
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


def _algorithm(request: Request, keys: Sequence[FoundKey]) -> Algorithm | None:
    if request.algorithm is None:
        return None
    if keys and not request.algorithm:
        return implied_algorithm(keys)
    return find_algorithm(request.algorithm)
