"""What an engine can be asked to do: one class for each operation, and their results.

Anything that may be secret is left out of `repr`, so that it cannot reach a log by accident.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar, Generic, TypeVar

from ringmill_accel.algorithms import Algorithm
from ringmill_accel.checks import check_factor_count, check_integer, check_length, check_modulus
from ringmill_accel.curves import Curve
from ringmill_accel.errors import InvalidArgumentError, TooLargeError
from ringmill_accel.integers import little_endian
from ringmill_accel.names import Names
from ringmill_accel.rings import Ring, Shape, check_coefficient_count

Result = TypeVar("Result")


class Operation(StrEnum):
    """Each value is also the name of the `Engine` method that does the operation."""

    KEYGEN = "keygen"
    ENCAPS = "encaps"
    DECAPS = "decaps"
    MODEXP = "modexp"
    FIELD_MULTIPLY = "field_multiply"
    POINT_MULTIPLY = "point_multiply"
    POLY_MULTIPLY = "poly_multiply"


find_operation = Names("operation", {operation.value: operation for operation in Operation}).find


# These two are not frozen, which would triple the time that it takes to make one.
@dataclass(slots=True, unsafe_hash=True)
class KeyPair:
    public_key: bytes
    private_key: bytes = field(repr=False)
    seed: bytes = field(default=b"", repr=False)
    """The private key's short form; empty where the scheme has none."""


@dataclass(slots=True, unsafe_hash=True)
class Encapsulation:
    ciphertext: bytes
    shared_secret: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Point:
    """Coordinates are big-endian, and as long as the field's elements; zero at infinity."""

    x: bytes = field(repr=False)
    y: bytes = field(repr=False)
    infinity: bool = False


class Item(ABC, Generic[Result]):
    """One operation with its inputs. An engine takes a batch of them."""

    __slots__ = ()
    operation: ClassVar[Operation]

    @abstractmethod
    def check(self) -> None:
        """Raises if no engine could run this item."""


@dataclass(slots=True, repr=False)
class KemItem(Item[Result]):
    algorithm: Algorithm


@dataclass(slots=True, repr=False)
class KeyGen(KemItem[KeyPair]):
    operation = Operation.KEYGEN
    randomness: bytes | None = None
    """For tests: all of the scheme's draws, joined."""

    def check(self) -> None:
        """Only the scheme knows how much randomness it draws."""


@dataclass(slots=True, repr=False)
class Encaps(KemItem[Encapsulation]):
    operation = Operation.ENCAPS
    public_key: bytes
    randomness: bytes | None = None

    def check(self) -> None:
        kem = self.algorithm
        check_length(self.public_key, "public_key", kem.name, kem.public_key_size)


@dataclass(slots=True, repr=False)
class Decaps(KemItem[bytes]):
    """Gives the shared secret. A seed may stand in for the private key."""

    operation = Operation.DECAPS
    private_key: bytes
    ciphertext: bytes
    seed: bytes = b""
    """Of a full `private_key`, where it is known, for engines that take only seeds."""

    def check(self) -> None:
        kem = self.algorithm
        check_length(self.private_key, "private_key", kem.name, kem.private_key_size, kem.seed_size)
        check_length(self.ciphertext, "ciphertext", kem.name, kem.ciphertext_size)


@dataclass(slots=True, repr=False)
class ModExp(Item[bytes]):
    """Gives base ** exponent % modulus, big-endian, in as many bytes as the modulus has."""

    operation = Operation.MODEXP
    base: int
    exponent: int
    modulus: int
    factors: Sequence[int] = ()
    """An RSA modulus's two primes, for the Chinese remainder theorem."""
    public_exponent: int | None = None
    """Goes with `factors`: the result is checked with it before it is given out."""

    def check(self) -> None:
        check_integer(self.base, "base")
        check_integer(self.exponent, "exponent")
        check_modulus(self.modulus)
        if self.factors or self.public_exponent is not None:
            self._check_crt()

    def _check_crt(self) -> None:
        check_factor_count(len(self.factors), "factors")
        if self.public_exponent is None:
            raise InvalidArgumentError(
                "factors needs public_exponent, with which the result is checked", "public_exponent"
            )
        check_integer(self.public_exponent, "public_exponent")
        for factor in self.factors:
            check_integer(factor, "factors")
        p, q = self.factors
        if p * q != self.modulus:
            raise InvalidArgumentError("the product of factors is not the modulus", "factors")
        if self.modulus % 2 == 0 or p == q or 1 in (p, q):
            raise InvalidArgumentError("factors must be two different odd primes", "factors")


@dataclass(slots=True, repr=False)
class FieldMultiply(Item[bytes]):
    """Gives a * b % modulus, big-endian, in as many bytes as `bits` needs."""

    operation = Operation.FIELD_MULTIPLY
    a: int
    b: int
    modulus: int
    binary: bool = False
    """Whether all three are polynomials over GF(2), with bit i the coefficient of x^i."""

    @property
    def bits(self) -> int:
        """Of a residue."""
        return self.modulus.bit_length() - self.binary

    def check(self) -> None:
        check_integer(self.a, "a")
        check_integer(self.b, "b")
        if not self.binary:
            check_modulus(self.modulus)
            return
        check_integer(self.modulus, "polynomial")
        if self.modulus < 2:
            raise InvalidArgumentError(
                "polynomial must have degree 1 or more, and include its leading term", "polynomial"
            )


@dataclass(slots=True, repr=False)
class PointMultiply(Item[Point]):
    operation = Operation.POINT_MULTIPLY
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


@dataclass(slots=True, repr=False)
class PolyMultiply(Item[list[int]]):
    """Gives a * b in 0..q-1. Coefficients are any 32-bit signed integers, constant term first."""

    operation = Operation.POLY_MULTIPLY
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
