"""What a core can be asked to do, given the command set that it speaks."""

from typing import Any

from ringmill_accel import _native
from ringmill_accel.algorithms import ALGORITHMS, Algorithm
from ringmill_accel.errors import UnsupportedError
from ringmill_accel.operations import FieldMultiply, Item, ModExp, Operation

_DESCRIBE = 0x01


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


class MontgomeryCommands(CommandSet):
    operations = (Operation.MODEXP, Operation.FIELD_MULTIPLY)

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        ((description, _),) = design.exchange([[_DESCRIBE]])
        self._max_bits = description[0]

    def check(self, item: Item[Any]) -> None:
        assert isinstance(item, ModExp | FieldMultiply)
        operands = ("base", "exponent") if isinstance(item, ModExp) else ("a", "b")
        for field in ("modulus", *operands):
            if (bits := getattr(item, field).bit_length()) > self._max_bits:
                raise UnsupportedError(
                    f"{field} has {bits} bits; the limit on engine {self._engine_name}"
                    f" is {self._max_bits}",
                    field,
                )
        if item.modulus % 2 == 0:
            raise UnsupportedError(f"modulus must be odd on engine {self._engine_name}", "modulus")


COMMAND_SETS: dict[str, type[CommandSet]] = {"ring": RingCommands, "montgomery": MontgomeryCommands}
