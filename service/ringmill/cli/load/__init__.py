"""`ringmill load`. The generator is imported only when it runs, so other commands stay quick."""

import math
import re
from pathlib import Path
from urllib.parse import urlsplit

import click
from click.core import ParameterSource

from ringmill.channel import token_metadata
from ringmill.cli import options
from ringmill.cli.files.plots import PlotFile, plot_option
from ringmill.cli.printing import print_json
from ringmill.constants import DEFAULT_HOST, DEFAULT_HTTP_PORT, MAX_BATCH_ITEMS

_CONCURRENCY = 8
_MOST_IN_FLIGHT = 256
_GRPC_CONNECTIONS = 4
_NUMBER = r"([0-9]+(?:\.[0-9]+)?)"
_LATENCY_LIMIT = re.compile(rf"(?:p?{_NUMBER}|max) *= *{_NUMBER} *(?:ms)?", re.IGNORECASE)


def _url(context: click.Context, parameter: click.Parameter, text: str | None) -> str | None:
    if text is None:
        return None
    try:
        url = urlsplit(text.strip())
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        usable = False
    if not usable or "@" in url.netloc or url.query or url.fragment:
        raise click.BadParameter(f"write it like http://{DEFAULT_HOST}:{DEFAULT_HTTP_PORT}")
    return url.geturl().rstrip("/")


def _latency_limits(
    context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]
) -> dict[float, float]:
    limits: dict[float, float] = {}
    for text in texts:
        limit = _LATENCY_LIMIT.fullmatch(text.strip())
        if not limit or not 0 < (percentile := float(limit[1] or 100)) <= 100:
            raise click.BadParameter("give a percentile and milliseconds, such as p99=50")
        limits[percentile] = min(float(limit[2]), limits.get(percentile, math.inf))
    return limits


def _check_url(context: click.Context, url: str, destination: options.Destination) -> None:
    if context.get_parameter_source("destination") is ParameterSource.COMMANDLINE:
        raise click.UsageError("give --target for gRPC or --url for REST, not both")
    if destination.tls and not url.startswith("https:"):
        raise click.UsageError("TLS is asked for, so --url must start with https://")


def _spread(
    rest: bool, rate: float | None, concurrency: int | None, connections: int | None, processes: int
) -> tuple[int, int]:
    """The requests in flight and the connections. Over REST each request needs its own."""
    for flag, count in (("--concurrency", concurrency), ("--connections", connections)):
        if count and count < processes:
            raise click.UsageError(f"{flag} is shared among --processes, and cannot be less")
    usual = max(_MOST_IN_FLIGHT if rate else _CONCURRENCY, processes)
    if rest:
        return concurrency or connections or usual, connections or concurrency or usual
    return concurrency or usual, connections or max(_GRPC_CONNECTIONS, processes)


