"""What a core can be asked to do, given the command set that it speaks."""

from typing import Any

from ringmill_accel import _native
from ringmill_accel.algorithms import ALGORITHMS, Algorithm
from ringmill_accel.errors import UnsupportedError
from ringmill_accel.operations import FieldMultiply, Item, ModExp, Operation, PolyMultiply
from ringmill_accel.rings import Ring

_DESCRIBE = 0x01


class CommandSet:
    operations: tuple[Operation, ...]
    algorithms: tuple[Algorithm, ...] = ()

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        self._engine_name = engine_name
        ((reply, _),) = design.exchange([[_DESCRIBE]])
        self._description = reply[:-1]

    def check(self, item: Item[Any]) -> None:
        """Raises `UnsupportedError` for an item that does not fit the core."""


class RingCommands(CommandSet):
    operations = (Operation.KEYGEN, Operation.ENCAPS, Operation.DECAPS, Operation.POLY_MULTIPLY)

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        self.algorithms = tuple(kem for kem in ALGORITHMS if self._holds(kem.ring))

    def check(self, item: Item[Any]) -> None:
        if isinstance(item, PolyMultiply):
            _native.require_ring_fits(self._description, item.ring.fields, item.centred_bound)

    def _holds(self, ring: Ring) -> bool:
        try:
            _native.require_ring_fits(self._description, ring.fields, ring.q // 2)
        except UnsupportedError:
            return False
        return True


class MontgomeryCommands(CommandSet):
    operations = (Operation.MODEXP, Operation.FIELD_MULTIPLY)

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        self._max_bits = self._description[0]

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
