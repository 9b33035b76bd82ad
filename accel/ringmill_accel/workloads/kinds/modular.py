"""Work for modular powers and products, judged by Python's integers."""

import math
from collections.abc import Iterator
from random import Random
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ringmill_accel.checks import MAX_INTEGER_BITS
from ringmill_accel.engine import EngineInfo
from ringmill_accel.fields import FIELDS, find_field
from ringmill_accel.operations import FieldMultiply, ModExp, Operation
from ringmill_accel.private_keys import PUBLIC_EXPONENT
from ringmill_accel.workloads.work import Case, Work, in_software, spelt_as_in

# The search for longer primes would take minutes.
_MAX_CRT_BITS = 8192
_SMALL_ODD_NUMBERS = math.prod(range(3, 1000, 2))


def _lower_case(word: object) -> object:
    return word.lower() if isinstance(word, str) else word


class ModExpWork(Work):
    usual = {"bits": 1024}

    operation: Operation = Operation.MODEXP
    bits: Annotated[
        int, Field(ge=64, le=MAX_INTEGER_BITS, description="use a modulus of this many bits")
    ]
    exponent: Annotated[
        Literal["public", "secret", "crt"],
        BeforeValidator(_lower_case),
        Field(
            description="the exponent is public (65537), secret (as long as the modulus) "
            "or crt (an RSA private key with its factors)"
        ),
    ] = "secret"
    """65537; one as long as the modulus; or an RSA key's, with its factors."""

    @property
    def subject(self) -> str:
        return f"{self.bits} {self.exponent}"

    def draw_cases(self, source: Random) -> Iterator[Case]:
        size = (self.bits + 7) // 8
        if self.exponent == "crt":
            p, q = rsa_prime(self.bits // 2, source), rsa_prime((self.bits + 1) // 2, source)
            private = pow(PUBLIC_EXPONENT, -1, math.lcm(p - 1, q - 1))
            while True:
                message = source.randrange(p * q)
                sealed = pow(message, PUBLIC_EXPONENT, p * q)
                item = ModExp(sealed, private, p * q, (p, q), PUBLIC_EXPONENT)
                yield Case(item, message.to_bytes(size))
        while True:
            modulus = _odd_number(self.bits, source)
            base = source.randrange(modulus)
            exponent = (
                PUBLIC_EXPONENT if self.exponent == "public" else _odd_number(self.bits, source)
            )
            yield Case(ModExp(base, exponent, modulus), pow(base, exponent, modulus).to_bytes(size))

    @classmethod
    def survey(cls, engine: EngineInfo) -> Iterator[Self]:
        for bits in (64, 127, 256, 521, 1024, 2048, 4096):
            yield cls(bits=bits, exponent="public")
        for bits in (64, 127, 256, 1024):
            yield cls(bits=bits, exponent="secret")
        yield cls(bits=256, exponent="crt")

    @model_validator(mode="after")
    def _check_crt(self) -> Self:
        if self.exponent == "crt" and self.bits > _MAX_CRT_BITS:
            raise ValueError(f"with crt, the limit on bits is {_MAX_CRT_BITS}")
        return self


class FieldWork(Work):
    usual = {"field": "P-256"}

    operation: Operation = Operation.FIELD_MULTIPLY
    field: Annotated[
        str,
        spelt_as_in(find_field),
        Field(description="multiply in this named field, such as P-256"),
    ]

    @property
    def subject(self) -> str:
        return self.field

    def draw_cases(self, source: Random) -> Iterator[Case]:
        field = find_field(self.field)
        modulus = field.modulus
        elements = 2**field.bits if field.binary else modulus
        while True:
            a, b = source.randrange(elements), source.randrange(elements)
            product = _binary_product(a, b, modulus) if field.binary else a * b % modulus
            item = FieldMultiply(a, b, modulus, field.binary)
            yield Case(item, product.to_bytes((field.bits + 7) // 8))

    @classmethod
    def survey(cls, engine: EngineInfo) -> Iterator[Self]:
        return (cls(field=field.name) for field in FIELDS)


def _odd_number(bits: int, source: Random) -> int:
    """Its top two bits are set, so that a product of two has their lengths' sum."""
    return source.getrandbits(bits) | 3 << (bits - 2) | 1


def rsa_prime(bits: int, source: Random) -> int:
    """Fermat's test is enough for candidates that are random."""
    while True:
        p = _odd_number(bits, source)
        if math.gcd(p, _SMALL_ODD_NUMBERS) > 1 or p % PUBLIC_EXPONENT == 1:
            continue
        if all(int.from_bytes(in_software(ModExp(base, p - 1, p))) == 1 for base in (2, 3, 5)):
            return p


def _binary_product(a: int, b: int, polynomial: int) -> int:
    """In GF(2^m), by Horner's rule. `a` is already reduced."""
    product = 0
    for bit in f"{b:b}":
        product <<= 1
        product = min(product, product ^ polynomial) ^ (a if bit == "1" else 0)
    return product
