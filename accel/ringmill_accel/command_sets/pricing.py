"""What a request would cost on a core, told before it runs. It is never reported as a cost.

Nothing here knows a design. A few products are run on the core when it is opened; a request is then
so many products, each priced between the nearest sizes that were run.
"""

import bisect
import itertools
import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from ringmill_accel.cost import Estimate, HardwareCost
from ringmill_accel.engine import Engine, Outcome
from ringmill_accel.errors import EngineFaultError, RingmillError
from ringmill_accel.operations import (
    Decaps,
    Encaps,
    Item,
    KemItem,
    KeyGen,
    Operation,
    PolyMultiply,
    Result,
)
from ringmill_accel.operations.item import compute_natively
from ringmill_accel.rings import Ring, Shape

_NTT_PRIME = 12289


class Price(NamedTuple):
    cycles: float
    seconds: float
    """Of simulation, on this machine."""


_UNKNOWN = Price(0, 0)

Charges = list[tuple[float, Price]]
"""An item's work, as so many times each of some prices."""
Pricing = Callable[[Any], Charges]
"""Takes an item that the core accepts."""


def add_up(charges: Iterable[tuple[float, Price]]) -> Estimate:
    seconds = cycles = 0.0
    for count, price in charges:
        seconds += count * price.seconds
        cycles += count * price.cycles
    return Estimate(seconds, cycles)


class PriceList:
    """The cost of one product by its size, as a power law through each pair of measurements.

    A probe that the core refuses is passed over. With `step`, one such command is priced, and
    otherwise a probe is taken for `count` products.
    """

    def __init__(
        self,
        engine: Engine,
        probes: Iterable[tuple[int, Item[Any]]],
        step: str = "",
        count: int = 1,
    ) -> None:
        self._prices: dict[int, Price] = {}
        for size, item in probes:
            try:
                cost = None if size in self._prices else _cost_of(engine.run([item]))
            except EngineFaultError:
                break  # Such a core is for the self-test to judge.
            if cost:
                self._prices[size] = Price(*(part / count for part in _price_of(cost, step)))
        self._sizes = sorted(self._prices)
        self.price = cache(self._interpolate)

    def _interpolate(self, size: int) -> Price:
        if len(self._sizes) < 2 or size <= self._sizes[0]:
            return self._prices[self._sizes[0]] if self._sizes else _UNKNOWN
        above = min(bisect.bisect_left(self._sizes, size), len(self._sizes) - 1)
        low, high = self._sizes[above - 1 : above + 1]
        share = math.log(size / low) / math.log(high / low)
        pairs = zip(self._prices[low], self._prices[high], strict=True)
        return Price(*(start * (end / start) ** share for start, end in pairs))


def polynomial_prices(engine: Engine, only: Ring | None = None) -> PriceList:
    """Of a product with a ternary operand, by the ring's degree. A core may have `only` one."""
    usual = itertools.product((2, 32, 256, 512), Shape, (2, _NTT_PRIME))
    rings = [(only.n, only.shape, only.q)] if only else usual
    probes = ((n, PolyMultiply(shape, q, [1] * n, [1] * n, 1)) for n, shape, q in rings)
    return PriceList(engine, probes)


def _size_of_products(item: KemItem[Any]) -> float:
    return item.products * item.algorithm.ring.n**2


def whole_kem_pricing(
    engine: Engine, size_of: Callable[[KemItem[Any]], float] = _size_of_products
) -> Pricing:
    """For a core that does more of a KEM than its products: its smallest set is scaled up."""
    prices: dict[Operation, tuple[float, Price]] = {}

    def probe(item: KemItem[Result]) -> Result:
        outcome = engine.run([item])
        if not (cost := _cost_of(outcome)):  # The next probe needs a result all the same.
            return compute_natively(item)
        prices[item.operation] = size_of(item), _price_of(cost)
        return outcome.only()

    with suppress(RingmillError):  # Such a core is for the self-test to judge.
        for kem in engine.info.algorithms[:1]:
            keys = probe(KeyGen(kem))
            sent = probe(Encaps(kem, keys.public_key))
            probe(Decaps(kem, keys.private_key, sent.ciphertext))

    def charges(item: KemItem[Any]) -> Charges:
        size, price = prices.get(item.operation, (1, _UNKNOWN))
        return [(size_of(item) / size, price)]

    return charges


def _cost_of(outcome: Outcome[Any]) -> HardwareCost | None:
    """None if the core refused the item, or took no part in it."""
    cost, is_refused = outcome.hardware, isinstance(outcome.results[0], RingmillError)
    return cost if cost and cost.cycles and not is_refused else None


def _price_of(cost: HardwareCost, step: str = "") -> Price:
    cycles = next((s.cycles / s.count for s in cost.steps if s.name == step), cost.cycles)
    seconds = (cost.simulator_us - cost.setup_us) / 1e6
    return Price(cycles, seconds * cycles / cost.cycles)
