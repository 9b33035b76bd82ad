"""`ringmill lab area`."""

from pathlib import Path

import click

from ringmill.cli.lab.common import (
    Output,
    design_arguments,
    liberty_option,
    output_options,
    show_progress,
)
from ringmill_accel.lab.synthesis.area import measure_area
from ringmill_accel.lab.synthesis.report import AreaReport
from ringmill_accel.simulation.manifest import Manifest


@click.command()
@design_arguments
@liberty_option(help="Also map to this library's cells, for µm².")
@output_options()
def area(design: Manifest, liberty: Path | None, output: Output) -> None:
    """Synthesize a core with Yosys, and count its LUTs and gates.

    ENGINE is a core, a variant such as xnet:paper,lanes=857, or the path of a manifest.
    It may also be the Verilog files of any module, which then needs no manifest and no driver.
    """
    output.show(AreaReport(design.name, measure_area(design, show_progress, liberty)))
