"""The server's Prometheus metrics. Label values come from fixed sets, never from a request."""

import threading
import time
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cache, partial
from importlib.metadata import version
from typing import Any, Literal, NamedTuple

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)

from ringmill.api.data_items import STEPS, DataOperation, unfit_key
from ringmill.api.endpoints import KEY_CALLS, OPERATIONS
from ringmill.api.items import item_class
from ringmill.api.requests import Transport
from ringmill.keys.serving.keyring import KeyringMeters
from ringmill.server.telemetry.logs import SPOOL
from ringmill.server.telemetry.shared_values import SheetCollector, adder, observer
from ringmill_accel import KEY_TYPES, EngineInfo, EngineKind, Outcome

UNKNOWN = "unknown"
"""The algorithm or engine of a request that was refused before it was known."""
NONE = "none"
"""The algorithm or engine of a request that has none."""
POLL_SECONDS = 0.25
"""How often the metrics that no request moves are brought up to date."""

_Merge = Literal["livesum", "livemax", "livemin"]
"""How the gauges of the living workers become one."""

# From 10 µs, less than a software KEM takes, to 100 s, a full queue and then a long simulation.
_BUCKETS = [*(float(f"{step}e{power}") for power in range(-5, 2) for step in (1, 2.5, 5)), 100]


class Spill(StrEnum):
    """Why a rule's engine was passed over."""

    QUEUE_FULL = "queue_full"
    UNHEALTHY = "unhealthy"
    FAULT = "fault"
    UNABLE = "unable"


class Verdict(StrEnum):
    """How a shadow's replay ended."""

    MATCH = "match"
    MISMATCH = "mismatch"
    FAULT = "fault"
    UNABLE = "unable"
    DROPPED = "dropped"


class BusyTime:
    """A context, on any thread, whose seconds are counted, even before it ends."""

    def __init__(self, add: Callable[[float], None]) -> None:
        self.add = add
        """Counts the seconds of work that is over before anyone could look."""
        self._lock = threading.Lock()
        self._running = 0
        self._counted_until = 0.0

    def __enter__(self) -> None:
        self.catch_up(+1)

    def __exit__(self, *exception: object) -> None:
        self.catch_up(-1)

    def catch_up(self, starting: int = 0) -> None:
        with self._lock:
            now = time.perf_counter()
            if self._running:
                self.add(self._running * (now - self._counted_until))
            self._running += starting
            self._counted_until = now


class EngineMeters(NamedTuple):
    busy: BusyTime
    queue_depth: Gauge
    instances: Gauge
    healthy: Gauge
    self_tests: dict[str, Counter]


class LogMeters:
    """A supervisor has these alone."""

    def __init__(self, registry: CollectorRegistry | None = None) -> None:
        self._lost = Counter(
            "ringmill_log_lines_lost", "Lines dropped from a full log queue.", registry=registry
        )
        self._stalled = Gauge(
            "ringmill_log_stalled_seconds",
            "How long a write to the log has been waiting.",
            registry=registry,
            multiprocess_mode="livemax",
        )
        self._counted = 0

    def update(self) -> None:
        lost = SPOOL.lost_lines
        self._lost.inc(lost - self._counted)
        self._counted = lost
        self._stalled.set(SPOOL.stalled_seconds)


