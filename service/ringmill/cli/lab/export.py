"""`ringmill lab export`."""

from pathlib import Path

import click

from ringmill.cli.lab.common import engine_argument, show_progress
from ringmill_accel import find_design
from ringmill_accel.lab.export import folder


@click.command()
@engine_argument
@click.option(
    "--out",
    "-o",
    metavar="FOLDER",
    required=True,
    type=click.Path(path_type=Path),
    help="Write the files to this folder, which must be new or empty.",
)
def export(engine: str, out: Path) -> None:
    """Write a core as a folder that an FPGA project can use without Ringmill.

    ENGINE is a core such as xnet, a variant with other parameters such as xnet:paper, or the path
    of a manifest (the TOML file that describes your own core). The folder has the sources, a top
    module, file lists, a clock constraint, the core's manual and a test bench.
    """
    written = folder.export(find_design(engine), out, show_progress)
    click.echo(
        f"Wrote {len(written)} files. {click.format_filename(out / 'README.md')} says how to "
        "run the test bench."
    )
