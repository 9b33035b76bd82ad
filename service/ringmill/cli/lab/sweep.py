"""`ringmill lab sweep`."""

import click

from ringmill.cli import options
from ringmill.cli.lab.common import Output, engine_argument, method_options, output_options
from ringmill.cli.lab.work import choose_work, work_options
from ringmill_accel.engines import preferred_work
from ringmill_accel.lab.compare import sweep as sweeping
from ringmill_accel.lab.compare.report import SweepReport
from ringmill_accel.lab.measurement import Method


@click.command()
@engine_argument
@click.argument(
    "axes", metavar="PARAMETER=VALUES...", type=options.as_name, nargs=-1, required=True
)
@click.option(
    "--operation",
    metavar="NAME",
    type=options.as_name,
    help="As in `compare`. The default suits the core.",
)
@work_options
@method_options
@output_options(plot=True)
def sweep(
    engine: str,
    axes: tuple[str, ...],
    operation: str | None,
    method: Method,
    output: Output,
    **work_flags: object,
) -> None:
    """Vary a core's parameters, and find the Pareto front of device time and area.

    VALUES is a list or a range: w=4,8,16, alus=1..4, p=16..64:16, or p=8..128:x2 to double.
    Every combination is built and checked, up to 64. Those that the RTL refuses are listed.
    """
    grid = sweeping.Grid(engine, axes)
    if output.plot and not method.area:
        raise click.UsageError("--plot draws time against area, so leave out --no-area")
    fitting, quick = preferred_work(grid.core, method.progress)
    preferred = {**fitting, **quick}
    work = choose_work(operation or str(preferred["operation"]), work_flags, preferred)
    output.show(SweepReport(grid, sweeping.sweep(grid, work, method)))
