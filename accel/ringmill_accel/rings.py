"""Rings of polynomials."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from ringmill_accel.errors import InvalidArgumentError, TooLargeError
from ringmill_accel.names import Names

MAX_COEFFICIENTS = 4096
MAX_MODULUS = 2**16
# A sum of 4,096 products of 16-bit residues has 44 bits.
_SLOT_BYTES = 6


class Shape(Enum):
    """The polynomial that a ring is taken modulo. The values are those of the native code."""

    CYCLIC = 0
    """x^n - 1"""
    NEGACYCLIC = 1
    """x^n + 1"""
    NTRU_PRIME = 2
    """x^n - x - 1"""

    @property
    def label(self) -> str:
        """As the API writes it."""
        return self.name.lower().replace("_", "-")


find_shape = Names("ring", {shape.label: shape for shape in Shape}).find


def check_coefficient_count(count: int, field: str) -> None:
    if count > MAX_COEFFICIENTS:
        raise TooLargeError(
            f"{field} has {count} coefficients; the limit is {MAX_COEFFICIENTS}", field
        )


@dataclass(frozen=True, slots=True)
class Ring:
    shape: Shape
    n: int
    q: int

    @property
    def fields(self) -> tuple[int, int, int]:
        """As the native code takes a ring."""
        return self.shape.value, self.n, self.q

    def check(self) -> None:
        """Raises if no engine has this ring. `a` is the field whose length is n."""
        if self.q < 2:
            raise InvalidArgumentError("q must be given, and be 2 or more", "q")
        if self.q > MAX_MODULUS:
            raise TooLargeError(f"q is {self.q}; the limit is {MAX_MODULUS}", "q")
        if self.n == 0:
            raise InvalidArgumentError("a is missing or empty; list its coefficients", "a")
        if self.n == 1 and self.shape is Shape.NTRU_PRIME:
            raise InvalidArgumentError("the ring ntru-prime needs 2 coefficients or more", "a")
        check_coefficient_count(self.n, "a")


def ring_product(shape: Shape, q: int, a: Sequence[int], b: Sequence[int]) -> list[int]:
    """A reference to check engines against, which shares no code with them.

    It is Kronecker's substitution: one product of integers, with a slot for each coefficient.
    """

    def pack(polynomial: Sequence[int]) -> int:
        slots = ((term % q).to_bytes(_SLOT_BYTES, "little") for term in polynomial)
        return int.from_bytes(b"".join(slots), "little")

    n = len(a)
    packed = (pack(a) * pack(b)).to_bytes(2 * n * _SLOT_BYTES, "little")
    terms = [
        int.from_bytes(packed[start : start + _SLOT_BYTES], "little")
        for start in range(0, len(packed), _SLOT_BYTES)
    ]
    for i, excess in enumerate(terms[n:-1]):
        terms[i] += -excess if shape is Shape.NEGACYCLIC else excess
        if shape is Shape.NTRU_PRIME:
            terms[i + 1] += excess
    return [term % q for term in terms[:n]]
