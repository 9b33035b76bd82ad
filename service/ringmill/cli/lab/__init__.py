"""`ringmill lab`. Each command imports its part of the library only when it runs."""

import click

from ringmill.cli.lab import area, compare, own_rtl, reproduce, size, sweep, trace


@click.group(
    commands=[
        reproduce.reproduce,
        area.area,
        compare.compare,
        sweep.sweep,
        size.size,
        trace.trace,
        own_rtl.new,
        own_rtl.check,
    ]
)
def lab() -> None:
    """Measure, compare and try out cores, with no server."""
