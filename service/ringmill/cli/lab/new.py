"""`ringmill lab new`."""

import shlex
from pathlib import Path

import click

from ringmill_accel.lab.new import MANIFEST, TEMPLATES, write_example

_LISTING = ["\b", "The templates:", *(f"  {name:12}{about}" for name, about in TEMPLATES.items())]


@click.command(epilog="\n".join(_LISTING))
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--template",
    metavar="NAME",
    default="multiplier",
    show_default=True,
    help="Start from this template. The templates are listed below.",
)
def new(folder: Path, template: str) -> None:
    """Write a small working core into FOLDER, as a starting point for your own.

    The folder also gets a manifest, the TOML file that describes the core to Ringmill.
    """
    for path in write_example(folder, template):
        click.echo(f"Wrote {click.format_filename(path)}")
    manifest = shlex.quote(click.format_filename(folder / MANIFEST))
    click.echo(f"\nNext:\n  ringmill lab check {manifest}\n  ringmill serve --engine {manifest}")
