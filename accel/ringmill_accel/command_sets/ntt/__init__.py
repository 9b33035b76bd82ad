"""Number-theoretic transforms and pointwise products. docs/engines/ntt.md has the commands."""

from typing import Any

from ringmill_accel import _native
from ringmill_accel.command_sets.base import KEM_OPERATIONS, CommandSet
from ringmill_accel.command_sets.pricing import (
    Charges,
    Pricing,
    polynomial_prices,
    whole_kem_pricing,
)
from ringmill_accel.engine import Engine
from ringmill_accel.operations import Item, KemItem, Operation, PolyMultiply


class Commands(CommandSet):
    description_words = 4
    quick_work = {"operation": Operation.POLY_MULTIPLY}

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        self.algorithms = self.kems_that_fit()
        self.operations = (*(KEM_OPERATIONS if self.algorithms else ()), Operation.POLY_MULTIPLY)

    def check(self, item: Item[Any]) -> None:
        if isinstance(item, PolyMultiply):
            _native.require_ntt_fits(self.description, item.ring.fields)

    def measure_prices(self, engine: Engine) -> Pricing:
        product, whole_kem = polynomial_prices(engine).price, whole_kem_pricing(engine)

        def charges(item: KemItem[Any] | PolyMultiply) -> Charges:
            return whole_kem(item) if isinstance(item, KemItem) else [(1, product(len(item.a)))]

        return charges
