"""`ringmill lab`. Each command imports its part of the library only when it runs."""

import click

from ringmill.cli.lab import area, compare, reproduce, size, sweep


@click.group(commands=[reproduce.reproduce, area.area, compare.compare, sweep.sweep, size.size])
def lab() -> None:
    """Measure, compare and try out cores, with no server."""
