"""A run as a picture: latency by percentile, requests over time, and cycles."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ringmill.load.report import OUTCOMES, LoadReport
from ringmill.load.tally import Latencies, Tally
from ringmill_accel.lab.pictures import render

_COLOURS = ("tab:green", "tab:orange", "tab:red")
_POINTS_A_NINE = 20


def draw_run(report: LoadReport, tally: Tally, interval: int, file_format: str) -> bytes:
    def draw(figure: Figure) -> None:
        latency, timeline, cycles = figure.subplots(1, 3)
        figure.suptitle(
            f"{report['scenario']} over {report['transport']}: {report['throughput']:,.0f} "
            f"answers a second, {report['errors']:,} errors, {report['wrong']:,} wrong"
        )
        _draw_latency(latency, tally)
        _draw_timeline(timeline, report, interval)
        _draw_cycles(cycles, report)

    return render(draw, (15, 5), file_format)


def _draw_latency(axes: Axes, tally: Tally) -> None:
    """Each step to the right is one more nine, as far as there are samples for it."""

    def curve(latencies: Latencies) -> tuple[list[float], list[float]]:
        steps = round(_POINTS_A_NINE * math.log10(len(latencies)))
        nines = [step / _POINTS_A_NINE for step in range(steps + 1)]
        percentiles = [100 - 100 / 10**each for each in nines]
        found = latencies.at(percentiles)
        return nines, [found[percentile] for percentile in percentiles]

    for engine, row in tally.by_engine().items():
        if row.latencies:
            axes.plot(*curve(row.latencies), label=engine)
    if overall := tally.latencies():
        axes.plot(*curve(overall), label="all", color="black", linestyle="--")
        axes.legend()
    marks = [mark for mark in (50, 90, 99, 99.9, 99.99) if 100 / (100 - mark) <= len(overall)]
    axes.set_xticks([-math.log10(1 - mark / 100) for mark in marks], map(str, marks))
    axes.set(title="Latency", xlabel="percentile", ylabel="ms", yscale="log")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter("")
    axes.grid(alpha=0.3, which="both")


def _draw_timeline(axes: Axes, report: LoadReport, interval: int) -> None:
    points = report["timeline"]
    seconds = [point["second"] for point in points]
    below = [0.0] * len(points)
    for outcome, colour in zip(OUTCOMES, _COLOURS, strict=True):
        rates = [point[outcome] / interval for point in points]
        axes.bar(seconds, rates, interval, below, align="edge", color=colour, label=outcome)
        below = [base + rate for base, rate in zip(below, rates, strict=True)]
    axes.set(title="Requests", xlabel="seconds", ylabel="a second")
    axes.set_ylim(0, 1.25 * max(below, default=1))
    axes.legend(ncols=len(OUTCOMES), loc="upper center")


def _draw_cycles(axes: Axes, report: LoadReport) -> None:
    rows = [row for row in report["work"] if row["cycles"]]
    if not rows:
        axes.remove()
        return
    names = [f"{row['engine']}: {row['work']}" for row in rows]
    bars = axes.barh(names, [row["cycles_per_operation"] for row in rows])
    axes.bar_label(bars, fmt="{:,.0f}", padding=2, fontsize="small")
    axes.set(title="Cycles an operation", xticks=[])
    axes.tick_params(labelsize="small")
    axes.margins(x=0.25)
    axes.invert_yaxis()
