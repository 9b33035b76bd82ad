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
    help="With asic, run static timing analysis on a cell library. With ecp5, place and route "
    "the design on a Lattice ECP5 FPGA.",
)
@liberty_option(help="Use the cell library in this Liberty file. Default: the OSU 0.18 µm library.")
@click.option(
    "--ram-access-ns",
    type=_NANOSECONDS,
    default=RamTimes.access_ns,
    show_default=True,
    help="Assume that a RAM's read data arrives this many nanoseconds after the clock edge.",
)
@click.option(
    "--ram-setup-ns",
    type=_NANOSECONDS,
    default=RamTimes.setup_ns,
    show_default=True,
    help="Assume that a RAM needs its inputs this many nanoseconds before the clock edge.",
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
    """Find a core's highest clock frequency, and the path that limits it.

    ENGINE is a core such as xnet, a variant with other parameters such as xnet:paper, or the path
    of a manifest (the TOML file that describes your own core). It may also be the Verilog files of
    any module, which then needs no manifest and no driver.
    """
    if target == "ecp5":
        _refuse_given("liberty", "ram_access_ns", "ram_setup_ns")
        timed = time_on_ecp5(design, show_progress)
    else:
        timed = time_on_cells(design, show_progress, liberty, RamTimes(ram_access_ns, ram_setup_ns))
    output.show(TimingReport(design.name, timed))


def _refuse_given(*names: str) -> None:
    for name in names:
        if options.was_given(name):
            raise click.UsageError(
                f"--{name.replace('_', '-')} is for --target asic: an ECP5 has cells and RAMs of "
                "its own"
            )
