"""`ringmill lab reproduce`."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ringmill.cli import options
from ringmill.cli.lab.common import show_progress
from ringmill.cli.plots import PlotFile, plot_option
from ringmill.cli.printing import print_json, print_table

if TYPE_CHECKING:
    from ringmill_accel.lab.reproduce import Figure, Row


@click.command()
@click.argument("papers", metavar="[PAPER]...", nargs=-1, type=options.as_name)
@click.option("--markdown", is_flag=True, help="Measure only the headline figures, as Markdown.")
@click.option(
    "--jobs",
    "-j",
    metavar="N",
    type=click.IntRange(min=1),
    help="Designs to build and measure at once. The default is one for each CPU.",
)
@options.as_json
@plot_option
@options.force
def reproduce(
    papers: tuple[str, ...],
    markdown: bool,
    jobs: int | None,
    as_json: bool,
    plot: Path | None,
    force: bool,
) -> None:
    """Measure the cycle figures that the papers print.

    Each is measured on our build of the paper's design, and on our default. A PAPER is a core
    (xnet, mont-scalable, mont-compact, ntt, ntru) or its first author; with none, all five are
    measured. The first run builds the designs, which takes minutes.
    """
    from ringmill_accel.lab import reproduce as library

    if markdown and as_json:
        raise click.UsageError("give --markdown or --json, not both")
    figures = library.figures_of_papers(papers)
    if markdown:
        figures = [figure for figure in figures if figure in library.HEADLINES]
    plot_file = PlotFile(plot, force) if plot else None

    rows = library.reproduce(figures, show_progress, jobs)
    if as_json:
        print_json({"rows": [_as_json(row) for row in rows]})
    elif markdown:
        _print_markdown(rows, library.HEADLINES)
    else:
        _print_tables(rows)
    if plot_file:
        from ringmill.cli.lab.reproduce_plot import draw_papers

        plot_file.write(draw_papers(rows, plot_file.format))


def _as_json(row: "Row") -> dict[str, object]:
    figure = row.figure
    return {
        "source": figure.table.paper,
        "table": figure.table.name,
        "engine": figure.engine,
        "work": figure.label,
        "counted": figure.experiment.count,
        "paper": figure.cycles,
        "measured": row.measured,
        "gap_percent": round(row.gap_percent, 2),
        "default_engine": figure.core,
        "default": row.default,
    }


def _print_markdown(rows: Sequence["Row"], words: Mapping["Figure", str]) -> None:
    click.echo("| Paper | Engine | Work | Published | Its design here | Our default |")
    click.echo("|---|---|---|--:|--:|--:|")
    for row in rows:
        figure = row.figure
        labels = f"{figure.table.paper} | `{figure.core}` | {words[figure]}"
        click.echo(f"| {labels} | {figure.cycles:,} | {row.measured:,} | {row.default:,} |")


def _print_tables(rows: Sequence["Row"]) -> None:
    from ringmill_accel.lab.reproduce.figures import NOTABLE_GAP_PERCENT

    headings = ("design", "work", "paper", "measured", "gap", "default")
    for (core, table), group in groupby(rows, lambda row: (row.figure.core, row.figure.table)):
        click.echo(f"{core}: {table.paper}, {table.name}\nCycles of {table.caption}\n")
        print_table(headings, [_cells(row) for row in group], labels=2)
        click.echo()
    exact = sum(row.measured == row.figure.cycles for row in rows)
    notable = sum(row.has_notable_gap for row in rows)
    click.echo(
        f"Every result was right. Of {len(rows)} figures: {exact} exact, "
        f"{len(rows) - exact - notable} more within {NOTABLE_GAP_PERCENT}%, {notable} beyond."
    )
    if notable:
        click.echo("The manual's docs/reproduce.md explains each of those.")


def _cells(row: "Row") -> tuple[str | int, ...]:
    figure = row.figure
    design = figure.engine.removeprefix(figure.core) or figure.core
    gap = f"{row.gap_percent:+.1f}%" if row.gap_percent else "0"
    return design, figure.label, figure.cycles, row.measured, gap, row.default
