"""Checks answers without holding up the traffic."""

import asyncio
from collections import deque
from time import monotonic

from ringmill.load.tally import Counts
from ringmill_accel.workloads import Case

_BACKLOG = 10_000
_SLICE_SECONDS = 0.0005
_REST_SECONDS = 0.002
FINISH_SECONDS = 3


class Checker:
    """A known answer is compared at once. Trials of random ones get a fifth of the time."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Case, object, Counts]] = deque()
        self._has_work = asyncio.Event()

    def submit(self, case: Case, result: object, counts: Counts) -> None:
        if case.trial is None:
            counts.wrong += not case.accepts(result)
            return
        counts.unchecked += 1
        if len(self._waiting) < _BACKLOG:
            self._waiting.append((case, result, counts))
            self._has_work.set()

    async def run(self) -> None:
        while await self._has_work.wait():
            await asyncio.sleep(_REST_SECONDS)
            self._work_for(_SLICE_SECONDS)

    def finish(self) -> None:
        self._work_for(FINISH_SECONDS)

    def _work_for(self, seconds: float) -> None:
        end = monotonic() + seconds
        while self._waiting and monotonic() < end:
            case, result, counts = self._waiting.popleft()
            counts.wrong += not case.accepts(result)
            counts.unchecked -= 1
        if not self._waiting:
            self._has_work.clear()
