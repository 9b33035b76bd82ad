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
@liberty_option(
    help="Also map the design to the cells of this Liberty file, and report its area in µm²."
)
@output_options()
def area(design: Manifest, liberty: Path | None, output: Output) -> None:
    """Synthesize a core with Yosys, and count its LUTs and gates.

    ENGINE is a core such as xnet, a variant with other parameters such as xnet:paper, or the path
    of a manifest (the TOML file that describes your own core). It may also be the Verilog files of
    any module, which then needs no manifest and no driver.
    """
    output.show(AreaReport(design.name, measure_area(design, show_progress, liberty)))
