"""Work for products of polynomials, judged by Python's integers."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Self

from pydantic import BeforeValidator, Field

from ringmill_accel.engine import EngineInfo
from ringmill_accel.operations import Operation, PolyMultiply
from ringmill_accel.rings import MAX_COEFFICIENTS, MAX_MODULUS, Shape, find_shape, ring_product
from ringmill_accel.workloads.work import Case, Work

_SURVEYED_RINGS = (
    (Shape.CYCLIC, 11, 3),
    (Shape.CYCLIC, 167, 128),
    (Shape.NEGACYCLIC, 8, 16),
    (Shape.NEGACYCLIC, 256, 3329),
    (Shape.NEGACYCLIC, 512, 12289),
    (Shape.NTRU_PRIME, 761, 4591),
)


def _as_shape(name: object) -> Shape:
    return name if isinstance(name, Shape) else find_shape(str(name))


class PolyWork(Work):
    has_batch_form = False
    usual = {"ring": "negacyclic", "n": 512, "q": 12289}

    operation: Operation = Operation.POLY_MULTIPLY
    ring: Annotated[
        Shape,
        BeforeValidator(_as_shape),
        Field(description="multiply in the cyclic, negacyclic or ntru-prime ring"),
    ]
    n: Annotated[
        int,
        Field(ge=2, le=MAX_COEFFICIENTS, description="give each polynomial this many coefficients"),
    ]
    q: Annotated[
        int, Field(ge=2, le=MAX_MODULUS, description="reduce the coefficients modulo this number")
    ]
    b_bound: Annotated[
        int | None,
        Field(
            ge=1,
            le=MAX_MODULUS,
            description="limit the second polynomial's coefficients to this magnitude",
        ),
    ] = None

    @property
    def subject(self) -> str:
        return f"{self.ring.label} {self.n}/{self.q}"

    def draw_cases(self, source: Random) -> Iterator[Case]:
        residues = range(self.q)
        small = range(-self.b_bound, self.b_bound + 1) if self.b_bound else residues
        while True:
            a, b = source.choices(residues, k=self.n), source.choices(small, k=self.n)
            item = PolyMultiply(self.ring, self.q, a, b, self.b_bound)
            yield Case(item, ring_product(self.ring, self.q, a, b))

    @classmethod
    def survey(cls, engine: EngineInfo) -> Iterator[Self]:
        for shape, n, q in _SURVEYED_RINGS:
            for bound in (1, None):
                yield cls(ring=shape, n=n, q=q, b_bound=bound)
