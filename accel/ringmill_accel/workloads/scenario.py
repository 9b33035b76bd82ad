"""A scenario: kinds of request, and how often each comes."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ringmill_accel.algorithms import find_algorithm
from ringmill_accel.checks import MAX_INTEGER_BITS
from ringmill_accel.curves import find_curve
from ringmill_accel.fields import find_field
from ringmill_accel.operations import Operation
from ringmill_accel.rings import MAX_COEFFICIENTS, MAX_MODULUS, Shape, find_shape

MAX_BATCH = 1024
# The search for longer primes would take minutes.
_MAX_CRT_BITS = 8192


def _spelt_as_in(find: Callable[[str], Any]) -> AfterValidator:
    return AfterValidator(lambda name: find(name).name)


def _as_shape(name: object) -> Shape:
    return name if isinstance(name, Shape) else find_shape(str(name))


def _lower_case(word: object) -> object:
    return word.lower() if isinstance(word, str) else word


class Work(BaseModel):
    """One kind of request."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    operation: Operation
    engine: str = ""
    """Empty leaves the choice to the server."""
    optional: bool = False
    """Whether to leave it out where its engine is missing, rather than fail."""
    weight: Annotated[float, Field(gt=0, le=1e9)] = 1
    batch: Annotated[int, Field(ge=1, le=MAX_BATCH)] = 1
    """Items in a request."""
    cases: Annotated[int, Field(ge=1, le=1024)] = 16
    """Different inputs, which are used in turn."""

    @property
    def has_batch_form(self) -> bool:
        return self.operation not in (Operation.POINT_MULTIPLY, Operation.POLY_MULTIPLY)

    @property
    def subject(self) -> str:
        raise NotImplementedError

    @property
    def label(self) -> str:
        return f"{self.operation} {self.subject}" + (f" ×{self.batch}" if self.batch > 1 else "")

    @model_validator(mode="after")
    def _check_batch(self) -> Self:
        if self.batch > 1 and not self.has_batch_form:
            raise ValueError(f"{self.operation} has no batch form, so leave out batch")
        return self


class KemWork(Work):
    algorithm: Annotated[str, _spelt_as_in(find_algorithm)]

    @property
    def subject(self) -> str:
        return self.algorithm


class DecapsWork(KemWork):
    from_seed: bool = False
    """Whether the private key is given in its short form."""

    @model_validator(mode="after")
    def _check_seed(self) -> Self:
        if self.from_seed and not find_algorithm(self.algorithm).seed_size:
            raise ValueError(f"a private key of {self.algorithm} has no seed form")
        return self


class ModExpWork(Work):
    bits: Annotated[int, Field(ge=64, le=MAX_INTEGER_BITS)]
    exponent: Annotated[Literal["public", "secret", "crt"], BeforeValidator(_lower_case)] = "secret"
    """65537; one as long as the modulus; or an RSA key's, with its factors."""

    @property
    def subject(self) -> str:
        return f"{self.bits} {self.exponent}"

    @model_validator(mode="after")
    def _check_crt(self) -> Self:
        if self.exponent == "crt" and self.bits > _MAX_CRT_BITS:
            raise ValueError(f"with crt, the limit on bits is {_MAX_CRT_BITS}")
        return self


class FieldWork(Work):
    field: Annotated[str, _spelt_as_in(find_field)]

    @property
    def subject(self) -> str:
        return self.field


class PointWork(Work):
    curve: Annotated[str, _spelt_as_in(find_curve)]
    generator: bool = False
    """Whether the point is the generator, as in key generation, or any, as in ECDH."""

    @property
    def subject(self) -> str:
        return self.curve + (" generator" if self.generator else "")


class PolyWork(Work):
    ring: Annotated[Shape, BeforeValidator(_as_shape)]
    n: Annotated[int, Field(ge=2, le=MAX_COEFFICIENTS)]
    q: Annotated[int, Field(ge=2, le=MAX_MODULUS)]
    b_bound: Annotated[int, Field(ge=1, le=MAX_MODULUS)] | None = None

    @property
    def subject(self) -> str:
        return f"{self.ring.label} {self.n}/{self.q}"


WORK_KINDS: dict[Operation, type[Work]] = {
    Operation.KEYGEN: KemWork,
    Operation.ENCAPS: KemWork,
    Operation.DECAPS: DecapsWork,
    Operation.MODEXP: ModExpWork,
    Operation.FIELD_MULTIPLY: FieldWork,
    Operation.POINT_MULTIPLY: PointWork,
    Operation.POLY_MULTIPLY: PolyWork,
}


@dataclass(frozen=True)
class Scenario:
    name: str
    work: tuple[Work, ...]


def draw_work(work: Sequence[Work], seed: int | str) -> Iterator[int]:
    """Endless places in `work`, drawn by weight.

    Each engine comes once first, and then each other kind, so that a short run misses none.
    """
    engines = [each.engine for each in work]
    places = range(len(work))
    yield from sorted(places, key=lambda place: engines[:place].count(engines[place]))
    source = random.Random(seed)
    totals = list(accumulate(each.weight for each in work))
    while True:
        yield from source.choices(places, cum_weights=totals, k=64)
