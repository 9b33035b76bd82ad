"""The pictures of `compare` and `sweep`."""

from matplotlib import ticker
from matplotlib.axes import Axes

from ringmill_accel.lab.measurement import format_clock
from ringmill_accel.lab.pictures import render
from ringmill_accel.lab.report import Document
from ringmill_accel.lab.tables import figure

_WIDEST_LINEAR_RANGE = 30
"""If the slowest row takes more times the quickest than this, bars would hide the quick ones."""


def draw_times(report: Document, file_format: str) -> bytes:
    inches = (8, 1.6 + 0.45 * len(report["rows"]))
    return render(lambda page: _times(page.subplots(), report), inches, file_format)


def draw_front(report: Document, file_format: str) -> bytes:
    return render(lambda page: _front(page.subplots(), report), (8, 4.5), file_format)


def _label(row: Document) -> str:
    return f"{row['engine']}\nMHz: {format_clock(row)}" if row["clock_mhz"] else str(row["engine"])


def _times(axes: Axes, report: Document) -> None:
    rows = report["rows"]
    totals = [row["total_us"] for row in rows]
    draw = _draw_dots if max(totals) > _WIDEST_LINEAR_RANGE * min(totals) else _draw_bars
    draw(axes, rows)
    for place, total in enumerate(totals):
        axes.annotate(
            figure(total), (total, place), (7, 0), textcoords="offset points", va="center"
        )
    axes.set_yticks(range(len(rows)), [_label(row) for row in rows])
    axes.set(title=report["work"], ylim=(len(rows) - 0.4, -0.6))
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))


def _draw_bars(axes: Axes, rows: list[Document]) -> None:
    device, host = ([row[key] for row in rows] for key in ("device_us", "host_us"))
    axes.barh(range(len(rows)), device, label="core")
    axes.barh(range(len(rows)), host, left=device, label="host")
    axes.set(xlabel="µs", xlim=(0, 1.15 * max(row["total_us"] for row in rows)))


def _draw_dots(axes: Axes, rows: list[Document]) -> None:
    """Lengths do not add up on a logarithmic scale, so each time is a mark of its own."""
    for key, label, style in (
        ("device_us", "core", "C0o"),
        ("host_us", "host", "C1s"),
        ("total_us", "total", "k|"),
    ):
        marks = [(row[key], place) for place, row in enumerate(rows) if row[key]]
        if marks:
            axes.plot(
                *zip(*marks, strict=True),
                style,
                label=label,
                markersize=14 if label == "total" else 7,
            )
    axes.set(xlabel="µs, on a logarithmic scale", xscale="log")
    axes.xaxis.set_minor_formatter("")
    axes.margins(x=0.15)
    axes.grid(alpha=0.25)


def _front(axes: Axes, report: Document) -> None:
    rows = [row for row in report["rows"] if row["area"] is not None]
    front = sorted((row["area"], row["device_us"]) for row in rows if row["pareto"])
    axes.step(*zip(*front, strict=True), "o-", where="post", label="Pareto front", zorder=3)
    if beaten := [(row["area"], row["device_us"]) for row in rows if not row["pareto"]]:
        axes.plot(*zip(*beaten, strict=True), "o", color="grey", fillstyle="none", label="beaten")
    for row in rows:
        # Nothing lies below and to the left of the front, so its labels go there.
        side = -1 if row["pareto"] else 1
        axes.annotate(
            ", ".join(f"{name}={value}" for name, value in row["parameters"].items()),
            (row["area"], row["device_us"]),
            (4 * side, 4 * side),
            textcoords="offset points",
            horizontalalignment="right" if row["pareto"] else "left",
            verticalalignment="top" if row["pareto"] else "bottom",
            color="black" if row["pareto"] else "grey",
            fontsize="small",
        )
    axes.set(
        title=f"{report['core']}: {report['work']}",
        xlabel="area (NAND2 equivalents, with RAM)",
        ylabel="device time (µs)",
        xscale="log",
        yscale="log",
    )
    axes.margins(0.16, 0.1)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(ticker.LogLocator(subs=(1, 1.5, 2, 3, 5, 7)))
        axis.set_major_formatter("{x:,.10g}")
        axis.set_minor_formatter("")
    axes.grid(alpha=0.25)
    axes.legend(frameon=False)
