"""`ringmill lab area`."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ringmill.cli import options
from ringmill.cli.lab.common import engine_argument, show_progress
from ringmill.cli.printing import print_json, print_table
from ringmill_accel import find_design

if TYPE_CHECKING:
    from ringmill_accel.lab.area import Area


@click.command()
@engine_argument
@click.option(
    "--liberty",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Also map to this library's cells, for µm².",
)
@options.as_json
def area(engine: str, liberty: Path | None, as_json: bool) -> None:
    """Synthesize a core with Yosys, and count its LUTs and gates.

    ENGINE is a core, a variant such as xnet:paper,lanes=857, or the path of a manifest.
    """
    from ringmill_accel.lab import yosys
    from ringmill_accel.lab.area import measure_area

    design = find_design(engine)
    measured = measure_area(design, show_progress, liberty)
    if as_json:
        print_json({"engine": design.name, "yosys": yosys.version(), **_document(measured)})
    else:
        _print_modules(measured)
        _print_memories(measured)
        _print_summary(measured)
    for module in measured.modules:
        if module.latches:
            click.echo(f"Warning: {module.name} has {module.latches} bits of latches", err=True)


def _document(measured: "Area") -> dict[str, Any]:
    document = dataclasses.asdict(measured)
    mappings = document.pop("mappings")
    for memory in document["memories"]:
        memory["fpga"] = mappings.get(memory["name"], "logic")
    return document


def _print_modules(measured: "Area") -> None:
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


def _print_memories(measured: "Area") -> None:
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
        click.echo()
        print_table(("memory", "becomes", "count", "size", "ports"), rows, labels=2)


def _print_summary(measured: "Area") -> None:
    click.echo()
    click.echo(f"RAM: {measured.ram_bits:,} bits, which the gates leave out")
    click.echo(f"logic depth: {measured.depth} LUTs and carry cells")
    click.echo(f"latches: {measured.latches:,}")
    if measured.um2 is not None:
        click.echo(f"cell area: {measured.um2:,.1f} µm², memories apart")
    click.echo("These are Yosys's counts, for Xilinx 7-series and in NAND2s. Vivado's differ.")
