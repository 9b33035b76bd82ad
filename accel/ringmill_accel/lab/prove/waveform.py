"""Writes traces as a VCD file."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

_NS_A_CYCLE = 10


class Signal(NamedTuple):
    bits: int
    values: list[int]
    """One for each cycle."""


Trace = dict[str, Signal]
"""By hierarchical name."""


def format_vcd(traces: Mapping[str, Trace]) -> bytes:
    """Each trace has a scope of its name. One that ends before the others becomes unknown."""
    named = sorted(
        ((*scope.split("."), *name.split(".")), signal)
        for scope, trace in traces.items()
        for name, signal in trace.items()
    )
    lines = ["$timescale 1ns $end", "$var wire 1 clk clk_i $end"]
    lines += _declare([(path, signal.bits, code) for code, (path, signal) in enumerate(named)])
    lines.append("$enddefinitions $end")
    cycles = max(len(signal.values) for _, signal in named)
    for cycle in range(cycles):
        lines += [f"#{cycle * _NS_A_CYCLE}", "1clk"]
        for code, (_, (_, values)) in enumerate(named):
            if cycle == len(values):
                lines.append(f"bx s{code}")
            elif cycle == 0 or (cycle < len(values) and values[cycle] != values[cycle - 1]):
                lines.append(f"b{values[cycle]:b} s{code}")
        lines += [f"#{cycle * _NS_A_CYCLE + _NS_A_CYCLE // 2}", "0clk"]
    return "\n".join([*lines, f"#{cycles * _NS_A_CYCLE}", ""]).encode()


def _declare(wires: list[tuple[tuple[str, ...], int, int]]) -> Iterator[str]:
    """Each wire is its path, its width and its code."""
    for path, bits, code in wires:
        if len(path) == 1:
            yield f"$var wire {bits} s{code} {path[0]} $end"
    deeper = (wire for wire in wires if len(wire[0]) > 1)
    for scope, inside in groupby(deeper, key=lambda wire: wire[0][0]):
        yield f"$scope module {scope} $end"
        yield from _declare([(path[1:], bits, code) for path, bits, code in inside])
        yield "$upscope $end"
