"""`ringmill lab compare`."""

import click

from ringmill.cli import options
from ringmill.cli.lab.common import Output, engines_option, method_options, output_options
from ringmill.cli.lab.work import choose_work, list_usual_work, work_options
from ringmill_accel.lab.compare import comparison
from ringmill_accel.lab.compare.report import ComparisonReport
from ringmill_accel.lab.measurement import Method


@click.command(epilog=list_usual_work())
@click.argument("operation", type=options.as_name)
@work_options
@engines_option(
    help="Also run this variant, such as xnet:paper, or the core in this manifest file. Repeatable."
)
@click.option(
    "--only",
    metavar="NAME",
    type=options.as_name,
    multiple=True,
    help="Run this engine instead of the default engines. Repeatable.",
)
@method_options
@output_options(plot=True)
def compare(
    operation: str,
    engines: tuple[str, ...],
    only: tuple[str, ...],
    method: Method,
    output: Output,
    **work_flags: object,
) -> None:
    """Run one operation on every engine that can do it, and compare the costs.

    The exit status is 1 if an engine gives a wrong answer.
    """
    work = choose_work(operation, work_flags)
    output.show(ComparisonReport(comparison.compare(work, only, engines, method)))
