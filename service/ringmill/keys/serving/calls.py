"""Calls to the store from the event loop: their threads, their deadline, and its outages."""

import asyncio
import contextvars
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from typing import TypeVar

from prometheus_client import Gauge

from ringmill.errors import OverloadedError, UnavailableError
from ringmill.keys.serving.threads import Threads
from ringmill.keys.store import NOTHING_CHANGED, UNKNOWN_OUTCOME, Store, StoreFailedError

_log = logging.getLogger("ringmill.keys")

_DEADLINE_SECONDS = 8
"""With the time in the queue. It is longer than the store's own waits, which can name a cause."""
_STALLED_SECONDS = 1
"""A call that has run for less at its deadline has met a long queue, and no outage."""
_QUEUED_CALLS = 512
_PROBE_SECONDS = 0.25
_QUIET_SECONDS = 0.1
"""A listing or a resealing makes its next call sooner than this."""
_CLOSE_SECONDS = 0.5

_T = TypeVar("_T")


class Purpose(Enum):
    """Each has its own threads, so that none waits for another."""

    READ = auto()
    CHANGE = auto()
    LIST = auto()
    POLL = auto()
    PROBE = auto()


_FOR_REQUESTS = (Purpose.READ, Purpose.CHANGE, Purpose.LIST)


class StoreCalls:
    def __init__(self, store: Store, up: Gauge, under_way: Gauge) -> None:
        self._store = store
        self._threads = {
            purpose: Threads(2 if purpose is Purpose.READ else 1, f"keys-{purpose.name.lower()}")
            for purpose in Purpose
        }
        self._up = up
        self._under_way = under_way
        self._deadlines: dict[asyncio.Timeout, Purpose] = {}
        self._last_request = 0.0
        self._stopped = False
        self._outage: asyncio.Task[None] | None = None
        self._changes_fail = False
        self._recovered = 0.0
        up.set(1)

    async def run(self, purpose: Purpose, work: Callable[[], _T]) -> _T:
        threads = self._threads[purpose]
        if self._stopped:
            raise self._unanswered(purpose, started=False)
        if threads.queued >= _QUEUED_CALLS:
            if self._outage or self._threads[Purpose.POLL].stalled_seconds > _STALLED_SECONDS:
                raise self._unanswered(purpose, started=False)
            raise OverloadedError("too many requests wait for the key store; try again shortly")
        asked, job = time.monotonic(), threads.submit(work)
        deadline = asyncio.timeout(_DEADLINE_SECONDS)
        self._deadlines[deadline] = purpose
        self._count(purpose, +1)
        try:
            async with deadline:
                return await asyncio.wrap_future(job)
        except TimeoutError:
            if job.running_seconds > _STALLED_SECONDS:
                self._note_failure(purpose, asked, f"no answer in {_DEADLINE_SECONDS} s")
            raise self._unanswered(purpose, started=not job.cancel()) from None
        except StoreFailedError as error:
            self._note_failure(purpose, asked, error.cause)
            raise
        finally:
            del self._deadlines[deadline]
            self._count(purpose, -1)

    async def drain(self, seconds: float) -> None:
        """Lets requests go on using the store for this long, unless they finish sooner."""
        end = time.monotonic() + seconds
        while self._in_use() and time.monotonic() < end:  # noqa: ASYNC110 (quiet is no event)
            await asyncio.sleep(_QUIET_SECONDS)

    def stop(self) -> None:
        """Answers every call that waits, and refuses new ones."""
        self._stopped = True
        for deadline in self._deadlines:
            if not deadline.expired():
                deadline.reschedule(0)
        if self._outage:
            self._outage.cancel()

    def close(self) -> None:
        self.stop()
        # On a frozen disk, even closing a file waits.
        self._threads[Purpose.CHANGE].submit(self._store.close)
        end = time.monotonic() + _CLOSE_SECONDS
        for threads in self._threads.values():
            threads.close(end)

    def _count(self, purpose: Purpose, change: int) -> None:
        if purpose in _FOR_REQUESTS:
            self._under_way.inc(change)
            self._last_request = time.monotonic()

    def _in_use(self) -> bool:
        recent = time.monotonic() - self._last_request < _QUIET_SECONDS
        return recent or any(purpose in _FOR_REQUESTS for purpose in self._deadlines.values())

    def _unanswered(self, purpose: Purpose, started: bool) -> UnavailableError:
        if self._stopped:
            message = "the server is shutting down, and waits no longer for the key store"
        else:
            message = "the key store does not answer in time"
        if purpose is Purpose.CHANGE:
            message += f"; {UNKNOWN_OUTCOME if started else NOTHING_CHANGED}"
        return UnavailableError(message)

    def _note_failure(self, purpose: Purpose, asked: float, cause: str) -> None:
        if self._stopped or asked < self._recovered:  # Its outage is over.
            return
        self._changes_fail |= purpose is Purpose.CHANGE
        if not self._outage:
            self._up.set(0)
            _log.error("key_store_failed", extra={"fields": {"cause": cause}})
            no_request = contextvars.Context()
            self._outage = asyncio.create_task(self._await_recovery(), context=no_request)

    async def _await_recovery(self) -> None:
        """Only a probe ends an outage, since some calls may succeed throughout it."""
        began = time.monotonic()
        while not await self._probe():
            pass
        self._outage, self._changes_fail, self._recovered = None, False, time.monotonic()
        self._up.set(1)
        seconds = round(self._recovered - began, 1)
        _log.info("key_store_recovered", extra={"fields": {"seconds": seconds}})

    async def _probe(self) -> bool:
        await asyncio.sleep(_PROBE_SECONDS)
        with suppress(UnavailableError, OverloadedError):
            changes_too = self._changes_fail
            await self.run(Purpose.PROBE, partial(self._store.probe, changes_too))
            return changes_too == self._changes_fail
        return False