class Metrics:
    def __init__(self, sheets: Sequence[int] = ()) -> None:
        """With `sheets`, this is one of several workers, and `registry` speaks for them all."""
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        if sheets:
            self.registry.register(SheetCollector(sheets))
        else:
            ProcessCollector(registry=self.registry)
        own = None if sheets else self.registry
        self.log = LogMeters(own)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(name, meaning, labels, "ringmill", registry=own)

        def gauge(name: str, meaning: str, *labels: str, merge: _Merge = "livesum") -> Gauge:
            return Gauge(name, meaning, labels, "ringmill", registry=own, multiprocess_mode=merge)

        work = ("operation", "algorithm", "engine")
        requests = counter("requests", "Requests answered.", *work, "transport", "status")
        operations = counter("operations", "Items computed, singly or in batches.", *work)
        seconds = counter("operation_seconds", "Time that items took in their engine.", *work)
        simulator = counter("engine_simulator_seconds", "Time spent in the simulator.", *work)
        host = counter("engine_host_seconds", "A core's time outside the simulator.", *work)
        waits = counter("engine_queue_seconds", "Time that requests waited.", "engine")
        cycles = counter("engine_cycles", "Clock cycles simulated.", *work)
        units = counter("engine_unit_cycles", "Cycles in which a unit was busy.", "engine", "unit")
        steps = counter("engine_step_cycles", "Cycles by step.", "operation", "engine", "step")
        duration = Histogram(
            "ringmill_request_duration_seconds",
            "Time from a request's last byte to its reply.",
            ("operation", "engine", "transport"),
            buckets=_BUCKETS,
            registry=own,
        )
        # `labels` validates and takes a lock each time, which costs more than counting does.
        self._add_requests = cache(partial(adder, requests))
        self._add_items = cache(partial(adder, operations))
        self._add_seconds = cache(partial(adder, seconds))
        self._simulator_seconds = cache(simulator.labels)
        self._host_seconds = cache(host.labels)
        self._queue_seconds = cache(waits.labels)
        self._cycles = cache(cycles.labels)
        self._step_cycles = cache(steps.labels)
        self._unit_cycles = cache(units.labels)
        self._duration = cache(partial(observer, duration))

        self._overloads = counter("overloads", "Requests refused for a full queue.", "engine")
        self._spills = counter("spills", "Requests routed past an engine.", "engine", "reason")
        self._replays = counter("shadow_replays", "Requests chosen for a shadow.", *work, "result")
        self._mismatches = counter("shadow_mismatches", "Replays with another result.", "engine")
        self._shadow_cycles = counter("shadow_cycles", "Clock cycles of replays.", *work)
        self._self_tests = counter("engine_self_tests", "Self-tests run.", "engine", "result")
        self._healthy = gauge(
            "engine_healthy",
            "1 while an engine is in service, in every worker.",
            "engine",
            merge="livemin",
        )
        self._busy = counter("engine_busy_seconds", "Time spent running requests.", "engine")
        self._depth = gauge("engine_queue_depth", "Requests waiting for their turn.", "engine")
        self.in_flight_bytes = gauge("in_flight_bytes", "Bytes of large requests and replies.")
        self._instances = gauge("engine_instances", "Queued requests that run at once.", "engine")
        self._clock = gauge(
            "engine_clock_hertz", "A simulated core's clock.", "engine", merge="livemax"
        )
        self.keyring = KeyringMeters(
            gauge("key_store_up", "0 during an outage of the key store.", merge="livemin"),
            gauge("key_store_calls", "Requests that wait for the key store."),
            counter("key_cache_misses", "Uses by name that had to read the key store."),
        )
        self.reload_failing = gauge(
            "reload_failing",
            "1 while any worker cannot put these files into force.",
            "what",
            merge="livemax",
        )
        self.certificate_expiry = gauge(
            "certificate_expiry_timestamp_seconds",
            "When the certificate that is being served expires.",
            "what",
            merge="livemin",
        )
        build = gauge("build_info", "The server's version.", "version", merge="livemax")
        build.labels(version("ringmill")).set(1)
        gauge("workers", "Worker processes alive.").set(1)
        for endpoint in KEY_CALLS:
            self._expect_requests(endpoint.name, NONE, NONE)

    def add_engine(self, info: EngineInfo) -> EngineMeters:
        """Exports the engine's series at zero, so that a rate sees their first increase."""
        name = info.name
        simulated = info.kind is EngineKind.RTL
        kems = [algorithm.name for algorithm in info.algorithms]
        offers = {
            (operation, algorithm)
            for endpoint in OPERATIONS
            if (operation := item_class(endpoint).operation) in info.operations
            for algorithm in (kems if endpoint.has_algorithm else [NONE])
        }
        offers |= {
            (operation, key_type.name)
            for operation in info.operations
            for key_type in KEY_TYPES
            if not unfit_key(operation, "", key_type)
        }
        for operation, algorithm in sorted(offers):
            self._add_items(operation, algorithm, name)
            self._add_seconds(operation, algorithm, name)
            if simulated:
                self._cycles(operation, algorithm, name)
                self._simulator_seconds(operation, algorithm, name)
                self._host_seconds(operation, algorithm, name)
            self._expect_requests(operation, algorithm, name)
        for data_operation in DataOperation:
            for kem in info.algorithms:
                if kem.hpke_id and STEPS[data_operation][-1] in info.operations:
                    self._expect_requests(data_operation, kem.name, name)
        for unit in info.units:
            self._unit_cycles(name, unit)
        if simulated:
            self._clock.labels(name).set(info.clock_mhz * 1e6)
        for reason in Spill:
            self._spills.labels(name, reason)
        self._queue_seconds(name)
        self._overloads.labels(name)
        self._mismatches.labels(name)
        return EngineMeters(
            BusyTime(adder(self._busy, name)),
            self._depth.labels(name),
            self._instances.labels(name),
            self._healthy.labels(name),
            {result: self._self_tests.labels(name, result) for result in ("passed", "failed")},
        )

    def _expect_requests(self, operation: str, algorithm: str, engine: str) -> None:
        for transport in Transport:
            self._add_requests(operation, algorithm, engine, transport, "OK")
            self._duration(operation, engine, transport)

    def count_request(
        self,
        operation: str,
        algorithm: str,
        engine: str,
        transport: Transport,
        status: str,
        seconds: float,
    ) -> None:
        self._add_requests(operation, algorithm, engine, transport, status)(1)
        self._duration(operation, engine, transport)(seconds)

    def count_overload(self, engine: str) -> None:
        self._overloads.labels(engine).inc()

    def count_spill(self, engine: str, reason: Spill) -> None:
        self._spills.labels(engine, reason).inc()

    def count_replay(
        self, operation: str, algorithm: str, engine: str, verdict: Verdict, cycles: int
    ) -> None:
        self._mismatches.labels(engine).inc(verdict is Verdict.MISMATCH)
        self._shadow_cycles.labels(operation, algorithm, engine).inc(cycles)
        self._replays.labels(operation, algorithm, engine, verdict).inc()

    def count_work(
        self,
        operation: str,
        algorithm: str,
        engine: str,
        items: int,
        outcome: Outcome[Any],
        queue_us: float,
    ) -> None:
        if items:
            self._add_items(operation, algorithm, engine)(items)
            self._add_seconds(operation, algorithm, engine)(outcome.wall_us / 1e6)
        if queue_us:
            self._queue_seconds(engine).inc(queue_us / 1e6)
        if cost := outcome.hardware:
            self._simulator_seconds(operation, algorithm, engine).inc(cost.simulator_us / 1e6)
            host_us = max(0, outcome.wall_us - cost.simulator_us)  # A plug-in may claim anything.
            self._host_seconds(operation, algorithm, engine).inc(host_us / 1e6)
            self._cycles(operation, algorithm, engine).inc(cost.cycles)
            for unit, busy in cost.units.items():
                self._unit_cycles(engine, unit).inc(busy)
            for step in cost.steps:
                self._step_cycles(operation, engine, step.name).inc(step.cycles)
