"""What a reply says of its cost."""

import math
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
