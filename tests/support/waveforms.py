"""Reads a VCD file back."""

from pathlib import Path


def rising_edges(path, clock="clk_i"):
    """For each rising edge of the clock, its time and the port's values just before it."""
    header, _, body = Path(path).read_text().partition("$enddefinitions")
    assert "$timescale 1ps $end" in " ".join(header.split())
    codes = {}
    for line in header.splitlines():
        if line.split()[:1] == ["$var"]:
            _, _, _, code, name, *_ = line.split()
            codes.setdefault(name, code)  # The port comes first.
    port = {name: code for name, code in codes.items() if name.endswith(("_i", "_o", clock))}
    values, edges = {}, []
    for moment in body.split("\n#")[1:]:
        time, *changes = moment.strip().splitlines()
        before = {name: values.get(code) for name, code in port.items()}
        for change in changes:
            bits, code = change[1:].split() if change[0] == "b" else (change[0], change[1:])
            values[code] = int(bits, 2)
        if (before[clock], values[port[clock]]) == (0, 1):
            edges.append((int(time), before))
    return edges
