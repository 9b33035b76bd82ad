"""A trace as a schedule: a row for the steps and one for each unit, along the cycles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from ringmill_accel.lab.pictures import render
from ringmill_accel.lab.trace.colours import colour_of
from ringmill_accel.lab.trace.tracing import Span, Trace

_Shares = NDArray[np.float64]
"""A fraction of each interval."""

_BAR = 0.8
"""The height of a full bar. Rows are 1 apart."""
_WIDTH_INCHES = 14
_CHARACTERS_ACROSS = 150
_MOST_BOUNDARIES = 80
_MOST_STRETCHES = 300
"""With more changes of step than this, single ones are too narrow to see."""
_SUMMARY_INTERVALS = 60
_SUMMARY_COLOUR = "#44546a"


def draw_activity(trace: Trace, title: str, file_format: str) -> bytes:
    start, end = trace.marks[0], trace.marks[-1]
    is_crowded = sum(1 for _ in _stretches(trace.commands, start, end)) > _MOST_STRETCHES
    if is_crowded:
        trace = _summarise(trace)
    shares = {step.name: _share_of_step(trace, step.name) for step in trace.cost.steps}

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        _draw_bars(axes, trace, shares, is_crowded)
        _label_axes(axes, trace)
        if is_crowded:
            length = (end - start) / (len(trace.marks) - 1)
            axes.set_xlabel(f"cycle; each bar is a summary of about {length:,.0f} cycles")
        else:
            _mark_steps(axes, trace)
        axes.set_title(f"{title}: {trace.cost.cycles:,} cycles")
        legend = [
            Patch(color=colour_of(step.name), label=f"{step.name} ×{step.count:,}: {step.cycles:,}")
            for step in trace.cost.steps
        ]
        figure.legend(handles=legend, loc="outside lower center", ncols=6, frameon=False)

    return render(draw, (_WIDTH_INCHES, 2.2 + 0.5 * len(trace.busy)), file_format)


def _summarise(trace: Trace) -> Trace:
    """The same trace in a few long intervals."""
    last = len(trace.marks) - 1
    kept = np.unique(np.linspace(0, last, _SUMMARY_INTERVALS + 1).round().astype(int))
    busy = {unit: np.add.reduceat(each, kept[:-1]).tolist() for unit, each in trace.busy.items()}
    return replace(trace, marks=[trace.marks[index] for index in kept], busy=busy)


def _share_of_step(trace: Trace, step: str) -> _Shares:
    ends = np.cumsum([0, *(command.cycles for command in trace.commands)])
    totals = np.cumsum([0, *(c.cycles if c.step == step else 0 for c in trace.commands)])
    shares: _Shares = np.diff(np.interp(trace.marks, ends, totals)) / np.diff(trace.marks)
    return shares


def _draw_bars(axes: Axes, trace: Trace, shares: dict[str, _Shares], is_summary: bool) -> None:
    """A unit's bar is as high as it was busy. A summary cannot tell in which step that was."""

    def stack(row: int, height: _Shares, parts: dict[str, _Shares]) -> None:
        bottom = np.full(len(height), -row, float)
        for colour, share in parts.items():
            top = bottom + _BAR * height * share
            axes.stairs(top, trace.marks, baseline=bottom, fill=True, color=colour, linewidth=0)
            bottom = top

    lengths = np.diff(trace.marks)
    whole = np.ones(len(lengths))
    by_colour: dict[str, _Shares] = {}
    for step, share in shares.items():
        by_colour[colour_of(step)] = by_colour.get(colour_of(step), 0) + share
    stack(0, whole, by_colour)
    for row, busy in enumerate(trace.busy.values(), 1):
        stack(row, np.divide(busy, lengths), {_SUMMARY_COLOUR: whole} if is_summary else by_colour)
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
