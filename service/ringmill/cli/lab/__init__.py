"""`ringmill lab`. Each command imports its part of the library only when it runs."""

import click


@click.group(commands=[])
def lab() -> None:
    """Measure, compare and try out cores, with no server."""
