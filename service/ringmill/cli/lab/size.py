"""`ringmill lab size`."""

import re
from collections.abc import Mapping

import click

from ringmill.cli import options
from ringmill.cli.lab.common import (
    Output,
    engines_option,
    method_options,
    output_options,
    require_extra,
)
from ringmill.cli.lab.work import choose_work, flag, list_usual_work, work_options
from ringmill_accel.lab.measurement import Method
from ringmill_accel.workloads import Scenario, load_scenario

_DURATION = re.compile(r"([0-9]{0,12}\.?[0-9]{1,12})\s*([uµμm]?s)?", re.IGNORECASE)
_MICROSECONDS = {"s": 1e6, "ms": 1e3}


def _microseconds(context: click.Context, parameter: click.Parameter, text: str) -> float:
    duration = _DURATION.fullmatch(text.strip())
    if not duration or not float(duration[1]):
        raise click.BadParameter("give a time above 0, such as 200us, 1.5ms or 2s")
    return float(duration[1]) * _MICROSECONDS.get((duration[2] or "ms").lower(), 1)


def _choose_traffic(operation: str | None, flags: Mapping[str, object], scenario: str) -> Scenario:
    if operation is None:
        if given := [key for key in flags if options.was_given(key)]:
            raise click.UsageError(f"{flag(given[0])} describes an OPERATION, so name one")
        return load_scenario(scenario)
    if options.was_given("scenario"):
        raise click.UsageError("give an OPERATION or --scenario, and not both")
    work = choose_work(operation, flags)
    return Scenario(work.label, (work,))


@click.command(epilog=list_usual_work())
@click.argument("operation", type=options.as_name, required=False)
@work_options
@options.scenario
@click.option(
    "--rate",
    type=options.Number(0.01, 10**9),
    required=True,
    help="Plan for this many requests a second.",
)
@click.option(
    "--p99",
    "p99_us",
    metavar="TIME",
    required=True,
    callback=_microseconds,
    help="Require 99% of requests to finish within this time, such as 200us, 1.5ms or 2s. A "
    "number without a unit is in milliseconds.",
)
@engines_option(
    help="Give this engine all the work that it can do, whichever engine the scenario names. "
    "Repeatable."
)
@click.option(
    "--host-cores",
    type=click.IntRange(1, 100_000),
    help="Assume that the host has this many CPU cores, and size only the accelerators.",
)
@click.option(
    "--requests",
    type=click.IntRange(1000, 5_000_000),
    default=200_000,
    show_default=True,
    help="Simulate this many requests.",
)
@method_options
@output_options()
def size(
    operation: str | None,
    scenario: str,
    rate: float,
    p99_us: float,
    engines: tuple[str, ...],
    host_cores: int | None,
    requests: int,
    method: Method,
    output: Output,
    **work_flags: object,
) -> None:
    """Find how many cores are needed to serve some traffic within a latency target.

    The traffic is one OPERATION or, if you name none, the mix of requests in --scenario. The exit
    status is 1 if no number of cores can meet the --p99 target.
    """
    require_extra("numpy")
    from ringmill_accel.lab.size import sizing
    from ringmill_accel.lab.size.report import SizingReport

    traffic = _choose_traffic(operation, work_flags, scenario)
    goal = sizing.Goal(rate, p99_us, host_cores, requests)
    output.show(
        SizingReport(traffic.name, goal, method, sizing.size(traffic, engines, goal, method))
    )
