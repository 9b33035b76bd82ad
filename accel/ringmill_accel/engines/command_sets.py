"""What a core can be asked to do, given the command set that it speaks."""

from typing import Any

from ringmill_accel import _native
from ringmill_accel.algorithms import ALGORITHMS, Algorithm
from ringmill_accel.errors import EngineFaultError, UnsupportedError
from ringmill_accel.operations import (
    FieldMultiply,
    Item,
    ModExp,
    Operation,
    PointMultiply,
    PolyMultiply,
)
from ringmill_accel.rings import Ring, Shape

_DESCRIBE = 0x01


class CommandSet:
    operations: tuple[Operation, ...]
    algorithms: tuple[Algorithm, ...] = ()
    description_words: int

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        self._engine_name = engine_name
        ((reply, _),) = design.exchange([[_DESCRIBE]])
        self._description = reply[:-1]
        if len(self._description) < self.description_words:
            raise EngineFaultError(
                f"{engine_name} answers `describe` with {len(self._description)} words, and its "
                f"command set has {self.description_words}; check the manifest's command_set"
            )

    def check(self, item: Item[Any]) -> None:
        """Raises `UnsupportedError` for an item that does not fit the core."""


class RingCommands(CommandSet):
    operations: tuple[Operation, ...] = (
        Operation.KEYGEN,
        Operation.ENCAPS,
        Operation.DECAPS,
        Operation.POLY_MULTIPLY,
    )
    description_words = 8

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        self.algorithms = tuple(kem for kem in ALGORITHMS if self._holds(kem.ring))

    def check(self, item: Item[Any]) -> None:
        if isinstance(item, PolyMultiply):
            self._require(item.ring, item.centred_bound)

    def _require(self, ring: Ring, bound: int) -> None:
        _native.require_ring_fits(self._description, ring.fields, bound)

    def _holds(self, ring: Ring) -> bool:
        try:
            self._require(ring, ring.q // 2)
        except UnsupportedError:
            return False
        return True


class NttCommands(RingCommands):
    """Of the KEMs' rings, only ML-KEM's has a transform."""

    description_words = 4

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        if not self.algorithms:
            self.operations = (Operation.POLY_MULTIPLY,)

    def _require(self, ring: Ring, bound: int) -> None:
        _native.require_ntt_fits(self._description, ring.fields)


class MontgomeryCommands(CommandSet):
    operations: tuple[Operation, ...] = (
        Operation.MODEXP,
        Operation.FIELD_MULTIPLY,
        Operation.POINT_MULTIPLY,
    )
    description_words = 4

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        self._max_bits = self._description[0]

    def check(self, item: Item[Any]) -> None:
        match item:
            case ModExp():
                self._check_modulus(item.modulus, "modulus")
                public_exponent = item.public_exponent or 0
                self._check_lengths(
                    base=item.base, exponent=item.exponent, public_exponent=public_exponent
                )
            case FieldMultiply():
                self._check_modulus(
                    item.modulus, "polynomial" if item.binary else "modulus", item.binary
                )
                self._check_lengths(a=item.a, b=item.b)
            case PointMultiply():
                self._check_modulus(item.curve.field.modulus, "curve", item.curve.field.binary)
                self._check_lengths(scalar=item.scalar)

    def _check_modulus(self, modulus: int, field: str, binary: bool = False) -> None:
        if not self._description[3] >> binary & 1:
            kind = "binary" if binary else "prime"
            raise UnsupportedError(f"engine {self._engine_name} has no {kind} fields", field)
        self._check_lengths(**{field: modulus >> binary})
        if modulus % 2 == 0:
            rule = "have the constant term 1" if binary else "be odd"
            raise UnsupportedError(f"{field} must {rule} on engine {self._engine_name}", field)

    def _check_lengths(self, **integers: int) -> None:
        for field, value in integers.items():
            if value.bit_length() > self._max_bits:
                raise UnsupportedError(
                    f"{field} has {value.bit_length()} bits; the limit on engine "
                    f"{self._engine_name} is {self._max_bits}",
                    field,
                )


class UnifiedCommands(MontgomeryCommands):
    """Adds polynomial products, on a Montgomery core that has the cyclic mode."""

    _CYCLIC_MODE = 2

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        if self._description[3] >> self._CYCLIC_MODE & 1:
            self.operations = (*self.operations, Operation.POLY_MULTIPLY)

    def check(self, item: Item[Any]) -> None:
        if isinstance(item, PolyMultiply):
            _native.require_cyclic_fits(self._description, item.ring.fields)
        else:
            super().check(item)


class NtruCommands(CommandSet):
    operations = (Operation.KEYGEN, Operation.ENCAPS, Operation.DECAPS)
    description_words = 2

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        max_n, max_q_bits = self._description[:2]
        self.algorithms = tuple(
            kem
            for kem in ALGORITHMS
            if kem.ring.shape is Shape.CYCLIC
            and kem.ring.n <= max_n
            and kem.ring.q <= 2**max_q_bits
        )


COMMAND_SETS: dict[str, type[CommandSet]] = {
    "ring": RingCommands,
    "montgomery": UnifiedCommands,
    "ntru": NtruCommands,
    "ntt": NttCommands,
}
