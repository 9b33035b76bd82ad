"""A run's figures as one document, with the verdict on them. Tables and plots are made from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ringmill.load.plan import Plan
from ringmill.load.runner import Run
from ringmill.load.tally import Counts, Latencies, Row, Tally

LoadReport = dict[str, Any]

_PERCENTILES = {"p50": 50, "p90": 90, "p99": 99, "p99.9": 99.9, "max": 100}
OUTCOMES = ("answered", "refused", "errors")

_FULL_CPU = 0.85
_MUCH_STALLED = 0.25
_LATE_MS = 10
_LATE_PERCENTILE = 90


@dataclass(frozen=True)
class Thresholds:
    latency_ms: Mapping[float, float] = field(default_factory=dict)
    """The most, by percentile."""
    throughput: float | None = None
    error_percent: float | None = None
    refused_percent: float | None = None


def make_report(plan: Plan, run: Run, thresholds: Thresholds) -> LoadReport:
    tally = run.tally
    bottleneck = bottleneck_evidence(tally)
    failures = list(_failures(run, thresholds))
    return {
        "scenario": plan.scenario.name,
        "transport": "rest" if plan.rest else "grpc",
        "target": plan.address,
        "rate": plan.rate,
        "concurrency": plan.concurrency,
        "connections": plan.connections,
        "processes": plan.processes,
        "seed": plan.seed,
        "seconds": round(tally.seconds, 3),
        "interrupted": bool(run.interrupted_by),
        **_figures(Row(tally.counts(), tally.latencies()), tally.seconds),
        "unsent": len(tally.unsent),
        "engines": [
            {"engine": engine, **_figures(row, tally.seconds)}
            for engine, row in tally.by_engine().items()
        ],
        "work": [
            {"engine": engine, "work": label, **_figures(row, tally.seconds)}
            for (engine, label), row in sorted(tally.rows.items())
        ],
        "error_codes": [
            {"code": code, "count": count, "example": tally.examples[code]}
            for code, count in tally.failures.most_common()
        ],
        "timeline": _timeline(tally, plan.interval),
        "generator": {
            "bottleneck": bool(bottleneck),
            "cpu": [round(strain.cpu, 3) for strain in tally.strains],
            "send_lag_ms": _percentiles(tally.send_lag),
        },
        "left_out": run.left_out,
        "warnings": list(_warnings(plan, tally, bottleneck)),
        "failures": failures,
        "passed": not failures,
    }


def _ratio(amount: float, base: float) -> float:
    return amount / base if base > 0 else 0


def _percentiles(latencies: Latencies) -> dict[str, float | None]:
    found = latencies.at(_PERCENTILES.values())
    return {name: found.get(percentile) for name, percentile in _PERCENTILES.items()}


def _figures(row: Row, seconds: float) -> LoadReport:
    counts = row.counts
    names = (*OUTCOMES, "abandoned", "operations", "wrong", "unchecked", "cycles")
    return {
        "requests": counts.requests,
        **{name: getattr(counts, name) for name in names},
        "throughput": round(_ratio(counts.answered, seconds), 2),
        "operations_per_second": round(_ratio(counts.operations, seconds), 2),
        "cycles_per_operation": round(_ratio(counts.cycles, counts.operations)),
        "device_us": round(counts.device_us, 2),
        "mean_queue_ms": round(_ratio(counts.queue_us / 1000, counts.answered), 3),
        "latency_ms": _percentiles(row.latencies),
    }


def _timeline(tally: Tally, interval: int) -> list[LoadReport]:
    points = max((point + 1 for point, _ in tally.timeline), default=0)
    return [
        {"second": point * interval} | {name: tally.timeline[point, name] for name in OUTCOMES}
        for point in range(points)
    ]


def bottleneck_evidence(tally: Tally) -> str:
    """Empty unless the generator itself held the traffic back."""
    cpu = max((strain.cpu for strain in tally.strains), default=0)
    stalled = max((strain.stalled for strain in tally.strains), default=0)
    lag = tally.send_lag.at([_LATE_PERCENTILE]).get(_LATE_PERCENTILE, 0)
    if cpu > _FULL_CPU:
        return f"a process used {cpu:.0%} of a core"
    if lag > _LATE_MS:
        return f"{100 - _LATE_PERCENTILE}% of the requests left {lag:,.0f} ms late or more"
    if stalled > _MUCH_STALLED:
        return f"a process ran behind for {stalled:.0%} of the time"
    return ""


def _warnings(plan: Plan, tally: Tally, bottleneck: str) -> Iterator[str]:
    if bottleneck:
        yield (
            f"the generator was the bottleneck: {bottleneck}. The server may be faster than these "
            "figures; raise --processes, or give the generator cores of its own"
        )
    if tally.held or tally.unsent:
        yield (
            f"the rate was not kept: {tally.held:,} requests waited for the limit of "
            f"{plan.concurrency:,} in flight (--concurrency), and {len(tally.unsent):,} were never "
            "sent. The latencies include their wait"
        )
    if unchecked := tally.counts().unchecked:
        yield (
            f"{unchecked:,} random answers came too fast to be checked; raise --processes to "
            "check more"
        )


def _failures(run: Run, limits: Thresholds) -> Iterator[str]:
    counts = run.tally.counts()
    if counts.wrong:
        engines = {engine for (engine, _), row in run.tally.rows.items() if row.counts.wrong}
        yield f"{counts.wrong:,} answers were wrong, from {', '.join(sorted(engines))}"
    if not counts.answered and not run.interrupted_by:
        yield "no request was answered"
    for percentile, found in run.tally.latencies().at(limits.latency_ms).items():
        if found > (limit := limits.latency_ms[percentile]):
            yield f"the p{percentile:g} latency was {found:,g} ms, over the limit of {limit:,g}"
    throughput = _ratio(counts.answered, run.tally.seconds)
    if limits.throughput is not None and throughput < limits.throughput:
        yield f"throughput was {throughput:,.1f} a second, short of {limits.throughput:,g}"
    yield from _excess(counts, counts.errors, limits.error_percent, "failed")
    yield from _excess(counts, counts.refused, limits.refused_percent, "were refused")


def _excess(counts: Counts, count: int, limit: float | None, verb: str) -> Iterator[str]:
    percent = _ratio(100 * count, counts.requests)
    if limit is not None and percent > limit:
        yield f"{percent:.3g}% of the requests {verb}, over the limit of {limit:g}%"
