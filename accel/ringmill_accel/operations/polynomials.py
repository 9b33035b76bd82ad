"""Products in a ring of polynomials."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from ringmill_accel.errors import InvalidArgumentError, TooLargeError
from ringmill_accel.operations.item import (
    COEFFICIENT_SECONDS,
    ITEM_SECONDS,
    Item,
    KnownAnswer,
    NativeCall,
    Results,
    read_rows,
)
from ringmill_accel.rings import Ring, Shape, check_coefficient_count


@dataclass(slots=True, repr=False)
class PolyMultiply(Item[list[int]]):
    """Gives a * b in 0..q-1. Coefficients are any 32-bit signed integers, constant term first."""

    shape: Shape
    q: int
    a: Sequence[int]
    b: Sequence[int]
    b_bound: int | None = None
    """A promise about the magnitudes in b. It is public, and a small one saves work."""

    @property
    def ring(self) -> Ring:
        return Ring(self.shape, len(self.a), self.q)

    @property
    def centred_bound(self) -> int:
        """The largest magnitude that b may have once it is reduced."""
        return self.q // 2 if self.b_bound is None else min(self.b_bound, self.q // 2)

    def check(self) -> None:
        self.ring.check()
        check_coefficient_count(len(self.b), "b")
        if len(self.b) != len(self.a):
            raise InvalidArgumentError(
                f"a has {len(self.a)} coefficients and b has {len(self.b)}; "
                "pad the shorter with zeros to the ring's degree",
                "b",
            )
        for name, polynomial in (("a", self.a), ("b", self.b)):
            if min(polynomial) < -(2**31) or max(polynomial) >= 2**31:
                raise TooLargeError(
                    f"{name} has a coefficient past the limit of 32 signed bits", name
                )
        if self.b_bound is not None and max(map(abs, self.b)) > self.b_bound:
            raise InvalidArgumentError(
                f"b has a coefficient of magnitude above b_bound, {self.b_bound}; raise the bound, "
                "leave it out, or write residues centred (-1, not q - 1)",
                "b_bound",
            )

    @classmethod
    def run_natively(cls, items: Sequence[Self], native: NativeCall) -> Results[list[int]]:
        inputs = [
            (item.ring.fields, _coefficients(item.a), _coefficients(item.b), item.centred_bound)
            for item in items
        ]
        return read_rows(_residues, native.schemes.multiplier.multiply(native.run, inputs))

    def software_seconds(self) -> float:
        return ITEM_SECONDS + len(self.a) * COEFFICIENT_SECONDS

    @classmethod
    def known_answers(cls) -> Iterator[KnownAnswer]:
        """Times -x, in a ring of each of the cores' kinds."""
        for shape, n, q in ((Shape.CYCLIC, 7, 256), (Shape.NEGACYCLIC, 512, 12289)):
            terms = [pow(3, i, q) for i in range(n)]
            wrapped = terms[-1] if shape is Shape.CYCLIC else -terms[-1]
            item = cls(shape, q, terms, [0, -1] + [0] * (n - 2), 1)
            yield KnownAnswer(item, [-term % q for term in (wrapped, *terms[:-1])])


def _coefficients(polynomial: Sequence[int]) -> bytes:
    # Through a list, since `array` would take `bytes` for its own memory.
    return array("i", list(polynomial)).tobytes()


def _residues(packed: bytes) -> list[int]:
    return array("H", packed).tolist()
