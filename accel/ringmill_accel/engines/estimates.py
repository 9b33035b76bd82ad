"""What a request would cost on a core, told before it runs. It is never reported as a cost.

Nothing here knows a design. A few products are run on the core when it is opened; a request is then
so many products, each priced between the nearest sizes that were run.
"""

import bisect
import itertools
import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from ringmill_accel.algorithms import Algorithm
from ringmill_accel.engine import Engine
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.errors import EngineFaultError
from ringmill_accel.operations import (
    Decaps,
    Encaps,
    FieldMultiply,
    Item,
    KemItem,
    KeyGen,
    ModExp,
    PointMultiply,
    PolyMultiply,
)
from ringmill_accel.rings import Shape

_PUBLIC_EXPONENT_BITS = 32
_SMALL_BOUND = 5
_DIGIT_BITS = 3
_NTT_PRIME = 12289


class Estimate(NamedTuple):
    cycles: float
    seconds: float
    """Of simulation, on this machine."""


class _PriceList:
    """The cost of one product by its size, as a power law through each pair of measurements."""

    def __init__(
        self, engine: Engine, probes: Iterable[tuple[int, Item[Any]]], step: str = ""
    ) -> None:
        self._prices: dict[int, Estimate] = {}
        for size, item in probes:
            try:
                cost = None if size in self._prices else engine.run([item]).hardware
            except EngineFaultError:
                break  # Such a core is for the self-test to judge.
            if cost:
                cycles = next(
                    (s.cycles / s.count for s in cost.steps if s.name == step), cost.cycles
                )
                seconds = (cost.simulator_us - cost.setup_us) / 1e6
                self._prices[size] = Estimate(cycles, seconds * cycles / cost.cycles)
        self._sizes = sorted(self._prices)
        self.price = cache(self._interpolate)

    def _interpolate(self, size: int) -> Estimate:
        if len(self._sizes) < 2 or size <= self._sizes[0]:
            return next(iter(self._prices.values()), Estimate(0, 0))
        above = min(bisect.bisect_left(self._sizes, size), len(self._sizes) - 1)
        low, high = self._sizes[above - 1 : above + 1]
        share = math.log(size / low) / math.log(high / low)
        pairs = zip(self._prices[low], self._prices[high], strict=True)
        return Estimate(*(start * (end / start) ** share for start, end in pairs))


class Estimator:
    def __init__(self, engine: Engine, is_ring_core: bool) -> None:
        widths = (2**power for power in range(6, 13))
        integers = ((bits, FieldMultiply(1, 1, 2**bits - 1)) for bits in widths)
        self._integer: Callable[[int], Estimate] = _PriceList(engine, integers, "mont_mul").price
        rings = itertools.product((2, 32, 256, 512), Shape, (2, _NTT_PRIME))
        polynomials = ((n, PolyMultiply(shape, q, [1] * n, [1] * n, 1)) for n, shape, q in rings)
        self._polynomial: Callable[[int], Estimate] = _PriceList(engine, polynomials).price
        self._splits_digits = is_ring_core
        # A core that does more of a KEM than its products is priced by its smallest set.
        self._whole = {
            item.operation: (_kem_work(item), _PriceList(engine, [(0, item)]).price(0))
            for kem in engine.info.algorithms[: 0 if is_ring_core else 1]
            for item in _an_exchange(kem)
        }

    def __call__(self, items: Iterable[Item[Any]]) -> Estimate:
        work = [part for item in items for part in self._products(item)]
        return Estimate(
            sum(count * price.cycles for count, price in work),
            sum(count * price.seconds for count, price in work),
        )

    def _products(self, item: Item[Any]) -> list[tuple[float, Estimate]]:
        match item:
            case FieldMultiply():
                return [(2, self._integer(item.bits))]
            case ModExp(factors=(p, q), public_exponent=int(e)):
                short = _power_products(e)
                halves = [
                    (short + _power_products(f), self._integer(f.bit_length())) for f in (p, q)
                ]
                return [*halves, (short, self._integer(item.modulus.bit_length()))]
            case ModExp():
                return [(_power_products(item.exponent), self._integer(item.modulus.bit_length()))]
            case PointMultiply():
                field = item.curve.field
                return [((13 if field.binary else 21) * field.bits, self._integer(field.bits))]
            case PolyMultiply():
                bound = item.centred_bound
                split = self._splits_digits and bound > _SMALL_BOUND
                passes = math.ceil(bound.bit_length() / _DIGIT_BITS) if split else 1
                return [(passes, self._polynomial(len(item.a)))]
            case KemItem() if item.operation in self._whole:
                work, price = self._whole[item.operation]
                return [(_kem_work(item) / work, price)]
            case KemItem():
                return [(_kem_products(item), self._polynomial(item.algorithm.ring.n))]
        return []


def _an_exchange(kem: Algorithm) -> list[KemItem[Any]]:
    keys = SoftwareEngine().run([KeyGen(kem)]).only()
    ciphertext = bytes(kem.ciphertext_size)
    return [KeyGen(kem), Encaps(kem, keys.public_key), Decaps(kem, keys.private_key, ciphertext)]


def _kem_work(item: KemItem[Any]) -> int:
    return _kem_products(item) * item.algorithm.ring.n**2


def _power_products(exponent: int) -> float:
    """It depends on no more of a secret exponent than the cycles do."""
    if exponent.bit_length() <= _PUBLIC_EXPONENT_BITS:
        return exponent.bit_length() + exponent.bit_count() + 1
    return 1.25 * 64 * math.ceil(exponent.bit_length() / 64) + 12


def _kem_products(item: KemItem[Any]) -> int:
    """Passes through a multiplier that takes a small operand."""
    kem, rank = item.algorithm, item.algorithm.rank
    keygen, encaps, decaps = {
        Shape.NEGACYCLIC: (rank * rank, rank * (rank + 1), rank * (rank + 2)),
        Shape.CYCLIC: (15, 1, 6),
        Shape.NTRU_PRIME: (1, 2, 3),
    }[kem.ring.shape]
    if isinstance(item, Decaps):
        return decaps + (keygen if len(item.private_key) <= 64 else 0)  # a seed is expanded
    return encaps if isinstance(item, Encaps) else keygen
