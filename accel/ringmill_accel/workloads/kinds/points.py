"""Work for point multiplication. `cryptography` judges the curves that it has."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Self

from cryptography.hazmat.primitives.asymmetric import ec
from pydantic import Field

from ringmill_accel.curves import CURVES, Curve, find_curve
from ringmill_accel.engine import EngineInfo
from ringmill_accel.operations import Operation, Point, PointMultiply
from ringmill_accel.workloads.work import Case, Work, in_software, spelt_as_in

PEER_CURVES: dict[str, ec.EllipticCurve] = {
    "P-192": ec.SECP192R1(),
    "P-224": ec.SECP224R1(),
    "P-256": ec.SECP256R1(),
    "P-384": ec.SECP384R1(),
    "P-521": ec.SECP521R1(),
    "secp256k1": ec.SECP256K1(),
    "brainpoolP256r1": ec.BrainpoolP256R1(),
}


class PointWork(Work):
    usual = {"curve": "P-256"}

    operation: Operation = Operation.POINT_MULTIPLY
    curve: Annotated[
        str, spelt_as_in(find_curve), Field(description="use this named curve, such as P-256")
    ]
    generator: Annotated[
        bool, Field(description="multiply the curve's generator instead of a random point")
    ] = False
    """Whether the point is the generator, as in key generation, or any, as in ECDH."""

    @property
    def subject(self) -> str:
        return self.curve + (" generator" if self.generator else "")

    def draw_cases(self, source: Random) -> Iterator[Case]:
        """The point is j·G for a known j, so k times it can be found another way: as (kj)·G."""
        curve = find_curve(self.curve)
        size = (curve.field.bits + 7) // 8
        while True:
            k = source.randrange(1, 2**curve.field.bits)
            j = 1 if self.generator else source.randrange(1, 2**curve.field.bits)
            point = None if self.generator else _generator_multiple(curve, j)
            x, y = _generator_multiple(curve, k * j)
            yield Case(PointMultiply(curve, k, point), Point(x.to_bytes(size), y.to_bytes(size)))

    @classmethod
    def survey(cls, engine: EngineInfo) -> Iterator[Self]:
        return (cls(curve=curve.name) for curve in CURVES)


def _generator_multiple(curve: Curve, scalar: int) -> tuple[int, int]:
    if peer := PEER_CURVES.get(curve.name):
        key = ec.derive_private_key(scalar % peer.group_order, peer)
        numbers = key.public_key().public_numbers()
        return numbers.x, numbers.y
    point = in_software(PointMultiply(curve, scalar))
    return int.from_bytes(point.x), int.from_bytes(point.y)
