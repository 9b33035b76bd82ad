"""What a core can be asked to do, given the command set that it speaks."""

from typing import Any

from ringmill_accel import _native
from ringmill_accel.algorithms import ALGORITHMS, Algorithm
from ringmill_accel.operations import Item, Operation


class CommandSet:
    operations: tuple[Operation, ...]
    algorithms: tuple[Algorithm, ...] = ()

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        self._engine_name = engine_name
        self._design = design

    def check(self, item: Item[Any]) -> None:
        """Raises `UnsupportedError` for an item that does not fit the core."""


class RingCommands(CommandSet):
    operations = (Operation.KEYGEN, Operation.ENCAPS, Operation.DECAPS)
    algorithms = ALGORITHMS


COMMAND_SETS: dict[str, type[CommandSet]] = {"ring": RingCommands}
