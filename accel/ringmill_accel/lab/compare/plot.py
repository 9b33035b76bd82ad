"""The pictures of `compare` and `sweep`."""

from matplotlib import ticker
from matplotlib.axes import Axes

from ringmill_accel.lab.measurement import format_clock
from ringmill_accel.lab.pictures import render
from ringmill_accel.lab.report import Document
from ringmill_accel.lab.tables import figure


def draw_times(report: Document, file_format: str) -> bytes:
    inches = (8, 1.6 + 0.45 * len(report["rows"]))
    return render(lambda page: _times(page.subplots(), report), inches, file_format)


def draw_front(report: Document, file_format: str) -> bytes:
    return render(lambda page: _front(page.subplots(), report), (8, 4.5), file_format)


def _label(row: Document) -> str:
    return f"{row['engine']}\nMHz: {format_clock(row)}" if row["clock_mhz"] else str(row["engine"])


def _times(axes: Axes, report: Document) -> None:
    rows = report["rows"]
    names = [_label(row) for row in rows]
    device, host = ([row[key] for row in rows] for key in ("device_us", "host_us"))
    axes.barh(names, device, label="core")
    tips = axes.barh(names, host, left=device, label="host")
    axes.bar_label(tips, [figure(row["total_us"]) for row in rows], padding=3)
    axes.set(title=report["work"], xlabel="µs", xlim=(0, 1.12 * rows[-1]["total_us"]))
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.invert_yaxis()
    axes.legend(frameon=False)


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
