"""What a reply says of its cost."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ringmill.api.requests import Report
from ringmill_accel import Outcome


def make_report(engine: str, queue_us: float, outcome: Outcome[Any]) -> Report:
    report: Report = {
        "engine": engine,
        "queue_us": _tenths(queue_us),
        "wall_us": _tenths(outcome.wall_us),
    }
    if cost := outcome.hardware:
        report["host_us"] = _tenths(outcome.wall_us - cost.simulator_us)
        report["cycles"] = cost.cycles
        report["clock_mhz"] = cost.clock_mhz
        report["device_us"] = cost.device_us
        report["units"] = dict(cost.units)
        report["steps"] = [
            {"name": step.name, "count": step.count, "cycles": step.cycles} for step in cost.steps
        ]
    return report


def add_reports(idle_engine: str, reports: Sequence[Report]) -> Report:
    """One for several steps, or for none. Different engines' names are joined by `+`."""
    if len(reports) == 1:
        return reports[0]
    total: Report = {
        "engine": "+".join(dict.fromkeys(each["engine"] for each in reports)) or idle_engine,
        "queue_us": _tenths(sum(each["queue_us"] for each in reports)),
        "wall_us": _tenths(sum(each["wall_us"] for each in reports)),
    }
    if on_cores := [each for each in reports if "cycles" in each]:
        total["host_us"] = _tenths(sum(each.get("host_us", each["wall_us"]) for each in reports))
        total["cycles"] = sum(each["cycles"] for each in on_cores)
        total["device_us"] = sum(each["device_us"] for each in on_cores)
        total["clock_mhz"] = on_cores[0]["clock_mhz"]
        if total["cycles"] and any(each["clock_mhz"] != total["clock_mhz"] for each in on_cores):
            total["clock_mhz"] = total["cycles"] / total["device_us"]
        units: Counter[str] = Counter()
        for each in on_cores:
            units.update(each["units"])
        total["units"] = dict(units)
        total["steps"] = _add_steps([step for each in on_cores for step in each["steps"]])
    return total


def _add_steps(steps: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    totals: dict[str, dict[str, Any]] = {}
    for step in steps:
        total = totals.setdefault(step["name"], step | {"count": 0, "cycles": 0})
        total["count"] += step["count"]
        total["cycles"] += step["cycles"]
    return list(totals.values())


def coarsen(report: Report) -> None:
    """Rounds times up to a millisecond: callers get no fine clock on a key that is not theirs."""
    report["wall_us"] = _whole_milliseconds(report["wall_us"])
    if "host_us" in report:
        report["host_us"] = _whole_milliseconds(report["host_us"])


def _tenths(microseconds: float) -> float:
    """`round` with a number of digits goes through decimal text, which is far slower."""
    return round(10 * microseconds) / 10


def _whole_milliseconds(microseconds: float) -> float:
    return 1000.0 * max(1, math.ceil(microseconds / 1000))
