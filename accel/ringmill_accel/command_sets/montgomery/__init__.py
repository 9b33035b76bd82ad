"""Montgomery products, sums and selection. docs/montgomery-commands.md specifies the commands."""

import math
from functools import partial
from typing import Any

from ringmill_accel import _native
from ringmill_accel.command_sets.base import CommandSet
from ringmill_accel.command_sets.montgomery.programs import CAN_OVERLAP, CYCLIC, PRIME
from ringmill_accel.command_sets.pricing import Charges, PriceList, Pricing, polynomial_prices
from ringmill_accel.engine import Engine
from ringmill_accel.errors import UnsupportedError
from ringmill_accel.operations import (
    Ecdh,
    FieldMultiply,
    Item,
    ModExp,
    Operation,
    PointMultiply,
    PolyMultiply,
    Sign,
)
from ringmill_accel.private_keys import PUBLIC_EXPONENT, KeyType

_OVERLAPPED = 0.7
"""What a curve's products cost on a core that overlaps them, against one at a time."""
_PUBLIC_EXPONENT_BITS = 32


class Commands(CommandSet):
    description_words = 4
    quick_work = {"operation": Operation.MODEXP, "exponent": "public"}
    fitting_work = {"ring": "cyclic", "n": 503, "q": 256}

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        super().__init__(engine_name, design)
        self._max_bits, self._modes = self.description[0], self.description[3]
        self.operations = (Operation.MODEXP, Operation.FIELD_MULTIPLY, Operation.POINT_MULTIPLY)
        if self._modes >> CYCLIC & 1:
            self.operations += (Operation.POLY_MULTIPLY,)
        if self._modes >> PRIME & 1:
            self.operations += (Operation.SIGN, Operation.ECDH)

    def check(self, item: Item[Any]) -> None:
        match item:
            case ModExp(factors=(p, q)):  # The host does what needs the whole modulus.
                self._check_modulus(max(p, q), "factors")
            case ModExp():
                self._check_modulus(item.modulus, "modulus")
                self._check_lengths(base=item.base, exponent=item.exponent)
            case FieldMultiply():
                self._check_modulus(
                    item.modulus, "polynomial" if item.binary else "modulus", item.binary
                )
                self._check_lengths(a=item.a, b=item.b)
            case PointMultiply():
                self._check_modulus(item.curve.field.modulus, "curve", item.curve.field.binary)
                self._check_lengths(scalar=item.scalar)
            case PolyMultiply():
                _native.require_cyclic_fits(self.description, item.ring.fields)
            case Sign(key) | Ecdh(key):
                bits = key.type.bits if key.type.pyca_curve else key.type.bits // 2
                if bits > self._max_bits:
                    raise UnsupportedError(
                        f"{key.type.name} needs numbers of {bits} bits; the limit on engine "
                        f"{self._engine_name} is {self._max_bits}",
                        "key",
                    )

    def _check_modulus(self, modulus: int, field: str, binary: bool = False) -> None:
        if not self._modes >> binary & 1:
            kind = "binary" if binary else "prime"
            raise UnsupportedError(f"engine {self._engine_name} has no {kind} fields", field)
        self._check_lengths(**{field: modulus >> binary})
        if modulus % 2 == 0:
            rule = "have the constant term 1" if binary else "be odd"
            raise UnsupportedError(f"{field} must {rule} on engine {self._engine_name}", field)

    def _check_lengths(self, **integers: int) -> None:
        for field, value in integers.items():
            if value.bit_length() > self._max_bits:
                raise UnsupportedError(
                    f"{field} has {value.bit_length()} bits; the limit on engine "
                    f"{self._engine_name} is {self._max_bits}",
                    field,
                )

    def measure_prices(self, engine: Engine) -> Pricing:
        widths = (2**power for power in range(6, 13))
        probes = ((bits, FieldMultiply(1, 1, 2**bits - 1)) for bits in widths)
        prices = PriceList(engine, probes, "mont_mul"), polynomial_prices(engine)
        return partial(_charges, *prices, _OVERLAPPED if self._modes >> CAN_OVERLAP & 1 else 1)


def _charges(integers: PriceList, polynomials: PriceList, share: float, item: Item[Any]) -> Charges:
    product = integers.price
    match item:
        case FieldMultiply():
            return [(2, product(item.bits))]
        case ModExp(factors=(p, q), public_exponent=int(e)):
            short = _power_products(e)
            halves = [(short + _power_products(f), product(f.bit_length())) for f in (p, q)]
            return [*halves, (short, product(item.modulus.bit_length()))]
        case ModExp():
            return [(_power_products(item.exponent), product(item.modulus.bit_length()))]
        case PointMultiply():
            field = item.curve.field
            return [(share * (13 if field.binary else 20) * field.bits, product(field.bits))]
        case PolyMultiply():
            return [(1, polynomials.price(len(item.a)))]
        case Sign(key) | Ecdh(key):
            return _charges(integers, polynomials, share, _arithmetic_like(key.type))
    return []


def _arithmetic_like(key_type: KeyType) -> Item[Any]:
    """An item that costs what a use of such a key does."""
    if key_type.pyca_curve:
        return PointMultiply(key_type.curve, 1)
    factor = 2 ** (key_type.bits // 2) - 1
    return ModExp(1, 1, factor**2, (factor, factor), PUBLIC_EXPONENT)


def _power_products(exponent: int) -> float:
    """It depends on no more of a secret exponent than the cycles do."""
    if exponent.bit_length() <= _PUBLIC_EXPONENT_BITS:
        return exponent.bit_length() + exponent.bit_count() + 1
    return 1.25 * 64 * math.ceil(exponent.bit_length() / 64) + 12
