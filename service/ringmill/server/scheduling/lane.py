"""One engine with its own bounded queue and threads, so that it can delay no other."""

import asyncio
import math
import os
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

from ringmill.errors import OverloadedError, UnavailableError
from ringmill.server.scheduling.health import Health
from ringmill.server.telemetry.metrics import EngineMeters
from ringmill_accel import Call, CancelledError, Engine, EngineFaultError, EngineKind, Item, Outcome

Departure = Callable[[], Awaitable[object]]
"""Returns once the client has gone. A front end that cancels its handlers needs none."""

_Timed = tuple[Outcome[Any], float]
"""An outcome, and the microseconds for which its request waited."""

# Handing work to a thread and back costs about as much as this much work.
_INLINE_SECONDS = 200e-6
_SIMULATION_NICENESS = 5
_LONGEST_RETRY_SECONDS = 60
_METER_SECONDS = 0.1


class Limits(NamedTuple):
    instances: int
    queue_size: int
    queue_seconds: float


@dataclass(slots=True)
class Job:
    """Items that an engine has accepted."""

    items: Sequence[Item[Any]]
    seconds: float
    """A guess at their time there."""
    cycles: float | None
    """A guess too; None unless they are to be simulated."""
    tiny: bool
    """Whether they are known to take less time than queueing them would."""


class Lane:
    def __init__(self, engine: Engine, limits: Limits, meters: EngineMeters) -> None:
        self.engine = engine
        self.name = engine.info.name
        self._limits = limits
        self._meters = meters
        simulated = engine.info.kind is EngineKind.RTL
        self._threads = ThreadPoolExecutor(
            limits.instances, self.name, initializer=_yield_to_others if simulated else None
        )
        self.health = Health(engine, self._threads, meters)
        # Jobs wait here rather than in the executor, which would keep those that are cancelled.
        self._turn = asyncio.Semaphore(limits.instances)
        self._jobs: dict[asyncio.Task[_Timed], float] = {}
        """Each one's seconds, oldest first. The first few are running."""
        self._seconds_per_item = 0.0
        self._closed = False
        self._metering = False
        meters.instances.set(limits.instances)

    @property
    def fault(self) -> str:
        """Why the engine is out of service; empty if it is in."""
        return self.health.fault

    @property
    def waiting(self) -> int:
        return max(0, len(self._jobs) - self._limits.instances)

    def weigh(self, items: Sequence[Item[Any]]) -> Job:
        """An engine that gives no estimate is taken to be as fast as it last was."""
        seconds, cycles = self.engine.estimate_cost(items)
        if math.isinf(seconds):
            return Job(items, len(items) * self._seconds_per_item, cycles, tiny=False)
        return Job(items, seconds, cycles, tiny=cycles is None and seconds < _INLINE_SECONDS)

    def has_room(self, job: Job) -> bool:
        """An empty queue takes a request of any length, so that none is refused for ever."""
        instances, queue_size, queue_seconds = self._limits
        if job.tiny or len(self._jobs) < instances:
            return True
        if self.waiting >= queue_size:
            return False
        return not self.waiting or self._waiting_seconds() + job.seconds <= queue_seconds

    async def run(self, job: Job, call: Call, departure: Departure | None = None) -> _Timed:
        if not job.items:
            return Outcome([], 0.0, None), 0.0  # A refusal need not wait for its turn.
        await self.health.require_sound()
        try:
            if not job.tiny:
                return await self._enqueue(job, call, departure)
            outcome = self._compute(job.items, call)
        except EngineFaultError as error:
            self.health.take_out(error)
            raise
        self._meters.busy.add(outcome.wall_us / 1e6)
        return outcome, 0.0

    async def idle(self) -> None:
        while self._jobs:
            await asyncio.wait(self._jobs)
            await asyncio.sleep(0)  # A job's own request removes it.

    def close(self) -> None:
        """Stops the work that is running or waiting, and refuses any more."""
        self._closed = True
        self.health.close()
        for task in self._jobs:
            task.cancel()
        self._threads.shutdown(wait=False)

    def _waiting_seconds(self) -> float:
        return sum(list(self._jobs.values())[self._limits.instances :])

    def _overloaded(self) -> OverloadedError:
        # There will be room when the request at the head of the queue can start.
        running = list(self._jobs.values())[: self._limits.instances]
        seconds = max(1, math.ceil(min(*running, _LONGEST_RETRY_SECONDS)))
        return OverloadedError(
            f"engine {self.name} is busy and its queue is full, with {self.waiting} requests or "
            f"about {self._waiting_seconds():.1f} s of work; retry in {seconds} s, or use another "
            "engine",
            retry_after=seconds,
        )

    async def _enqueue(self, job: Job, call: Call, departure: Departure | None) -> _Timed:
        if self._closed:
            raise _shutting_down()
        if not self.has_room(job):
            raise self._overloaded()
        task = asyncio.create_task(self._compute_in_turn(job.items, call, time.perf_counter()))
        self._jobs[task] = job.seconds
        self._meters.queue_depth.set(self.waiting)
        if not self._metering:
            self._meter_while_busy()
        if departure:
            watcher = asyncio.ensure_future(departure())
            watcher.add_done_callback(lambda _: task.cancel())
            task.add_done_callback(lambda _: watcher.cancel())
        try:
            return await task
        except asyncio.CancelledError:
            call.cancellation.cancel()
            if (handler := asyncio.current_task()) and handler.cancelling():
                raise
            raise _shutting_down() if self._closed else CancelledError("the client left") from None
        finally:
            del self._jobs[task]
            self._meters.queue_depth.set(self.waiting)

    def _meter_while_busy(self) -> None:
        """A long job that was counted only at its end would read as idle, and then as over 100%."""
        self._meters.busy.catch_up()
        self._metering = bool(self._jobs)
        if self._metering:
            asyncio.get_running_loop().call_later(_METER_SECONDS, self._meter_while_busy)

    async def _compute_in_turn(
        self, items: Sequence[Item[Any]], call: Call, queued: float
    ) -> _Timed:
        def compute() -> _Timed:
            queue_us = (time.perf_counter() - queued) * 1e6
            with self._meters.busy:
                return self._compute(items, call), queue_us

        async with self._turn:
            # An engine that was taken out meanwhile must not answer those who were waiting.
            await self.health.require_sound()
            return await asyncio.get_running_loop().run_in_executor(self._threads, compute)

    def _compute(self, items: Sequence[Item[Any]], call: Call) -> Outcome[Any]:
        outcome = self.health.contain_bugs(self.engine.run_accepted, items, call)
        self._seconds_per_item = outcome.wall_us / 1e6 / len(items)
        return outcome


def _yield_to_others() -> None:
    """Lets the event loop and software work go first. Only Linux has priorities by thread."""
    if sys.platform == "linux":
        thread = threading.get_native_id()
        os.setpriority(
            os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + _SIMULATION_NICENESS
        )


def _shutting_down() -> UnavailableError:
    return UnavailableError("the server is shutting down; retry elsewhere or later")
