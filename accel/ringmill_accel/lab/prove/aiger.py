"""The AIGER format: as text from Yosys, and in binary for ABC."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ringmill_accel.lab.prove.circuit import FALSE, Circuit

Wires = dict[str, list[int]]
"""The signals of each name, from the lowest bit up."""


@dataclass(frozen=True)
class Netlist:
    circuit: Circuit
    inputs: Wires
    outputs: Wires
    wires: Wires
    """Those inside it that are whole."""
    violations: dict[str, int]
    """Of each assertion, by its instance's name."""
    assumptions: list[int]
    declassified: tuple[str, ...] = ()
    """Inputs that two copies share, or outputs on which they are taken to agree."""


def read_netlist(path: Path) -> Netlist:
    """Reads what `write_aiger -ascii` wrote, and the two maps beside it."""
    header, *lines = path.read_text().splitlines()
    counts = defaultdict(int, zip("MILOABC", map(int, header.split()[1:]), strict=False))
    rows = ([*map(int, line.split())] for line in lines)
    inputs, latches, outputs, violations, assumptions, gates = (
        list(islice(rows, counts[section])) for section in "ILOBCA"
    )
    circuit = Circuit()
    circuit.size = 2 * counts["M"] + 2
    circuit.gates = {gate: (a, b) for gate, a, b in gates}
    for latch, signal, start, *_ in ([*row, FALSE] for row in latches):
        circuit.next[latch] = signal
        if start != latch:
            circuit.start[latch] = start

    named: dict[str, dict[str, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
    for line in path.with_suffix(".map").read_text().splitlines():
        kind, number, bit, name = line.split(maxsplit=3)
        listed = {"input": inputs, "output": outputs}.get(kind)
        named[kind][name][int(bit)] = listed[int(number)][0] if listed else int(number)
    asserts = json.loads(path.with_suffix(".json").read_bytes())["asserts"]
    return Netlist(
        circuit,
        _whole(named["input"]),
        _whole(named["output"]),
        _whole(named["wire"]),
        {
            ".".join(name).removeprefix("\\"): row[0]
            for name, row in zip(asserts, violations, strict=True)
        },
        [row[0] for row in assumptions],
    )


def _whole(named_bits: dict[str, dict[int, int]]) -> Wires:
    return {
        name: [bits[i] for i in range(len(bits))]
        for name, bits in named_bits.items()
        if max(bits) == len(bits) - 1
    }


def write_problem(path: Path, circuit: Circuit, outputs: Sequence[int]) -> list[int]:
    """Every latch starts at zero. Returns the inputs, in the file's order."""
    nodes = range(2, circuit.size, 2)
    inputs = [node for node in nodes if node not in circuit.gates and node not in circuit.next]
    order = [FALSE, *inputs, *circuit.next, *circuit.gates]
    numbers = {node: 2 * index for index, node in enumerate(order)}

    def renumber(signal: int) -> int:
        return numbers[signal & ~1] | signal & 1

    counts = (len(nodes), len(inputs), len(circuit.next), len(outputs), len(circuit.gates))
    lines = ["aig " + " ".join(map(str, counts))]
    lines += [str(renumber(signal)) for signal in (*circuit.next.values(), *outputs)]
    content = bytearray("\n".join([*lines, ""]).encode())
    for gate, operands in circuit.gates.items():
        low, high = sorted(map(renumber, operands))
        content += _seven_bits_a_byte(numbers[gate] - high) + _seven_bits_a_byte(high - low)
    path.write_bytes(content)
    return inputs


def first_output(path: Path) -> int:
    """The signal that drives it, in a binary file."""
    with path.open("rb") as file:
        latches = int(file.readline().split()[3])
        return int(next(islice(file, latches, None)))


def _seven_bits_a_byte(number: int) -> bytes:
    if number < 0x80:
        return bytes([number])
    return bytes([0x80 | number & 0x7F]) + _seven_bits_a_byte(number >> 7)
