"""The one path of every request: limits, validation, routing, the report and the metrics."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from ringmill.errors import status_of
from ringmill.server.bugs import log_bug
from ringmill.server.codec import Codec, check_batch_size
from ringmill.server.endpoints import Fields
from ringmill.server.lane import Departure, Lane
from ringmill.server.metrics import NO_ALGORITHM, UNKNOWN, Metrics
from ringmill.server.pool import Pool
from ringmill_accel import (
    Algorithm,
    InvalidArgumentError,
    Item,
    Outcome,
    RingmillError,
    find_algorithm,
)

# Up to these sizes, translation takes about a millisecond. Larger messages go to a thread.
_INLINE_PAYLOAD_BYTES = 512 * 1024
_INLINE_ITEMS = 256

_T = TypeVar("_T")
_Entry = Item[Any] | RingmillError
"""An item of a request, or the reason why it will not run."""


@dataclass(slots=True)
class _Labels:
    """What is known of a request so far, for counting it however it ends."""

    algorithm: str
    engine: str = UNKNOWN
    status: str = "OK"


class Dispatcher:
    def __init__(self, pool: Pool, metrics: Metrics, allow_test_inputs: bool) -> None:
        self._pool = pool
        self._metrics = metrics
        self._allow_test_inputs = allow_test_inputs

    async def dispatch(
        self, codec: Codec, payload: bytes | RingmillError, departure: Departure | None = None
    ) -> bytes:
        """Answers a request, or raises a `RingmillError`. Either way it has been counted.

        `payload` is an error if the front end could not receive the message.
        """
        start = time.perf_counter()
        labels = _Labels(UNKNOWN if codec.has_algorithm else NO_ALGORITHM)
        try:
            if isinstance(payload, RingmillError):
                raise payload
            return await self._answer(codec, payload, labels, departure)
        except RingmillError as error:
            labels.status = status_of(error).code
            raise
        except asyncio.CancelledError:
            labels.status = "CANCELLED"
            raise
        except Exception as bug:
            labels.status = "INTERNAL"
            log_bug(bug, f"while serving {codec.route.path}")
            raise RingmillError("the server failed; its log says where") from None
        finally:
            self._metrics.count_request(
                codec.route.endpoint.operation,
                labels.algorithm,
                labels.engine,
                codec.transport,
                labels.status,
                time.perf_counter() - start,
            )

    async def _answer(
        self, codec: Codec, payload: bytes, labels: _Labels, departure: Departure | None
    ) -> bytes:
        small = len(payload) <= _INLINE_PAYLOAD_BYTES
        lane, algorithm, items = await _inline_if(small, self._route, codec, payload, labels)
        few = len(items) <= _INLINE_ITEMS
        entries = await _inline_if(small and few, self._admit, codec, lane, algorithm, items)

        outcome, queue_us = await lane.run(_accepted(entries), departure)
        results = outcome.results
        computed = sum(not isinstance(result, RingmillError) for result in results)
        self._metrics.count_work(
            codec.route.endpoint.operation, labels.algorithm, lane.name, computed, outcome.hardware
        )
        if computed < len(entries):
            results = self._with_refusals(lane, entries, results)

        report = _report(lane.name, queue_us, outcome)
        if not codec.route.batch:
            if isinstance(results[0], RingmillError):
                raise results[0]
            return codec.write_single(results[0], report)
        return await _inline_if(few, codec.write_batch, results, report)

    def _route(
        self, codec: Codec, payload: bytes, labels: _Labels
    ) -> tuple[Lane, Algorithm | None, Sequence[object]]:
        envelope = codec.read_envelope(payload)
        lane = self._pool.choose(envelope.engine)
        labels.engine = lane.name
        algorithm = None
        if codec.has_algorithm:
            algorithm = find_algorithm(envelope.algorithm)
            labels.algorithm = algorithm.name
        if codec.route.batch:
            check_batch_size(len(envelope.items))
            self._pool.require_offer(lane, codec.route.endpoint.operation, algorithm)
        return lane, algorithm, envelope.items

    def _admit(
        self, codec: Codec, lane: Lane, algorithm: Algorithm | None, items: Sequence[object]
    ) -> list[_Entry]:
        """The one place where a request's items are checked."""
        entries = [self._build(codec, lane, algorithm, item) for item in items]
        self._pool.require_budget(lane, _accepted(entries))
        return entries

    def _build(
        self, codec: Codec, lane: Lane, algorithm: Algorithm | None, wire_item: object
    ) -> _Entry:
        build = codec.route.endpoint.build
        try:
            values = codec.read_item(wire_item)
            item = build(algorithm, *values) if algorithm else build(*values)
        except RingmillError as error:
            return error.with_traceback(None)
        if not self._allow_test_inputs and getattr(item, "randomness", None) is not None:
            return InvalidArgumentError(
                "randomness is for tests; leave it out, or start the server with "
                "--allow-test-inputs",
                "randomness",
            )
        return self._pool.refusal(lane, item) or item

    def _with_refusals(self, lane: Lane, entries: list[_Entry], results: list[Any]) -> list[Any]:
        """Puts refused items back among the results."""
        remaining = iter(results)
        merged = []
        for entry in entries:
            if isinstance(entry, RingmillError):
                merged.append(entry)
            elif isinstance(result := next(remaining), RingmillError):
                merged.append(self._pool.with_alternatives(lane, result, entry))
            else:
                merged.append(result)
        return merged


async def _inline_if(quick: bool, work: Callable[..., _T], *arguments: object) -> _T:
    return work(*arguments) if quick else await asyncio.to_thread(work, *arguments)


def _accepted(entries: list[_Entry]) -> list[Item[Any]]:
    return [entry for entry in entries if not isinstance(entry, RingmillError)]


def _report(engine: str, queue_us: float, outcome: Outcome[Any]) -> Fields:
    report: Fields = {
        "engine": engine,
        "queue_us": round(queue_us, 1),
        "wall_us": round(outcome.wall_us, 1),
    }
    if cost := outcome.hardware:
        report.update(
            host_us=round(outcome.wall_us - cost.simulator_us, 1),
            cycles=cost.cycles,
            clock_mhz=cost.clock_mhz,
            device_us=cost.device_us,
            units=dict(cost.units),
            steps=[
                {"name": step.name, "count": step.count, "cycles": step.cycles}
                for step in cost.steps
            ],
        )
    return report
