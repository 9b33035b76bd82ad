"""Multiples of a point on an elliptic curve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from ringmill_accel import _native
from ringmill_accel.checks import check_integer
from ringmill_accel.curves import Curve, find_curve
from ringmill_accel.integers import little_endian
from ringmill_accel.operations.item import Item, KnownAnswer, NativeCall, Results, read_rows

_SQUARE_BIT_SECONDS = 8e-9


# Not frozen, which would triple the time that it takes to make one.
@dataclass(slots=True, unsafe_hash=True)
class Point:
    """Coordinates are big-endian, and as long as the field's elements; zero at infinity."""

    x: bytes = field(repr=False)
    y: bytes = field(repr=False)
    infinity: bool = False


@dataclass(slots=True, repr=False)
class PointMultiply(Item[Point]):
    curve: Curve
    scalar: int
    point: tuple[int, int] | None = None
    """x and y; None for the curve's generator."""

    def check(self) -> None:
        check_integer(self.scalar, "scalar")
        native = self.curve.native
        if self.point:
            x, y = self.point
            check_integer(x, "x")
            check_integer(y, "y")
            native.require_point((little_endian(x), little_endian(y)))

    @classmethod
    def run_natively(cls, items: Sequence[Self], native: NativeCall) -> Results[Point]:
        inputs = [item._inputs() for item in items]
        return read_rows(_point, _native.point_multiply(native.run, inputs))

    def software_seconds(self) -> float:
        return _SQUARE_BIT_SECONDS * self.curve.field.bits**2

    def _inputs(self) -> tuple[_native.Curve, bytes, tuple[bytes, bytes] | None]:
        # A curve may have a few more points than its field has elements.
        scalar = little_endian(self.scalar, self.curve.field.bits + 1)
        point = self.point and (little_endian(self.point[0]), little_endian(self.point[1]))
        return self.curve.native, scalar, point

    @classmethod
    def known_answers(cls) -> Iterator[KnownAnswer]:
        x = bytes.fromhex("0400ecface9891eeba396591bfff9d41e64e1b2fc1")
        y = bytes.fromhex("01439523765ea55daf255e69f342966a9423de0cb1")
        yield KnownAnswer(cls(find_curve("K-163"), 0xC0FFEE), Point(x, y))
        x = bytes.fromhex("a659c92e121aad942689089f43ea7da03febb553")
        y = bytes.fromhex("6689359c3e68b2408bcae06630a3f6c858e9e875")
        yield KnownAnswer(cls(find_curve("secp160r1"), 0xC0FFEE), Point(x, y))


def _point(x: bytes, y: bytes, infinity: bytes) -> Point:
    return Point(x, y, bool(infinity[0]))
