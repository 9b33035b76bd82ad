"""A trace as a schedule: a row for the steps and one for each unit, along the cycles."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from ringmill_accel.lab.pictures import render
from ringmill_accel.lab.trace.tracing import Span, Trace

_Shares = NDArray[np.float64]
"""A fraction of each interval."""

_BAR = 0.8
"""The height of a full bar. Rows are 1 apart."""
_WIDTH_INCHES = 14
_CHARACTERS_ACROSS = 150
_MOST_BOUNDARIES = 80


def draw_activity(trace: Trace, title: str, file_format: str) -> bytes:
    shares = {step.name: _share_of_step(trace, step.name) for step in trace.cost.steps}
    # The palette pairs each colour with a pale one. The strong ones are used first.
    palette = colormaps["tab20"]([*range(0, 20, 2), *range(1, 20, 2)])
    colours = {step: tuple(palette[n % len(palette)]) for n, step in enumerate(shares)}

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        _draw_bars(axes, trace, shares, colours)
        _mark_steps(axes, trace)
        _label_axes(axes, trace)
        axes.set_title(f"{title}: {trace.cost.cycles:,} cycles")
        legend = [
            Patch(color=colours[step.name], label=f"{step.name} ×{step.count:,}: {step.cycles:,}")
            for step in trace.cost.steps
        ]
        figure.legend(handles=legend, loc="outside lower center", ncols=6, frameon=False)

    return render(draw, (_WIDTH_INCHES, 2.2 + 0.5 * len(trace.busy)), file_format)


def _share_of_step(trace: Trace, step: str) -> _Shares:
    ends = np.cumsum([0, *(command.cycles for command in trace.commands)])
    totals = np.cumsum([0, *(c.cycles if c.step == step else 0 for c in trace.commands)])
    shares: _Shares = np.diff(np.interp(trace.marks, ends, totals)) / np.diff(trace.marks)
    return shares


def _draw_bars(
    axes: Axes, trace: Trace, shares: dict[str, _Shares], colours: dict[str, tuple[float, ...]]
) -> None:
    """A unit's bar is as high as it was busy, in the colour of the interval's main step."""

    def fill(bottom: _Shares, height: _Shares, step: str) -> None:
        top = bottom + _BAR * height
        axes.stairs(top, trace.marks, baseline=bottom, fill=True, color=colours[step], linewidth=0)

    lengths = np.diff(trace.marks)
    main_step = np.argmax(list(shares.values()), axis=0)
    stacked = np.zeros(len(lengths))
    for place, (step, share) in enumerate(shares.items()):
        fill(stacked, share, step)
        stacked = stacked + _BAR * share
        for row, busy in enumerate(trace.busy.values(), 1):
            height = np.where(main_step == place, np.divide(busy, lengths), 0)
            fill(np.full(len(lengths), -row, float), height, step)
    for row in range(1, len(trace.busy) + 1):
        axes.axhspan(-row, _BAR - row, color="0.94", linewidth=0, zorder=0)


def _stretches(commands: Sequence[Span], start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """Runs of commands of one step, cut to the window."""
    for step, group in groupby(commands, lambda command: command.step):
        run = list(group)
        left = max(start, run[0].first_cycle)
        right = min(end, run[-1].first_cycle + run[-1].cycles)
        if left < right:
            yield step, left, right


def _mark_steps(axes: Axes, trace: Trace) -> None:
    start, end = trace.marks[0], trace.marks[-1]
    for step, left, right in _stretches(trace.commands, start, end):
        if (right - left) / (end - start) > (len(step) + 1) / _CHARACTERS_ACROSS:
            axes.text((left + right) / 2, _BAR / 2, step, ha="center", va="center", color="white")
    boundaries = [c.first_cycle for c in trace.commands if start < c.first_cycle < end]
    if len(boundaries) <= _MOST_BOUNDARIES:
        axes.vlines(boundaries, -len(trace.busy), 0, color="0.4", linewidth=0.4, linestyle=":")


def _label_axes(axes: Axes, trace: Trace) -> None:
    start, end = trace.marks[0], trace.marks[-1]
    labels = [f"{unit} {sum(busy) / (end - start):.0%}" for unit, busy in trace.busy.items()]
    axes.set_yticks([_BAR / 2 - row for row in range(len(labels) + 1)], ["step", *labels])
    axes.set(xlim=(start, end), ylim=(-len(labels) - 0.1, _BAR + 0.1), xlabel="cycle")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
