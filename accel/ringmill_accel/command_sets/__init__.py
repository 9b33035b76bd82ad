"""The command sets that cores speak. Each is a folder here, and that gives it its name.

The folder's `__init__.py` defines `Commands`, a `CommandSet`. Its `programs.py` is a `Programs`.
driver.py has the `Commands` of a core with a Python driver, which has no packets and no programs.
"""

from importlib import import_module
from typing import cast

from ringmill_accel.command_sets.base import CommandSet
from ringmill_accel.command_sets.port import Programs


def find_command_set(name: str) -> type[CommandSet]:
    """By a manifest's `command_set`, which is known to be one."""
    return cast(type[CommandSet], import_module(f"{__name__}.{name}").Commands)


def find_programs(name: str) -> Programs:
    return cast(Programs, import_module(f"{__name__}.{name}.programs"))
