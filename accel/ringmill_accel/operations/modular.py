"""Powers and products modulo an integer, or modulo a polynomial over GF(2)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from ringmill_accel import _native
from ringmill_accel.checks import check_factor_count, check_integer, check_modulus
from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.integers import little_endian
from ringmill_accel.operations.item import (
    ITEM_SECONDS,
    Item,
    KnownAnswer,
    NativeCall,
    Results,
    read_rows,
)

# For each pair of 64-bit limbs in a modular product.
_LIBCRYPTO_LIMB_SECONDS = 1.5e-9
_DIVISION_LIMB_SECONDS = 6e-9
_BINARY_SLOWDOWN = 20  # GF(2^m) goes a bit at a time

# The self-test's modulus and operands.
_M, _A, _B = 2**127 - 1, 3**80, 5**27


@dataclass(slots=True, repr=False)
class ModExp(Item[bytes]):
    """Gives base ** exponent % modulus, big-endian, in as many bytes as the modulus has."""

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

    @classmethod
    def run_natively(cls, items: Sequence[Self], native: NativeCall) -> Results[bytes]:
        return read_rows(bytes, _native.modexp(native.run, [item._inputs() for item in items]))

    def _inputs(self) -> tuple[bytes, bytes, bytes, tuple[bytes, bytes, bytes] | None]:
        crt = None
        if self.public_exponent is not None:
            p, q, e = map(little_endian, (*self.factors, self.public_exponent))
            crt = p, q, e
        base = little_endian(self.base, self.modulus.bit_length())
        return little_endian(self.modulus), base, little_endian(self.exponent), crt

    def software_seconds(self) -> float:
        if self.modulus % 2:
            product = _LIBCRYPTO_LIMB_SECONDS * (_limbs(self.modulus) + 4) ** 2
        else:
            product = _division_seconds(self.modulus)
        bits = self.exponent.bit_length()
        if self.public_exponent is not None:  # It is used in each half, and in the check.
            bits = self.modulus.bit_length() + 3 * self.public_exponent.bit_length()
        products = 1.25 * bits + 80  # the table, and a last limb's padding
        reduced = (self.base, self.exponent) if self.factors else (self.base,)
        return ITEM_SECONDS + _division_seconds(*reduced, self.modulus) + products * product

    @classmethod
    def known_answers(cls) -> Iterator[KnownAnswer]:
        for exponent in (65537, _B):
            yield KnownAnswer(cls(_A, exponent, _M), pow(_A, exponent, _M).to_bytes(16))


@dataclass(slots=True, repr=False)
class FieldMultiply(Item[bytes]):
    """Gives a * b % modulus, big-endian, in as many bytes as `bits` needs."""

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

    @classmethod
    def run_natively(cls, items: Sequence[Self], native: NativeCall) -> Results[bytes]:
        inputs = [item._inputs() for item in items]
        return read_rows(bytes, _native.field_multiply(native.run, inputs))

    def _inputs(self) -> tuple[bytes, bytes, bytes, bool]:
        a, b = little_endian(self.a, self.bits), little_endian(self.b, self.bits)
        return little_endian(self.modulus), a, b, self.binary

    def software_seconds(self) -> float:
        slowdown = _BINARY_SLOWDOWN if self.binary else 1
        return ITEM_SECONDS + slowdown * _division_seconds(self.a, self.b, self.modulus)

    @classmethod
    def known_answers(cls) -> Iterator[KnownAnswer]:
        yield KnownAnswer(cls(_A, _B, _M), (_A * _B % _M).to_bytes(16))
        yield KnownAnswer(cls(0x57, 0x83, 0x11B, binary=True), b"\xc1")  # FIPS 197, section 4.2


def _division_seconds(*integers: int) -> float:
    """One product of such integers, and its reduction by long division."""
    limbs = max(map(_limbs, integers))
    return _DIVISION_LIMB_SECONDS * limbs * (limbs + 64)


def _limbs(integer: int) -> int:
    return integer.bit_length() // 64 + 1
