"""The account of one request: however it ends, it is counted once and logged once."""

import asyncio
import time
import traceback
from collections.abc import Callable
from types import TracebackType
from typing import Self

from ringmill.api.requests import Transport
from ringmill.errors import status_of
from ringmill.server.telemetry.journal import Journal
from ringmill.server.telemetry.logs import current_request_id, log_bug, log_refusal
from ringmill.server.telemetry.metrics import Metrics
from ringmill.server.telemetry.summaries import FAILED_HERE, Headers, Progress, Summary
from ringmill_accel import RingmillError


class RequestRecord:
    """A context round all that answers a request. Only a `RingmillError` or a cancellation leaves.

    Without `metrics` the request is not counted.
    """

    __slots__ = (
        "_headers",
        "_journal",
        "_metrics",
        "_name",
        "_peer",
        "_start",
        "_transport",
        "caller",
        "progress",
    )

    def __init__(
        self,
        metrics: Metrics | None,
        journal: Journal,
        name: str,
        transport: Transport,
        progress: Progress,
        peer: Callable[[], str],
        headers: Headers,
    ) -> None:
        self._metrics = metrics
        self._name = name
        self._transport = transport
        self._peer = peer
        self._start = time.perf_counter()
        self._journal = journal
        self._headers = headers
        self.progress = progress
        self.caller = "anonymous"

    def restart_clock(self) -> None:
        """The time that a client takes to send its request is not the server's."""
        self._start = time.perf_counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if error is None:
            self._end("OK")
            return
        # Or else the request's bytes would wait for the garbage collector, in a cycle of frames.
        traceback.clear_frames(trace)
        if isinstance(error, RingmillError):
            self.refuse(error)
        elif isinstance(error, asyncio.CancelledError):
            self._end("CANCELLED")
        elif isinstance(error, Exception):
            self._end("INTERNAL", f"a bug raised {type(error).__name__}")
            log_bug(error, f"while serving {self._name}")
            raise RingmillError("the server failed; its log says where") from None

    def refuse(self, error: RingmillError) -> None:
        self._end(status_of(error).code, error.message)
        log_refusal(error, self.caller, peer=self._peer())

    def _end(self, status: str, reason: str = "") -> None:
        progress, seconds = self.progress, time.perf_counter() - self._start
        if self._metrics:
            self._metrics.count_request(
                self._name, progress.algorithm, progress.engine, self._transport, status, seconds
            )
        if seconds > self._journal.least_seconds or status in FAILED_HERE:
            # A refusal's message may quote what the caller sent, which could be a misplaced secret.
            reason = reason if status in FAILED_HERE else ""
            who = current_request_id(), self.caller
            summary = Summary(*who, self._name, self._transport, status, reason, seconds, progress)
            self._journal.add(summary, self._headers)
