"""What a Python driver declares: its methods, and their limits."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from ringmill_accel.checks import MAX_INTEGER_BITS
from ringmill_accel.errors import EngineFaultError, RingmillError
from ringmill_accel.rings import Ring, find_shape
from ringmill_accel.toml import explain_value

KEM_METHODS = frozenset({"keygen", "encaps", "decaps"})
NUMBER_METHODS = frozenset({"modexp", "montgomery_multiply"})

_LEAST_MAX_BITS = 64
"""The shortest modulus that the lab tests with."""
_NEEDS = {
    "max_bits": NUMBER_METHODS,
    "algorithms": KEM_METHODS,
    "curves": {"point_multiply"},
    "ring": {"multiply_polynomials"},
}

_Bits = Annotated[int, Field(ge=0, le=2 * MAX_INTEGER_BITS, strict=True)]
_Names = Annotated[list[str], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]


class Declaration(BaseModel):
    """`ringmill_driver.Driver` describes the fields."""

    methods: frozenset[str]
    max_bits: Annotated[_Bits, Field(le=MAX_INTEGER_BITS)]
    min_bits: _Bits
    max_exponent_bits: _Bits
    even_moduli: bool
    radix_bits: _Bits
    algorithms: _Names
    curves: _Names
    ring: tuple[str, int, int] | None
    small_bound: _Bits

    @property
    def fixed_ring(self) -> Ring | None:
        return self.ring and Ring(find_shape(self.ring[0]), *self.ring[1:])

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.methods:
            raise ValueError("it has none of the methods that Ringmill calls, such as modexp")
        for limit, methods in _NEEDS.items():
            if (present := self.methods & methods) and not getattr(self, limit):
                raise ValueError(f"it has {min(present)}, so it must set {limit}")
            if getattr(self, limit) and not present:
                raise ValueError(f"it sets {limit}, but lacks {' or '.join(sorted(methods))}")
        if self.max_bits and self.max_bits < max(self.min_bits, _LEAST_MAX_BITS):
            raise ValueError(f"max_bits must be at least {_LEAST_MAX_BITS}, and at least min_bits")
        if ring := self.fixed_ring:
            ring.check()
        return self


def read_declaration(reply: Sequence[int], engine_name: str) -> Declaration:
    """From the words that the driver's process gives for `describe`."""
    text = b"".join(word.to_bytes(8, "little") for word in reply).rstrip(b"\0")
    try:
        return Declaration.model_validate_json(text)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise unusable(
            engine_name, " ".join([*map(str, error["loc"][:1]), explain_value(error)])
        ) from None
    except RingmillError as error:
        raise unusable(engine_name, f"in its ring, {error.message}") from None


def unusable(engine_name: str, problem: str) -> EngineFaultError:
    return EngineFaultError(f"cannot use the driver of {engine_name}: {problem}")
