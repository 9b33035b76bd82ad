"""The operations of engines that run in the native module, whether in software or on a core."""

import os
from array import array
from collections.abc import Callable, Sequence
from typing import Any

from ringmill_accel import _native, installed
from ringmill_accel.engine import Call, Engine, EngineInfo, Results
from ringmill_accel.errors import RingmillError
from ringmill_accel.integers import little_endian
from ringmill_accel.names import Names
from ringmill_accel.operations import (
    Decaps,
    Encaps,
    Encapsulation,
    FieldMultiply,
    KeyGen,
    KeyPair,
    ModExp,
    Point,
    PointMultiply,
    PolyMultiply,
    Result,
)


def choose_instruction_set(name: str | None = None) -> str:
    """The one that is named here or in `RINGMILL_ISA`, or else the best that the processor has."""
    available = _native.instruction_sets()
    name = name or os.environ.get("RINGMILL_ISA") or available[-1]
    return Names("instruction set", {isa: isa for isa in available}).find(name)


class NativeEngine(Engine):
    takes_random_source = True

    def __init__(self, info: EngineInfo, instruction_set: str) -> None:
        self.info = info
        library = str(installed.SCHEMES / f"{instruction_set}.so")
        self._kems = {kem: _native.Kem(library, kem.name) for kem in info.algorithms}
        self._multiplier = _native.Multiplier(library)

    def keygen(self, items: Sequence[KeyGen], call: Call) -> Results[KeyPair]:
        inputs = [item.randomness for item in items]
        kem = self._kems[items[0].algorithm]
        return _shape(KeyPair, self._run(call, kem.keygen, inputs, call.random))

    def encaps(self, items: Sequence[Encaps], call: Call) -> Results[Encapsulation]:
        inputs = [(item.public_key, item.randomness) for item in items]
        kem = self._kems[items[0].algorithm]
        return _shape(Encapsulation, self._run(call, kem.encaps, inputs, call.random))

    def decaps(self, items: Sequence[Decaps], call: Call) -> Results[bytes]:
        inputs = [(item.private_key, item.ciphertext) for item in items]
        kem = self._kems[items[0].algorithm]
        return _shape(bytes, self._run(call, kem.decaps, inputs))

    def modexp(self, items: Sequence[ModExp], call: Call) -> Results[bytes]:
        return _shape(bytes, self._run(call, _native.modexp, list(map(_power, items))))

    def field_multiply(self, items: Sequence[FieldMultiply], call: Call) -> Results[bytes]:
        return _shape(bytes, self._run(call, _native.field_multiply, list(map(_product, items))))

    def point_multiply(self, items: Sequence[PointMultiply], call: Call) -> Results[Point]:
        return _shape(_point, self._run(call, _native.point_multiply, list(map(_multiple, items))))

    def poly_multiply(self, items: Sequence[PolyMultiply], call: Call) -> Results[list[int]]:
        inputs = [
            (item.ring.fields, _coefficients(item.a), _coefficients(item.b), item.centred_bound)
            for item in items
        ]
        return _shape(_residues, self._run(call, self._multiplier.multiply, inputs))

    def _run(self, call: Call, batch: Callable[..., list[Any]], *arguments: object) -> list[Any]:
        """Runs a native batch function where this engine does its work."""
        return batch(_native.Run(call.cancellation, None), *arguments)


def _shape(result: Callable[..., Result], rows: list[Any]) -> Results[Result]:
    return [row if isinstance(row, RingmillError) else result(*row) for row in rows]


def _power(item: ModExp) -> tuple[object, ...]:
    crt = None
    if item.public_exponent is not None:
        crt = tuple(map(little_endian, (*item.factors, item.public_exponent)))
    base = little_endian(item.base, item.modulus.bit_length())
    return little_endian(item.modulus), base, little_endian(item.exponent), crt


def _product(item: FieldMultiply) -> tuple[object, ...]:
    a, b = (little_endian(operand, item.bits) for operand in (item.a, item.b))
    return little_endian(item.modulus), a, b, item.binary


def _multiple(item: PointMultiply) -> tuple[object, ...]:
    # A curve may have a few more points than its field has elements.
    scalar = little_endian(item.scalar, item.curve.field.bits + 1)
    return item.curve.native, scalar, item.point and tuple(map(little_endian, item.point))


def _point(x: bytes, y: bytes, infinity: bytes) -> Point:
    return Point(x, y, bool(infinity[0]))


def _coefficients(polynomial: Sequence[int]) -> bytes:
    # Through a list, since `array` would take `bytes` for its own memory.
    return array("i", list(polynomial)).tobytes()


def _residues(packed: bytes) -> list[int]:
    return array("H", packed).tolist()
