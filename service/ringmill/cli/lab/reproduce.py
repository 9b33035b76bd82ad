"""`ringmill lab reproduce`."""

import click

from ringmill.cli import options
from ringmill.cli.lab.common import Output, output_options, show_progress
from ringmill_accel.lab import reproduce as library
from ringmill_accel.lab.reproduce.report import ReproductionReport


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
@output_options(plot=True)
def reproduce(papers: tuple[str, ...], markdown: bool, jobs: int | None, output: Output) -> None:
    """Measure the cycle figures that the papers print.

    Each is measured on our build of the paper's design, and on our default. A PAPER is a core
    (xnet, mont-scalable, mont-compact, ntt, ntru) or its first author; with none, all five are
    measured. The first run builds the designs, which takes minutes.
    """
    if markdown and output.as_json:
        raise click.UsageError("give --markdown or --json, not both")
    figures = library.figures_of_papers(papers)
    if markdown:
        figures = [figure for figure in figures if figure in library.HEADLINES]
    output.show(ReproductionReport(library.reproduce(figures, show_progress, jobs), markdown))
