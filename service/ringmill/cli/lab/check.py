"""`ringmill lab check`."""

import click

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
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    show_default=True,
    help="Leave out an operation that would simulate for longer.",
)
@output_options()
def check(engine: str, seconds: float, output: Output) -> None:
    """Check a core's answers, handshakes and cycles. ENGINE is a manifest, or a core's name."""
    require_extra("pyverilator")
    from ringmill_accel.lab.check.checker import check_core
    from ringmill_accel.lab.check.report import CheckReport

    output.show(CheckReport(check_core(engine, seconds, show_progress)))
