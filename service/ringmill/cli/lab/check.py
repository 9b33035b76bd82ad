"""`ringmill lab check`."""

import click

from ringmill.cli import options
from ringmill.cli.lab.common import (
    Output,
    engine_argument,
    output_options,
    require_extra,
    show_progress,
)


@click.command()
@engine_argument
@click.option(
    "--seconds",
    type=options.Number(0, min_open=True),
    default=1.0,
    show_default=True,
    help="Skip any operation whose simulation would take longer than this many seconds.",
)
@output_options()
def check(engine: str, seconds: float, output: Output) -> None:
    """Test a core's answers, handshakes and cycle counts in simulation.

    ENGINE is a core such as xnet, a variant with other parameters such as xnet:paper, or the path
    of a manifest (the TOML file that describes your own core).
    """
    require_extra("pyverilator")
    from ringmill_accel.lab.check.checker import check_core
    from ringmill_accel.lab.check.report import CheckReport

    output.show(CheckReport(check_core(engine, seconds, show_progress)))
