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
    help="Measure this operation; `ringmill lab compare --help` lists them. Default: one that "
    "suits the core.",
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
    """Try a core with different parameters, and find the best trade-offs of time and area.

    ENGINE is a core such as xnet, a variant with other parameters such as xnet:paper, or the path
    of a manifest (the TOML file that describes your own core).

    VALUES is a list (w=4,8,16), a range (alus=1..4), a range with a step (p=16..64:16), or a range
    that doubles (p=8..128:x2). The command builds and checks every combination, up to 64, and marks
    those on the Pareto front of device time and area. It also lists any that the RTL refuses.
    """
    grid = sweeping.Grid(engine, axes)
    if output.plot and not method.area:
        raise click.UsageError("--plot draws time against area, so leave out --no-area")
    fitting, quick = preferred_work(grid.core, method.progress)
    preferred = {**fitting, **quick}
    work = choose_work(operation or str(preferred["operation"]), work_flags, preferred)
    output.show(SweepReport(grid, sweeping.sweep(grid, work, method)))
