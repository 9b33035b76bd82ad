"""The one path of every request: limits, validation, routing, the report and the metrics."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ringmill.errors import status_of
from ringmill.server.bugs import log_bug
from ringmill.server.caller import ANYONE, Caller
from ringmill.server.codec import Codec, check_batch_size
from ringmill.server.endpoints import Fields
from ringmill.server.key_use import KeyUse
from ringmill.server.lane import Departure, Lane
from ringmill.server.metrics import NO_ALGORITHM, UNKNOWN, Metrics
from ringmill.server.pool import Entry, Pool
from ringmill.server.routing import Option, Request, Router
from ringmill.server.settings import Settings
from ringmill_accel import (
    Algorithm,
    InvalidArgumentError,
    Outcome,
    RingmillError,
    find_algorithm,
)

# Up to these sizes, translation takes about a millisecond. Larger messages go to a thread.
_INLINE_PAYLOAD_BYTES = 512 * 1024
_INLINE_ITEMS = 256


@dataclass(slots=True)
class _Labels:
    """What is known of a request so far, for counting it however it ends."""

    algorithm: str
    engine: str = UNKNOWN
    status: str = "OK"


class Dispatcher:
    def __init__(
        self, pool: Pool, metrics: Metrics, settings: Settings, keys: KeyUse | None = None
    ) -> None:
        self._keys = keys
        self._pool = pool
        self._metrics = metrics
        self._allow_test_inputs = settings.allow_test_inputs
        self._router = Router(pool, settings, metrics)

    async def dispatch(
        self,
        codec: Codec,
        payload: bytes | RingmillError,
        caller: Caller = ANYONE,
        departure: Departure | None = None,
    ) -> bytes:
        """Answers a request, or raises a `RingmillError`. Either way it has been counted.

        `payload` is an error if the front end could not receive the message.
        """
        start = time.perf_counter()
        labels = _Labels(UNKNOWN if codec.has_algorithm else NO_ALGORITHM)
        try:
            if isinstance(payload, RingmillError):
                raise payload
            return await self._answer(codec, payload, caller, labels, departure)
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
        self,
        codec: Codec,
        payload: bytes,
        caller: Caller,
        labels: _Labels,
        departure: Departure | None,
    ) -> bytes:
        small = len(payload) <= _INLINE_PAYLOAD_BYTES
        read = codec.read_envelope
        envelope = read(payload) if small else await asyncio.to_thread(read, payload)
        named = self._pool.find(envelope.engine) if envelope.engine else None
        labels.engine = (named or self._pool.lanes[0]).name
        allowed = caller.engines
        if self._keys and self._keys.is_needed(codec, envelope):
            codec, envelope, allowed = await self._keys.bind(codec, envelope, caller)
        route, algorithm = codec.route, None
        if codec.has_algorithm:
            algorithm = find_algorithm(envelope.algorithm)
            labels.algorithm = algorithm.name
        if route.batch:
            check_batch_size(len(envelope.items))
        request = Request(route.endpoint.operation, algorithm, route.batch, named, allowed)

        few = len(envelope.items) <= _INLINE_ITEMS
        if small and few:
            options = self._plan(codec, request, envelope.items)
        else:
            options = await asyncio.to_thread(self._plan, codec, request, envelope.items)
        labels.engine = options[-1].lane.name  # If the request fails, it is this one's failure.
        (lane, entries, _), outcome, queue_us = await self._router.run(request, options, departure)
        labels.engine = lane.name
        results = outcome.results
        computed = sum(not isinstance(result, RingmillError) for result in results)
        self._metrics.count_work(
            request.operation, labels.algorithm, lane.name, computed, outcome, queue_us
        )
        if computed < len(entries):
            results = self._with_refusals(lane, entries, results)

        report = _report(lane.name, queue_us, outcome)
        if route.batch:
            write = codec.write_batch
            return (
                write(results, report) if few else await asyncio.to_thread(write, results, report)
            )
        if isinstance(results[0], RingmillError):
            raise results[0]
        return codec.write_single(results[0], report)

    def _plan(self, codec: Codec, request: Request, wire_items: Sequence[object]) -> list[Option]:
        entries = [self._build(codec, request.algorithm, item) for item in wire_items]
        return self._router.options(request, entries)

    def _build(self, codec: Codec, algorithm: Algorithm | None, wire_item: object) -> Entry:
        build = codec.route.endpoint.build
        try:
            values = codec.read_item(wire_item)
            item = build(algorithm, *values) if algorithm else build(*values)
            item.check()
        except RingmillError as error:
            return error.with_traceback(None)
        if not self._allow_test_inputs and getattr(item, "randomness", None) is not None:
            return InvalidArgumentError(
                "randomness is for tests; leave it out, or start the server with "
                "--allow-test-inputs",
                "randomness",
            )
        return item

    def _with_refusals(self, lane: Lane, entries: list[Entry], results: list[Any]) -> list[Any]:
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


def _tenths(microseconds: float) -> float:
    """`round` with a number of digits goes through decimal text, which is far slower."""
    return round(10 * microseconds) / 10


def _report(engine: str, queue_us: float, outcome: Outcome[Any]) -> Fields:
    report: Fields = {
        "engine": engine,
        "queue_us": _tenths(queue_us),
        "wall_us": _tenths(outcome.wall_us),
    }
    if cost := outcome.hardware:
        report.update(
            host_us=_tenths(outcome.wall_us - cost.simulator_us),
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
