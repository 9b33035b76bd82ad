"""Montgomery products, sums and selection. docs/engines/montgomery-commands.md has the commands."""

from typing import Any

from ringmill_accel import _native
from ringmill_accel.command_sets.base import CommandSet
from ringmill_accel.command_sets.montgomery.programs import BINARY, CAN_OVERLAP, CYCLIC, PRIME
from ringmill_accel.command_sets.numbers import NumberLimits, product_pricing
from ringmill_accel.command_sets.pricing import Charges, PriceList, Pricing, polynomial_prices
from ringmill_accel.engine import Engine
from ringmill_accel.operations import FieldMultiply, Item, Operation, PolyMultiply

_OVERLAPPED = 0.7
"""What a curve's products cost on a core that overlaps them, against one at a time."""


class Commands(CommandSet):
    description_words = 4
    quick_work = {"operation": Operation.MODEXP, "exponent": "public"}
    fitting_work = {"ring": "cyclic", "n": 503, "q": 256}

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        max_bits, self._modes = self.description[0], self.description[3]
        self._limits = NumberLimits(
            engine_name,
            max_bits,
            max_exponent_bits=max_bits,
            prime_fields=bool(self._modes >> PRIME & 1),
            binary_fields=bool(self._modes >> BINARY & 1),
        )
        self.operations = (Operation.MODEXP, Operation.FIELD_MULTIPLY, Operation.POINT_MULTIPLY)
        if self._modes >> CYCLIC & 1:
            self.operations += (Operation.POLY_MULTIPLY,)
        if self._modes >> PRIME & 1:
            self.operations += (Operation.SIGN, Operation.ECDH)

    def check(self, item: Item[Any]) -> None:
        if isinstance(item, PolyMultiply):
            _native.require_cyclic_fits(self.description, item.ring.fields)
        self._limits.check(item)

    def measure_prices(self, engine: Engine) -> Pricing:
        widths = (2**power for power in range(6, 13))
        probes = ((bits, FieldMultiply(1, 1, 2**bits - 1)) for bits in widths)
        share = _OVERLAPPED if self._modes >> CAN_OVERLAP & 1 else 1
        numbers = product_pricing(PriceList(engine, probes, "mont_mul"), share)
        polynomial = polynomial_prices(engine).price

        def charges(item: Item[Any]) -> Charges:
            return (
                [(1, polynomial(len(item.a)))] if isinstance(item, PolyMultiply) else numbers(item)
            )

        return charges
