"""`ringmill lab`. Each command is in the module of its name, which is imported only when needed."""

from importlib import import_module
from typing import cast

import click

from ringmill.cli.signals import clean_up_on_sigterm

_COMMANDS = (
    "area",
    "check",
    "compare",
    "export",
    "new",
    "prove",
    "reproduce",
    "size",
    "sweep",
    "timing",
    "trace",
)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return cast(click.Command, getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name))


@click.group(cls=_LazyGroup)
def lab() -> None:
    """Measure, compare and test cores (simulated accelerators). No server is needed."""
    clean_up_on_sigterm()
