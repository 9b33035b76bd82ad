"""The report of `area`."""

import dataclasses

from ringmill_accel.lab.report import LabReport
from ringmill_accel.lab.synthesis import yosys
from ringmill_accel.lab.synthesis.area import Area
from ringmill_accel.lab.tables import print_line, print_table


class AreaReport(LabReport):
    def __init__(self, engine: str, area: Area) -> None:
        self._area = area
        self.document = {"engine": engine, "yosys": yosys.version(), **dataclasses.asdict(area)}
        mappings = self.document.pop("mappings")
        for memory in self.document["memories"]:
            memory["fpga"] = mappings.get(memory["name"], "logic")
        self.warnings = [
            f"Warning: {module.name} has {module.latches} bits of latches"
            for module in area.modules
            if module.latches
        ]

    def print_tables(self) -> None:
        _print_modules(self._area)
        _print_memories(self._area)
        _print_summary(self._area)


def _print_modules(measured: Area) -> None:
    rows: list[tuple[str | float, ...]] = [
        (m.name, m.part, m.instances, m.lut, m.ff, m.dsp, f"{m.bram:g}", m.gates)
        for m in sorted(measured.modules, key=lambda module: (module.part, -module.lut))
    ]
    totals = (measured.lut, measured.ff, measured.dsp, f"{measured.bram:g}", measured.gates)
    rows.append(("total", "", "", *totals))
    rows.append(
        ("core alone", "", "", measured.core_lut, measured.core_ff, "", "", measured.core_gates)
    )
    print_table(("module", "part", "count", "LUT", "FF", "DSP", "BRAM", "gates"), rows, labels=2)


def _print_memories(measured: Area) -> None:
    rows = [
        (
            memory.name.partition(".")[2],
            measured.mappings.get(memory.name, "logic"),
            memory.instances,
            f"{memory.words} × {memory.width}",
            f"{memory.read_ports}R {memory.write_ports}W",
        )
        for memory in measured.memories
    ]
    if rows:
        print_line()
        print_table(("memory", "becomes", "count", "size", "ports"), rows, labels=2)


def _print_summary(measured: Area) -> None:
    print_line()
    print_line(f"RAM: {measured.ram_bits:,} bits, which the gates leave out")
    print_line(f"logic depth: {measured.depth} LUTs and carry cells")
    print_line(f"latches: {measured.latches:,}")
    if measured.um2 is not None:
        print_line(f"cell area: {measured.um2:,.1f} µm², memories apart")
    print_line("These are Yosys's counts, for Xilinx 7-series and in NAND2s. Vivado's differ.")
