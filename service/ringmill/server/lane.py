"""One engine with its own bounded queue and thread, so that it can delay no other."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ringmill.errors import OverloadedError, UnavailableError
from ringmill.server.bugs import log_bug
from ringmill.server.metrics import EngineMeters
from ringmill_accel import (
    Call,
    CancelledError,
    Engine,
    EngineFaultError,
    Item,
    Outcome,
    RingmillError,
)

Departure = Callable[[], Awaitable[object]]
"""Returns once the client has gone. A front end that cancels its handlers needs none."""

_Timed = tuple[Outcome[Any], float]
"""An outcome, and the microseconds for which its request waited."""

# Handing work to a thread and back costs about as much as this much work.
_INLINE_SECONDS = 200e-6
_INSTANCES = 1


class Lane:
    def __init__(self, engine: Engine, queue_size: int, meters: EngineMeters) -> None:
        self.engine = engine
        self.name = engine.info.name
        self.fault = engine.fault
        """Why the engine is not healthy; empty if it is."""
        self._queue_size = queue_size
        self._meters = meters
        self._thread = ThreadPoolExecutor(_INSTANCES, thread_name_prefix=self.name)
        # Jobs wait here rather than in the executor, which would keep those that are cancelled.
        self._turn = asyncio.Semaphore(_INSTANCES)
        self._jobs: set[asyncio.Task[_Timed]] = set()
        self._closed = False
        meters.instances.set(_INSTANCES)

    async def run(self, items: Sequence[Item[Any]], departure: Departure | None) -> _Timed:
        """The engine must have accepted every item."""
        if not items:
            return Outcome([], 0.0, None), 0.0  # A refusal need not wait for its turn.
        if self.engine.estimate_seconds(items) < _INLINE_SECONDS:
            return self._work(items, Call()), 0.0
        if self._closed:
            raise _shutting_down()
        if len(self._jobs) >= _INSTANCES + self._queue_size:
            raise OverloadedError(
                f"engine {self.name} is busy and its queue of {self._queue_size} is full; "
                "retry later, or use another engine"
            )
        return await self._enqueue(items, departure)

    def close(self) -> None:
        """Stops the work that is running or waiting, and refuses any more."""
        self._closed = True
        for job in self._jobs:
            job.cancel()
        self._thread.shutdown(wait=False)

    async def _enqueue(self, items: Sequence[Item[Any]], departure: Departure | None) -> _Timed:
        call = Call()
        job = asyncio.create_task(self._work_in_turn(items, call, time.perf_counter()))
        self._jobs.add(job)
        self._publish_depth()
        if departure:
            watcher = asyncio.ensure_future(departure())
            watcher.add_done_callback(lambda _: job.cancel())
            job.add_done_callback(lambda _: watcher.cancel())
        try:
            return await job
        except asyncio.CancelledError:
            call.cancellation.cancel()
            if (handler := asyncio.current_task()) and handler.cancelling():
                raise
            raise _shutting_down() if self._closed else CancelledError("the client left") from None
        finally:
            self._jobs.remove(job)
            self._publish_depth()

    async def _work_in_turn(self, items: Sequence[Item[Any]], call: Call, queued: float) -> _Timed:
        def work() -> _Timed:
            queue_us = (time.perf_counter() - queued) * 1e6
            return self._work(items, call), queue_us

        async with self._turn:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def _work(self, items: Sequence[Item[Any]], call: Call) -> Outcome[Any]:
        start = time.perf_counter()
        try:
            outcome = self.engine.run_accepted(items, call)
        except EngineFaultError as error:
            self.fault = error.message
            raise
        except RingmillError:
            raise
        except (Exception, SystemExit) as bug:
            log_bug(bug, f"in engine {self.name}")
            self.fault = f"engine {self.name} raised {type(bug).__name__}; the log says where"
            raise EngineFaultError(self.fault) from None
        finally:
            self._meters.busy_seconds.inc(time.perf_counter() - start)
        self.fault = ""
        return outcome

    def _publish_depth(self) -> None:
        self._meters.queue_depth.set(max(0, len(self._jobs) - _INSTANCES))


def _shutting_down() -> UnavailableError:
    return UnavailableError("the server is shutting down; retry elsewhere or later")
