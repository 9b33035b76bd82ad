"""The one path of every operation: its caller's rights, its keys, its steps and its report."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from ringmill.api.data_items import STEPS, DataOperation
from ringmill.api.items import UnreadableInputs
from ringmill.api.requests import Reply, Report, Request
from ringmill.keys.serving.cache import ReadyKey
from ringmill.server.operations.audit import KeyUses
from ringmill.server.operations.context import Context
from ringmill.server.operations.reports import add_reports, coarsen
from ringmill.server.operations.steps import Steps
from ringmill.server.operations.stored_keys import (
    FoundKey,
    StoredKeys,
    implied_algorithm,
    names_a_key,
)
from ringmill.server.scheduling.pool import Pool
from ringmill.server.scheduling.routing import Demand
from ringmill_accel import KeyAlgorithm, Operation, RingmillError, find_algorithm

_BULKY_DATA_ITEMS = 64
"""The key schedules of so many take about a millisecond."""


class Dispatcher:
    def __init__(self, pool: Pool, steps: Steps, keys: StoredKeys) -> None:
        self._pool = pool
        self._steps = steps
        self._keys = keys

    async def dispatch(self, request: Request, context: Context) -> Reply:
        """Raises a `RingmillError` if the request is refused as a whole."""
        if not names_a_key(request):
            return await self._answer(request, context, None)
        with KeyUses(request, context.caller) as uses:
            reply = await self._answer(request, context, uses)
            uses.results = reply.results
            coarsen(reply.report)
            return reply

    async def _answer(self, request: Request, context: Context, uses: KeyUses | None) -> Reply:
        operation, caller, allowed = request.operation, context.caller, context.caller.engines
        caller.require_operation(operation)
        named = self._pool.find(request.engine) if request.engine else None
        context.progress.engine = (named or self._pool.lanes[0]).name

        keys: Sequence[FoundKey] = ()
        if uses:
            allowed = self._keys.engines_for(request.engine, caller)
            uses.keys = keys = await self._keys.find_all(request, request.items, caller)

        def demand(step: Operation, algorithm: KeyAlgorithm | None) -> Demand:
            return Demand(step, algorithm, request.batch, named, allowed, operation)

        if isinstance(operation, DataOperation) or operation in STEPS:
            reply = await self._run_steps(request, STEPS[operation], keys, demand, context)
        else:
            only = demand(operation, _algorithm(request, keys))
            reply = await self._steps.run(only, request.items, keys, request.bulky, context)
        if not request.batch and isinstance(reply.results[0], RingmillError):
            raise reply.results[0]
        return reply

    async def _run_steps(
        self,
        request: Request,
        steps: Sequence[Operation],
        keys: Sequence[FoundKey],
        demand: Callable[[Operation, KeyAlgorithm], Demand],
        context: Context,
    ) -> Reply:
        """A batch names no algorithm, so its keys may have several. Each takes its turn."""
        items: list[Any] = list(request.items)
        bulky = request.bulky or len(items) > _BULKY_DATA_ITEMS
        reports: list[Report] = []
        for step in steps:
            if reports:
                keys = await self._keys.find_all(request, items, context.caller)
            for algorithm, places in _sort_by_algorithm(items, keys, context).items():
                some_items, their_keys = [items[at] for at in places], [keys[at] for at in places]
                reply = await self._steps.run(
                    demand(step, algorithm), some_items, their_keys, bulky, context
                )
                reports.append(reply.report)
                for place, result in zip(places, reply.results, strict=True):
                    items[place] = result
        return Reply(items, add_reports(context.progress.engine, reports))


def _algorithm(request: Request, keys: Sequence[FoundKey]) -> KeyAlgorithm | None:
    if request.algorithm is None:
        return None
    if keys and not request.algorithm:
        return implied_algorithm(keys)
    return find_algorithm(request.algorithm)


def _sort_by_algorithm(
    items: list[Any], keys: Sequence[FoundKey], context: Context
) -> dict[KeyAlgorithm, list[int]]:
    """The places of the items that can run. Each of the others is replaced by its refusal."""
    places = defaultdict(list)
    for place, key in enumerate(keys):
        if isinstance(key, ReadyKey):
            context.progress.algorithm = key.algorithm.name
            if isinstance(items[place], UnreadableInputs):
                items[place] = items[place].error
            else:
                places[key.algorithm].append(place)
        elif key:
            items[place] = key
    return places
