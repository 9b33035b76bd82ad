"""`ringmill lab`. Each command imports its part of the library only when it runs."""

import click

from ringmill.cli.lab import area, reproduce


@click.group(commands=[reproduce.reproduce, area.area])
def lab() -> None:
    """Measure, compare and try out cores, with no server."""
