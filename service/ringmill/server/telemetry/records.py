"""The account of one request: however it ends, it is counted once and logged once."""

import asyncio
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from types import TracebackType
from typing import Self

from ringmill.api.requests import Transport
from ringmill.errors import status_of
from ringmill.server.telemetry.logs import log_bug, log_refusal
from ringmill.server.telemetry.metrics import NONE, Metrics
from ringmill_accel import RingmillError


@dataclass(slots=True)
class Labels:
    """What is known of a request so far."""

    algorithm: str = NONE
    engine: str = NONE


class RequestRecord:
    """A context round all that answers a request. Only a `RingmillError` or a cancellation leaves.

    Without `metrics` the request is not counted.
    """

    __slots__ = ("_metrics", "_name", "_peer", "_start", "_transport", "caller", "labels")

    def __init__(
        self,
        metrics: Metrics | None,
        name: str,
        transport: Transport,
        labels: Labels,
        peer: Callable[[], str],
    ) -> None:
        self._metrics = metrics
        self._name = name
        self._transport = transport
        self._peer = peer
        self._start = time.perf_counter()
        self.labels = labels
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
            self._count("OK")
            return
        # Or else the request's bytes would wait for the garbage collector, in a cycle of frames.
        traceback.clear_frames(trace)
        if isinstance(error, RingmillError):
            self.refuse(error)
        elif isinstance(error, asyncio.CancelledError):
            self._count("CANCELLED")
        elif isinstance(error, Exception):
            self._count("INTERNAL")
            log_bug(error, f"while serving {self._name}")
            raise RingmillError("the server failed; its log says where") from None

    def refuse(self, error: RingmillError) -> None:
        self._count(status_of(error).code)
        log_refusal(error, self.caller, peer=self._peer())

    def _count(self, status: str) -> None:
        if self._metrics:
            labels, seconds = self.labels, time.perf_counter() - self._start
            self._metrics.count_request(
                self._name, labels.algorithm, labels.engine, self._transport, status, seconds
            )
