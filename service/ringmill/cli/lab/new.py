"""`ringmill lab new`."""

import shlex
from pathlib import Path

import click

from ringmill_accel.lab.new import MANIFEST, write_example


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def new(folder: Path) -> None:
    """Write a small Montgomery multiplier and its manifest into FOLDER, to start from."""
    for path in write_example(folder):
        click.echo(f"Wrote {click.format_filename(path)}")
    manifest = shlex.quote(click.format_filename(folder / MANIFEST))
    click.echo(f"\nNext:\n  ringmill lab check {manifest}\n  ringmill serve --engine {manifest}")
