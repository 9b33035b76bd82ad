"""One engine with its own bounded queue and threads, so that it can delay no other."""

import asyncio
import math
import os
import sys
import threading
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ringmill.errors import OverloadedError, UnavailableError
from ringmill.server.scheduling.execution import Execution, Timed
from ringmill.server.scheduling.health import Health
from ringmill.server.scheduling.turns import Turns, may_overtake
from ringmill.server.telemetry.metrics import EngineMeters
from ringmill_accel import Call, CancelledError, Engine, EngineFaultError, EngineKind, Item, Outcome

Departure = Callable[[], Awaitable[object]]
"""Returns once the client has gone. A front end that cancels its handlers needs none."""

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
    queue_us: float = 0
    engine_us: float = 0
    """These two are filled in however the job ends."""


class Lane:
    def __init__(self, engine: Engine, limits: Limits, meters: EngineMeters) -> None:
        self.engine = engine
        self.name = engine.info.name
        self._limits = limits
        self._meters = meters
        prepare_thread = _yield_to_others if engine.info.kind is EngineKind.RTL else None
        # A job that has paused keeps its thread. One that has not begun waits in `_turns`.
        self._threads = ThreadPoolExecutor(
            2 * limits.instances + limits.queue_size, self.name, prepare_thread
        )
        self.health = Health(engine, meters, prepare_thread)
        self._turns = Turns(limits.instances)
        self._jobs: dict[asyncio.Task[Timed], float] = {}
        """Each one's seconds, oldest first."""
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
        ahead = [other for other in self._queued() if not may_overtake(job.seconds, other)]
        return not self.waiting or sum(ahead) + job.seconds <= queue_seconds

    async def run(self, job: Job, call: Call, departure: Departure | None = None) -> Timed:
        if not job.items:
            return Outcome([], 0.0, None), 0.0  # A refusal need not wait for its turn.
        if self.health.fault:
            await self.health.require_sound()
        try:
            if not job.tiny:
                return await self._enqueue(job, call, departure)
            outcome = self._compute(job.items, call)
        except EngineFaultError as error:
            self.health.take_out(error)
            raise
        job.engine_us = outcome.wall_us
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

    def _queued(self) -> list[float]:
        """The seconds of each job that had to wait for others."""
        return list(self._jobs.values())[self._limits.instances :]

    def _overloaded(self) -> OverloadedError:
        # There will be room when the request at the head of the queue can start.
        running = list(self._jobs.values())[: self._limits.instances]
        seconds = max(1, math.ceil(min(*running, _LONGEST_RETRY_SECONDS)))
        return OverloadedError(
            f"engine {self.name} is busy and its queue is full, with {self.waiting} requests or "
            f"about {sum(self._queued()):.1f} s of work; retry in {seconds} s, or use another "
            "engine",
            retry_after=seconds,
        )

    async def _enqueue(self, job: Job, call: Call, departure: Departure | None) -> Timed:
        if self._closed:
            raise _shutting_down()
        if not self.has_room(job):
            raise self._overloaded()
        execution = Execution(self._turns, job.seconds, self._meters.busy)
        task = asyncio.create_task(self._compute_in_turn(execution, job, call))
        self._jobs[task] = job.seconds
        self._meters.queue_depth.set(self.waiting)
        if not self._metering:
            self._meter_while_busy()
        if departure:
            watcher = asyncio.ensure_future(departure())
            watcher.add_done_callback(lambda _: task.cancel())
            task.add_done_callback(lambda _: watcher.cancel())
        try:
            outcome, queue_us = await task
        except asyncio.CancelledError:
            if (handler := asyncio.current_task()) and handler.cancelling():
                raise
            raise _shutting_down() if self._closed else CancelledError("the client left") from None
        finally:
            job.queue_us, job.engine_us = execution.times_so_far()
            del self._jobs[task]
            self._meters.queue_depth.set(self.waiting)
        self._seconds_per_item = outcome.wall_us / 1e6 / len(job.items)
        return outcome, queue_us

    def _meter_while_busy(self) -> None:
        """A long job that was counted only at its end would read as idle, and then as over 100%."""
        self._meters.busy.catch_up()
        self._metering = bool(self._jobs)
        if self._metering:
            asyncio.get_running_loop().call_later(_METER_SECONDS, self._meter_while_busy)

    async def _compute_in_turn(self, execution: Execution, job: Job, call: Call) -> Timed:
        async with execution:
            # An engine that was taken out meanwhile must not answer those who were waiting.
            await self.health.require_sound()
            return await execution.run(self._threads, partial(self._compute, job.items), call)

    def _compute(self, items: Sequence[Item[Any]], call: Call) -> Outcome[Any]:
        return self.health.contain_bugs(self.engine.run_accepted, items, call)


def _yield_to_others() -> None:
    """Lets the event loop and software work go first. Only Linux has priorities by thread."""
    if sys.platform == "linux":
        thread = threading.get_native_id()
        os.setpriority(
            os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, thread) + _SIMULATION_NICENESS
        )


def _shutting_down() -> UnavailableError:
    return UnavailableError("the server is shutting down; retry elsewhere or later")