@click.command()
@options.scenario
@click.option(
    "--key",
    metavar="NAME",
    type=options.as_name,
    help="Instead of running a scenario, encrypt, decrypt and rewrap small records with this "
    "stored key.",
)
@click.option(
    "--duration",
    metavar="SECONDS",
    type=options.Number(0, 10**9, min_open=True),
    default=10,
    show_default=True,
    help="Send requests for this many seconds.",
)
@click.option(
    "--rate",
    type=options.Number(0, 10**7, min_open=True),
    help="Send this many requests a second, however slowly the replies come. Latency is "
    "measured from when each request was due to be sent.",
)
@click.option(
    "--concurrency",
    type=click.IntRange(1, 100_000),
    help="Keep this many requests in flight; with --rate, this is an upper limit. Default: "
    f"{_CONCURRENCY}, or {_MOST_IN_FLIGHT} with --rate.",
)
@click.option(
    "--batch",
    type=click.IntRange(1, MAX_BATCH_ITEMS),
    help="Put this many items in each request, for the operations that take batches.",
)
@click.option(
    "--engine",
    "-e",
    metavar="NAME",
    type=options.as_name,
    default="",
    help="Send every request to this engine, and skip any work that it cannot do.",
)
@click.option(
    "--processes",
    type=click.IntRange(1, 256),
    default=1,
    help="Send the traffic from this many processes.",
)
@click.option(
    "--connections",
    type=click.IntRange(1, 10_000),
    help=f"Open this many connections. Default: {_GRPC_CONNECTIONS} over gRPC, and one for each "
    "request in flight over REST.",
)
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=options.Number(0, 3600, min_open=True),
    default=10,
    show_default=True,
    help="Wait at most this many seconds for each reply.",
)
@click.option(
    "--seed",
    type=int,
    default=0,
    help="Seed the random generator that chooses the inputs and their order.",
)
@click.option(
    "--url",
    metavar="URL",
    callback=_url,
    help="Send REST requests to this address, instead of using gRPC.",
)
@options.destination
@click.option(
    "--max-latency",
    metavar="PERCENTILE=MS",
    multiple=True,
    callback=_latency_limits,
    help="Fail if a latency percentile is above this many milliseconds, as in p99=50. Repeatable.",
)
@click.option(
    "--min-throughput",
    type=options.Number(0),
    help="Fail if the server gives fewer than this many answers a second.",
)
@click.option(
    "--max-errors",
    metavar="PERCENT",
    type=options.Number(0, 100),
    help="Fail if more than this percentage of requests end in an error.",
)
@click.option(
    "--max-refused",
    metavar="PERCENT",
    type=options.Number(0, 100),
    help="Fail if the server refuses more than this percentage of requests because it is "
    "overloaded.",
)
@plot_option
@options.force
@options.as_json
@click.pass_context
def load(
    context: click.Context,
    scenario: str,
    key: str | None,
    duration: float,
    rate: float | None,
    concurrency: int | None,
    batch: int | None,
    engine: str,
    processes: int,
    connections: int | None,
    timeout: float,
    seed: int,
    url: str | None,
    destination: options.Destination,
    max_latency: dict[float, float],
    min_throughput: float | None,
    max_errors: float | None,
    max_refused: float | None,
    plot: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Send traffic to a server, check it, and report its speed.

    The exit status is 1 if an answer is wrong, if nothing is answered, or if the run breaks a limit
    set by a --max or --min option. Ctrl-C ends the run early, and still prints the report.
    """
    from ringmill.cli.load.display import live_progress, print_report
    from ringmill.load import runner
    from ringmill.load.plan import Plan, override
    from ringmill.load.report import Thresholds, make_report
    from ringmill.load.stored import read_any_work, records_scenario
    from ringmill_accel.workloads import load_scenario

    if key is not None and options.was_given("scenario"):
        raise click.UsageError("give --key or --scenario; a scenario's tables name their own keys")
    if key == "":
        raise click.UsageError("--key is empty; give a stored key's name")
    chosen = records_scenario(key) if key else load_scenario(scenario, read_any_work)
    if url:
        _check_url(context, url, destination)
    plot_file = PlotFile(plot, force) if plot else None
    concurrency, connections = _spread(bool(url), rate, concurrency, connections, processes)
    plan = Plan(
        scenario=override(chosen, engine, batch),
        address=url or destination.target,
        rest=bool(url),
        tls=destination.tls,
        headers=token_metadata(destination.token),
        duration=duration,
        timeout=timeout,
        rate=rate,
        concurrency=concurrency,
        connections=connections,
        processes=processes,
        seed=seed,
    )
    with live_progress(duration) as progress:
        run = runner.run(plan, progress)
    thresholds = Thresholds(max_latency, min_throughput, max_errors, max_refused)
    report = make_report(plan, run, thresholds)

    (print_json if as_json else print_report)(report)
    for heading, part in (
        ("Left out", "left_out"),
        ("Warning", "warnings"),
        ("Failed", "failures"),
    ):
        for line in report[part]:
            click.echo(f"{heading}: {line}", err=True)
    if plot_file:
        from ringmill.load.plot import draw_run

        plot_file.write(draw_run(report, run.tally, plan.interval, plot_file.format))
    if not report["passed"]:
        context.exit(1)
    if run.interrupted_by:
        context.exit(128 + run.interrupted_by)
