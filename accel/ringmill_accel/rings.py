"""Rings of polynomials."""

from dataclasses import dataclass
from enum import Enum

from ringmill_accel.errors import InvalidArgumentError, TooLargeError
from ringmill_accel.names import Names

MAX_COEFFICIENTS = 4096
MAX_MODULUS = 2**16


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
