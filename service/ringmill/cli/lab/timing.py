"""`ringmill lab timing`."""

from pathlib import Path

import click

from ringmill.cli import options
from ringmill.cli.lab.common import (
    Output,
    design_arguments,
    liberty_option,
    output_options,
    show_progress,
    was_given,
)
from ringmill_accel.lab.timing.asic import RamTimes, time_on_cells
from ringmill_accel.lab.timing.ecp5 import time_on_ecp5
from ringmill_accel.lab.timing.report import TimingReport
from ringmill_accel.simulation.manifest import Manifest

_NANOSECONDS = options.Number(0, 1000)


@click.command()
@design_arguments
@click.option(
    "--target",
    type=click.Choice(["asic", "ecp5"], case_sensitive=False),
    default="asic",
    show_default=True,
    help="Static timing on a library of cells, or place and route on an ECP5 FPGA.",
)
@liberty_option(help="The library of cells. The default is OSU 0.18 µm.")
@click.option(
    "--ram-access-ns",
    type=_NANOSECONDS,
    default=RamTimes.access_ns,
    show_default=True,
    help="From the clock's edge to a RAM's read data.",
)
@click.option(
    "--ram-setup-ns",
    type=_NANOSECONDS,
    default=RamTimes.setup_ns,
    show_default=True,
    help="How long before the edge a RAM needs its inputs.",
)
@output_options()
def timing(
    design: Manifest,
    target: str,
    liberty: Path | None,
    ram_access_ns: float,
    ram_setup_ns: float,
    output: Output,
) -> None:
    """Find a core's highest clock, and the path that limits it.

    ENGINE is a core, a variant such as xnet:paper,lanes=857, or the path of a manifest.
    It may also be the Verilog files of any module, which then needs no manifest and no driver.
    """
    if target == "ecp5":
        _refuse_given("liberty", "ram_access_ns", "ram_setup_ns")
        timed = time_on_ecp5(design, show_progress)
    else:
        timed = time_on_cells(design, show_progress, liberty, RamTimes(ram_access_ns, ram_setup_ns))
    output.show(TimingReport(design.name, timed))


def _refuse_given(*names: str) -> None:
    for name in names:
        if was_given(name):
            raise click.UsageError(
                f"--{name.replace('_', '-')} is for --target asic: an ECP5 has cells and RAMs of "
                "its own"
            )
