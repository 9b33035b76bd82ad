"""What a core for big numbers takes, and what a request costs in its products."""

import math
from dataclasses import dataclass
from typing import Any

from ringmill_accel.command_sets.pricing import Charges, Price, PriceList, Pricing
from ringmill_accel.engine import Engine
from ringmill_accel.errors import UnsupportedError
from ringmill_accel.operations import Ecdh, FieldMultiply, Item, ModExp, PointMultiply, Sign
from ringmill_accel.private_keys import PUBLIC_EXPONENT, KeyType

_PUBLIC_EXPONENT_BITS = 32


@dataclass(frozen=True)
class NumberLimits:
    engine_name: str
    max_bits: int
    max_exponent_bits: int
    min_bits: int = 0
    prime_fields: bool = True
    binary_fields: bool = False
    even_moduli: bool = False

    def check(self, item: Item[Any]) -> None:
        match item:
            case ModExp(factors=(p, q)):  # The host does what needs the whole modulus.
                for factor in (max(p, q), min(p, q)):
                    self._check_modulus(factor, "factors")
                self._check_lengths(self.max_exponent_bits, factors=max(p, q))
            case ModExp():
                self._check_modulus(item.modulus, "modulus", may_be_even=self.even_moduli)
                self._check_lengths(self.max_bits, base=item.base)
                self._check_lengths(self.max_exponent_bits, exponent=item.exponent)
            case FieldMultiply():
                field = "polynomial" if item.binary else "modulus"
                self._check_modulus(item.modulus, field, item.binary)
                self._check_lengths(self.max_bits, a=item.a, b=item.b)
            case PointMultiply():
                self._check_modulus(item.curve.field.modulus, "curve", item.curve.field.binary)
                self._check_lengths(self.max_bits, scalar=item.scalar)
            case Sign(key) | Ecdh(key):
                self._check_key(key.type)

    def _check_key(self, key_type: KeyType) -> None:
        bits = key_type.bits if key_type.pyca_curve else key_type.bits // 2
        most = self.max_bits if key_type.pyca_curve else min(self.max_bits, self.max_exponent_bits)
        if not self.min_bits <= bits <= most:
            raise UnsupportedError(
                f"{key_type.name} needs numbers of {bits} bits; the limit on engine "
                f"{self.engine_name} is {most if bits > most else f'at least {self.min_bits}'}",
                "key",
            )

    def _check_modulus(
        self, modulus: int, field: str, binary: bool = False, may_be_even: bool = False
    ) -> None:
        if not (self.binary_fields if binary else self.prime_fields):
            kind = "binary" if binary else "prime"
            raise UnsupportedError(f"engine {self.engine_name} has no {kind} fields", field)
        self._check_lengths(self.max_bits, **{field: modulus >> binary})
        if modulus.bit_length() < self.min_bits:
            raise UnsupportedError(
                f"{field} has {modulus.bit_length()} bits; engine {self.engine_name} needs at "
                f"least {self.min_bits}",
                field,
            )
        if modulus % 2 == 0 and not may_be_even:
            rule = "have the constant term 1" if binary else "be odd"
            raise UnsupportedError(f"{field} must {rule} on engine {self.engine_name}", field)

    def _check_lengths(self, limit: int, /, **integers: int) -> None:
        for field, value in integers.items():
            if value.bit_length() > limit:
                raise UnsupportedError(
                    f"{field} has {value.bit_length()} bits; the limit on engine "
                    f"{self.engine_name} is {limit}",
                    field,
                )


def product_pricing(products: PriceList, curve_share: float = 1) -> Pricing:
    """From the price of one product by its bits. A core that overlaps them pays only a share."""

    def power(bits: int, exponent: int) -> Charges:
        return [(power_products(exponent), products.price(bits))]

    def charges(item: Item[Any]) -> Charges:
        match item := arithmetic_of(item):
            case FieldMultiply():
                return [(2, products.price(item.bits))]
            case PointMultiply():
                field = item.curve.field
                count = (13 if field.binary else 20) * field.bits
                return [(curve_share * count, products.price(field.bits))]
        return [charge for each in powers_of(item) for charge in power(*each)]

    return charges


def whole_power_pricing(engine: Engine, limits: NumberLimits) -> Pricing:
    """From a short exponent and a longer one, since some cores take as long over any."""
    sizes = sorted({max(limits.min_bits, 64), limits.max_bits})
    exponents = [min(each, 2**limits.max_exponent_bits - 1) for each in (PUBLIC_EXPONENT, 2**63)]
    few, many = map(power_products, exponents)
    short, long = (
        PriceList(engine, ((bits, ModExp(2, exponent, 2**bits - 1)) for bits in sizes))
        for exponent in exponents
    )

    def power(bits: int, exponent: int) -> tuple[float, Price]:
        least, most = short.price(bits), long.price(bits)
        share = max(0, power_products(exponent) - few) / max(1, many - few)
        return (least.cycles + share * max(0, most.cycles - least.cycles)) / max(
            1, most.cycles
        ), most

    return lambda item: [power(*each) for each in powers_of(arithmetic_of(item))]


def arithmetic_of(item: Item[Any]) -> Item[Any]:
    """For a use of a key, an item that costs as much. Any other is its own."""
    if not isinstance(item, Sign | Ecdh):
        return item
    if item.key.type.pyca_curve:
        return PointMultiply(item.key.type.curve, 1)
    factor = 2 ** (item.key.type.bits // 2) - 1
    return ModExp(1, 1, factor**2, (factor, factor), PUBLIC_EXPONENT)


def powers_of(item: Item[Any]) -> list[tuple[int, int]]:
    """The modulus's length and the exponent, of each power that the item takes."""
    match item:
        case ModExp(factors=(p, q), public_exponent=int(e)):
            halves = [(f.bit_length(), exponent) for f in (p, q) for exponent in (e, f)]
            return [*halves, (item.modulus.bit_length(), e)]
        case ModExp():
            return [(item.modulus.bit_length(), item.exponent)]
    return []


def power_products(exponent: int) -> float:
    """It depends on no more of a secret exponent than the cycles do."""
    if exponent.bit_length() <= _PUBLIC_EXPONENT_BITS:
        return exponent.bit_length() + exponent.bit_count() + 1
    return 1.25 * 64 * math.ceil(exponent.bit_length() / 64) + 12
