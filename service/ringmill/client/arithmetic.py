"""Modular, curve and polynomial arithmetic: the client's methods, and their replies."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ringmill.api.endpoints import Fields
from ringmill.client.arguments import items_from, unpack
from ringmill.client.methods import remote
from ringmill.client.replies import BaseReply, Batch


@dataclass(frozen=True, slots=True)
class IntegerReply(BaseReply):
    result: bytes = field(repr=False)
    """Big-endian, in as many bytes as the modulus has."""

    @property
    def value(self) -> int:
        return int.from_bytes(self.result)


@dataclass(frozen=True, slots=True)
class PointReply(BaseReply):
    x: bytes = field(repr=False)
    """Big-endian, in as many bytes as the field's elements have; zero at infinity."""
    y: bytes = field(repr=False)
    infinity: bool


@dataclass(frozen=True, slots=True)
class PolynomialReply(BaseReply):
    result: list[int] = field(repr=False)
    """Each in 0..q-1, constant term first."""


PointArgument = tuple[int, int] | bytes | None
"""x and y; SEC 1's form, compressed or not; or None for the curve's generator."""


def _point_fields(point: PointArgument) -> Fields:
    if isinstance(point, bytes | bytearray | memoryview | str):
        return {"point": point}
    return {"generator": True} if point is None else unpack(point, [("x", "y")], "point")


def _one_point(fields: Fields) -> None:
    fields |= _point_fields(fields.pop("point"))


def _many_points(fields: Fields) -> None:
    items_from("pairs", "scalar", "point")(fields)
    for item in fields["items"]:
        _one_point(item)


class ArithmeticMethods:
    @remote("ModExp")
    def modexp(
        self,
        base: int,
        exponent: int,
        modulus: int,
        *,
        factors: Iterable[int] = (),
        public_exponent: int | None = None,
        engine: str = "",
        request_id: str = "",
    ) -> IntegerReply:
        """Computes `base ** exponent % modulus`; by CRT, given an RSA key's other parts."""

    @remote("FieldMultiply")
    def field_multiply(
        self,
        a: int,
        b: int,
        *,
        field: str = "",
        modulus: int | None = None,
        polynomial: int | None = None,
        engine: str = "",
        request_id: str = "",
    ) -> IntegerReply:
        """Multiplies in the field that has this name, this modulus, or this polynomial's bits."""

    @remote("PointMultiply", _one_point)
    def point_multiply(
        self,
        curve: str,
        scalar: int,
        point: PointArgument = None,
        *,
        engine: str = "",
        request_id: str = "",
    ) -> PointReply:
        """Multiplies a point, as (x, y) or in SEC 1's form, or else the curve's generator."""

    @remote("PolyMultiply")
    def poly_multiply(
        self,
        ring: str,
        q: int,
        a: Iterable[int],
        b: Iterable[int],
        *,
        b_bound: int | None = None,
        engine: str = "",
        request_id: str = "",
    ) -> PolynomialReply:
        """Multiplies in a `cyclic`, `negacyclic` or `ntru-prime` ring."""

    @remote(
        "BatchModExp",
        items_from(
            "triples", "base", "exponent", "modulus", optional=("factors", "public_exponent")
        ),
    )
    def batch_modexp(
        self,
        triples: Iterable[tuple[int, int, int] | tuple[int, int, int, Iterable[int], int]],
        *,
        factors: Iterable[int] = (),
        public_exponent: int | None = None,
        engine: str = "",
        request_id: str = "",
    ) -> Batch[IntegerReply]:
        """Each triple is a base, an exponent and a modulus.

        For CRT, `factors` and `public_exponent` serve every triple. Where the keys differ, put
        those two at the end of each tuple instead.
        """

    @remote("BatchFieldMultiply", items_from("pairs", "a", "b"))
    def batch_field_multiply(
        self,
        pairs: Iterable[tuple[int, int]],
        *,
        field: str = "",
        modulus: int | None = None,
        polynomial: int | None = None,
        engine: str = "",
        request_id: str = "",
    ) -> Batch[IntegerReply]:
        """Multiplies each pair, all in one field."""

    @remote("BatchPointMultiply", _many_points)
    def batch_point_multiply(
        self,
        curve: str,
        pairs: Iterable[tuple[int, PointArgument]],
        *,
        engine: str = "",
        request_id: str = "",
    ) -> Batch[PointReply]:
        """Each pair is a scalar and a point, as `point_multiply` takes them."""
