"""Products of a polynomial and a small one. docs/engines/ring-commands.md has the commands."""

from typing import Any

from ringmill_accel import _native
from ringmill_accel.command_sets.base import KEM_OPERATIONS, CommandSet, ring_work
from ringmill_accel.command_sets.pricing import Charges, Pricing, polynomial_prices
from ringmill_accel.command_sets.ring.programs import Description
from ringmill_accel.engine import Engine
from ringmill_accel.operations import Item, KemItem, Operation, PolyMultiply
from ringmill_accel.rings import Ring, Shape


class Commands(CommandSet):
    description_words = 8
    quick_work = {"operation": Operation.ENCAPS}
    operations = (*KEM_OPERATIONS, Operation.POLY_MULTIPLY)

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        self.algorithms = self.kems_that_fit()
        core = self._core = Description(*self.description[:8])
        self._only_ring = None
        if core.has_one_ring():
            self._only_ring = Ring(Shape(core.built_shapes()[0]), core.lanes, core.max_modulus)
            kem = {"algorithm": self.algorithms[0].name} if self.algorithms else {}
            self.fitting_work = {**ring_work(self._only_ring), **kem}
            self.quick_work = {"operation": Operation.POLY_MULTIPLY}

    def check(self, item: Item[Any]) -> None:
        if isinstance(item, PolyMultiply):
            _native.require_ring_fits(self.description, item.ring.fields, item.centred_bound)

    def measure_prices(self, engine: Engine) -> Pricing:
        product = polynomial_prices(engine, self._only_ring).price

        def charges(item: KemItem[Any] | PolyMultiply) -> Charges:
            if isinstance(item, KemItem):
                return [(item.products, product(item.algorithm.ring.n))]
            passes = _count_digits(item.centred_bound, self._core.digit_bound(item.shape.value))
            return [(passes, product(len(item.a)))]

        return charges


def _count_digits(bound: int, limit: int) -> int:
    """The driver splits an operand into signed digits up to `limit`, and makes a pass for each."""
    width, digits = max(1, limit).bit_length(), 1
    while bound > max(1, limit):
        bound = (bound + 2 ** (width - 1)) >> width
        digits += 1
    return digits
