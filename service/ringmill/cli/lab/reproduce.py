"""`ringmill lab reproduce`."""

import click

from ringmill.cli import options
from ringmill.cli.lab.common import Output, output_options, show_progress
from ringmill_accel.lab import reproduce as library
from ringmill_accel.lab.reproduce.report import ReproductionReport


@click.command()
@click.argument("papers", metavar="[PAPER]...", nargs=-1, type=options.as_name)
@click.option(
    "--markdown",
    is_flag=True,
    help="Measure only the headline figures, and print them as a Markdown table.",
)
@click.option(
    "--jobs",
    "-j",
    metavar="N",
    type=click.IntRange(min=1),
    help="Build and measure this many designs at once. Default: one for each CPU.",
)
@output_options(plot=True)
def reproduce(papers: tuple[str, ...], markdown: bool, jobs: int | None, output: Output) -> None:
    """Compare our cores' cycle counts with those that their papers report.

    Each figure is measured twice: on the paper's design in our RTL, and on our default design. Name
    a PAPER by its core (xnet, mont-scalable, mont-compact, ntt, ntru) or by its first author. If
    you name none, all five are measured. The first run builds the designs, which takes minutes.
    """
    if markdown and output.as_json:
        raise click.UsageError("give --markdown or --json, not both")
    figures = library.figures_of_papers(papers)
    if markdown:
        figures = [figure for figure in figures if figure in library.HEADLINES]
    output.show(ReproductionReport(library.reproduce(figures, show_progress, jobs), markdown))
