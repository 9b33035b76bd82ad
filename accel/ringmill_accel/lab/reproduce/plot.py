"""A panel for each paper: our cycles as a share of its own, against the size of the work."""

from collections.abc import Sequence
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from ringmill_accel.lab.pictures import render
from ringmill_accel.lab.reproduce.figures import NOTABLE_GAP_PERCENT, Row


def draw_papers(rows: Sequence[Row], file_format: str) -> bytes:
    papers = [list(group) for _, group in groupby(rows, lambda row: row.figure.table.paper)]

    def draw(figure: Figure) -> None:
        [panels] = figure.subplots(1, len(papers), sharey=True, squeeze=False)
        for axes, paper in zip(panels, papers, strict=True):
            _draw_paper(axes, paper)
        panels[0].set(ylabel="our cycles ÷ the paper's; lower is faster", ylim=(0, None))
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)

    return render(draw, (max(3.4 * len(papers), 7), 4.5), file_format)


def _draw_paper(axes: Axes, rows: Sequence[Row]) -> None:
    printed = [row.figure.cycles for row in rows]
    measured = [row.measured / row.figure.cycles for row in rows]
    default = [row.default / row.figure.cycles for row in rows]
    margin = NOTABLE_GAP_PERCENT / 100
    axes.axhspan(1 - margin, 1 + margin, color="0.88", label=f"the paper ± {margin:.0%}")
    axes.axhline(1, color="0.5", linewidth=0.8)
    axes.plot(printed, measured, "o", fillstyle="none", label="its design, measured")
    axes.plot(printed, default, "x", label="our default")

    first = rows[0].figure
    axes.set(title=f"{first.core}\n{first.table.paper}", xlabel="the paper's cycles", xscale="log")
    # At least a decade on show, so that a tick is always in view.
    axes.set_xlim(min(printed) / 3.2, max(printed) * 3.2)
    axes.xaxis.set_major_locator(LogLocator(numticks=8))
    axes.xaxis.set_minor_formatter("")
    axes.grid(alpha=0.3)
