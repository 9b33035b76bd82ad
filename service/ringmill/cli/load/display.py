"""What `ringmill load` shows: progress while it runs, and tables afterwards."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click
from rich import console, progress

from ringmill.load.report import LoadReport
from ringmill.load.runner import Progress
from ringmill.load.tally import Counts
from ringmill_accel.lab.tables import print_table

_LINE_SECONDS = 5


def _describe(counts: Counts) -> str:
    return (
        f"{counts.answered:,} answered, {counts.refused:,} refused, "
        f"{counts.errors:,} errors, {counts.wrong:,} wrong"
    )


@contextmanager
def live_progress(duration: float) -> Iterator[Progress]:
    """On standard error: a bar at a terminal, and otherwise a line now and then."""
    if not sys.stderr.isatty():
        yield _Lines()
        return
    columns = progress.BarColumn(20), progress.TextColumn("{task.description}")
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("preparing", total=duration)
        yield lambda seconds, counts: bar.update(
            task, completed=seconds, description=f"{seconds:.0f} s: {_describe(counts)}"
        )


class _Lines:
    def __init__(self) -> None:
        self._seconds = 0.0

    def __call__(self, seconds: float, counts: Counts) -> None:
        if seconds // _LINE_SECONDS > self._seconds // _LINE_SECONDS:
            click.echo(f"{seconds:.0f} s: {_describe(counts)}", err=True)
        self._seconds = max(seconds, 0)


def _milliseconds(value: float | None) -> str:
    return "-" if value is None else f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"


def print_report(report: LoadReport) -> None:
    pace = f"{report['rate']:,g} a second" if report["rate"] else f"{report['concurrency']} at once"
    ending = ", interrupted" if report["interrupted"] else ""
    click.echo(
        f"{report['scenario']} over {report['transport']} at {report['target']}: "
        f"{pace}, {report['seconds']:.1f} s{ending}"
    )
    outcomes = ["answered", "refused", "errors", "wrong"]
    rare = [name for name in ("abandoned", "unsent", "unchecked") if report[name]]
    counts = ", ".join(f"{report[name]:,} {name}" for name in outcomes + rare)
    click.echo(f"{report['requests']:,} requests: {counts}")
    click.echo(
        f"{report['throughput']:,.1f} answers a second, "
        f"{report['operations_per_second']:,.1f} operations a second"
    )
    if not report["requests"]:
        return

    engines: list[LoadReport] = [*report["engines"], report | {"engine": "all"}]
    click.echo()
    print_table(
        ("engine", *outcomes, "a second", "cycles"),
        [
            (
                row["engine"],
                *(row[name] for name in outcomes),
                round(row["throughput"], 1),
                row["cycles"],
            )
            for row in engines
        ],
    )
    click.echo()
    print_table(
        ("latency, ms", *report["latency_ms"], "mean queue"),
        [
            (
                row["engine"],
                *map(_milliseconds, (*row["latency_ms"].values(), row["mean_queue_ms"])),
            )
            for row in engines
        ],
        labels=1,
    )
    click.echo()
    print_table(
        ("engine", "work", "answered", "p99 ms", "cycles/op"),
        [
            (
                row["engine"],
                row["work"],
                row["answered"],
                _milliseconds(row["latency_ms"]["p99"]),
                row["cycles_per_operation"] or "",
            )
            for row in report["work"]
        ],
        labels=2,
    )
    if errors := report["error_codes"]:
        click.echo()
        print_table(("error", "count", "first message"), [tuple(row.values()) for row in errors])
