"""The option `--plot`, for commands that can draw what they report."""

from importlib.util import find_spec
from pathlib import Path

import click

from ringmill.cli.files.outputs import OutputFiles

_SUFFIXES = (".png", ".svg", ".pdf")

plot_option = click.option(
    "--plot",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Also draw a chart in this file, as PNG, SVG or PDF.",
)


class PlotFile:
    """Made before the work, so that what would stop the drawing is noticed at once."""

    def __init__(self, path: Path, force: bool) -> None:
        if path.suffix.lower() not in _SUFFIXES:
            raise click.UsageError(f"--plot needs a name that ends in {', '.join(_SUFFIXES)}")
        if not find_spec("matplotlib"):
            raise click.ClickException("--plot needs matplotlib: pip install 'ringmill[plot]'")
        self.path = path
        self.format = path.suffix[1:].lower()
        self._files = OutputFiles({"plot": path}, force, "--plot")

    def write(self, picture: bytes) -> None:
        self._files.write(plot=picture)
