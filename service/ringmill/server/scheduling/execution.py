"""One job's way through its engine: on a thread of its own, and only during its turns."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from ringmill.server.scheduling.turns import Ticket, Turns
from ringmill.server.telemetry.metrics import BusyTime
from ringmill_accel import Call, Outcome
from ringmill_accel.engine import Pause, PauseFlag

Timed = tuple[Outcome[Any], float]
"""An outcome, and the microseconds for which its request waited."""


class Execution:
    """A context, on the event loop, that holds the job's place in the order."""

    def __init__(self, turns: Turns, seconds: float, busy: BusyTime) -> None:
        self._turns = turns
        self._busy = busy
        self._loop = asyncio.get_running_loop()
        self._first_turn = asyncio.Event()
        self._next_turn = threading.Event()
        self._pause_wanted = PauseFlag()
        self._ticket = Ticket(seconds, self._first_turn.set, self._pause_wanted.set)
        self._thread: asyncio.Future[Timed] | None = None
        self._abandoned = False
        self._paused_seconds = 0.0
        self._began: float | None = None
        self._ended: float | None = None

    async def __aenter__(self) -> "Execution":
        """Waits for the job's first turn."""
        self._turns.wait(self._ticket)
        try:
            await self._first_turn.wait()
        except asyncio.CancelledError:
            self._turns.leave(self._ticket)
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self._thread and not self._thread.done():
            # The engine stays taken until the item that it has begun is over.
            self._abandoned = True
            self._next_turn.set()
            self._thread.add_done_callback(self._leave_late)
        else:
            self._turns.leave(self._ticket)

    async def run(
        self, threads: Executor, compute: Callable[[Call], Outcome[Any]], call: Call
    ) -> Timed:
        self._ticket.go = self._next_turn.set
        pausable = replace(call, pause=Pause(self._pause_wanted, self._pause))
        self._thread = self._loop.run_in_executor(threads, self._compute, compute, pausable)
        try:
            return await asyncio.shield(self._thread)
        except asyncio.CancelledError:
            call.cancellation.cancel()
            raise

    def times_so_far(self) -> tuple[float, float]:
        """The microseconds for which the job has waited, and for which it has run."""
        end = self._ended or time.monotonic()
        running = end - (self._began or end) - self._paused_seconds
        return (end - self._ticket.arrived - running) * 1e6, running * 1e6

    def _leave_late(self, thread: "asyncio.Future[Timed]") -> None:
        thread.exception()  # It says only that the job was cancelled.
        self._turns.leave(self._ticket)

    def _compute(self, compute: Callable[[Call], Outcome[Any]], call: Call) -> Timed:
        self._began = time.monotonic()
        with self._busy:
            outcome = compute(call)
        self._ended = time.monotonic()
        outcome.wall_us -= self._paused_seconds * 1e6
        return outcome, self.times_so_far()[0]

    def _pause(self) -> None:
        """On the job's thread, between two items."""
        self._next_turn.clear()
        if self._abandoned:
            return
        start = time.perf_counter()
        self._busy.catch_up(-1)
        self._loop.call_soon_threadsafe(self._turns.wait, self._ticket)
        self._next_turn.wait()
        self._busy.catch_up(+1)
        self._paused_seconds += time.perf_counter() - start
