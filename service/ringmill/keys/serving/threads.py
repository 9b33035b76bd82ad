"""Threads for work that may never return."""

import contextvars
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import TypeVar

_T = TypeVar("_T")


class Job(Future[_T]):
    """Once `cancel` has returned true, it never runs."""

    def __init__(self, work: Callable[[], _T]) -> None:
        super().__init__()
        self._work = work
        self._context = contextvars.copy_context()  # for the request id
        self._started: float | None = None

    @property
    def running_seconds(self) -> float:
        return 0 if self._started is None else time.monotonic() - self._started

    def run(self) -> None:
        if self.set_running_or_notify_cancel():
            self._started = time.monotonic()
            try:
                self.set_result(self._context.run(self._work))
            except Exception as error:
                self.set_exception(error)


class Threads:
    """Unlike a `ThreadPoolExecutor`'s, one that is stuck does not keep the process from exiting."""

    def __init__(self, count: int, name: str) -> None:
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._last_taken = time.monotonic()
        self._threads = [
            threading.Thread(target=self._work, name=name, daemon=True) for _ in range(count)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def queued(self) -> int:
        """A cancelled job counts until a thread has passed over it."""
        return self._jobs.qsize()

    @property
    def stalled_seconds(self) -> float:
        """Since a thread last took a job."""
        return time.monotonic() - self._last_taken

    def submit(self, work: Callable[[], _T]) -> Job[_T]:
        job = Job(work)
        self._jobs.put(job.run)
        return job

    def close(self, deadline: float) -> None:
        """Waits for the jobs that are left, until that time on the monotonic clock."""
        for _ in self._threads:
            self._jobs.put(None)
        for thread in self._threads:
            thread.join(deadline - time.monotonic())

    def _work(self) -> None:
        while run := self._jobs.get():
            self._last_taken = time.monotonic()
            run()
            del run  # Or an idle thread would keep its last result, which may be a secret.
