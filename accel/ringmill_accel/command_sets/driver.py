"""The abilities of a core with a Python driver and no command set (docs/hardware/drivers.md)."""

import math
from collections.abc import Iterator
from typing import Any

from ringmill_accel import _native
from ringmill_accel.algorithms import ALGORITHMS, Algorithm, Family, find_algorithm
from ringmill_accel.command_sets.base import KEM_OPERATIONS, CommandSet, ring_work
from ringmill_accel.command_sets.declaration import NUMBER_METHODS, read_declaration, unusable
from ringmill_accel.command_sets.numbers import (
    NumberLimits,
    arithmetic_of,
    product_pricing,
    whole_power_pricing,
)
from ringmill_accel.command_sets.pricing import (
    Charges,
    PriceList,
    Pricing,
    polynomial_prices,
    whole_kem_pricing,
)
from ringmill_accel.curves import find_curve
from ringmill_accel.engine import Engine
from ringmill_accel.errors import InvalidArgumentError, UnsupportedError
from ringmill_accel.operations import (
    FieldMultiply,
    Item,
    KemItem,
    ModExp,
    Operation,
    PointMultiply,
    PolyMultiply,
)
from ringmill_accel.private_keys import KEY_TYPES
from ringmill_accel.rings import MAX_MODULUS, Ring

_PASSES = frozenset({"ntt", "inverse_ntt", "multiply_ntts"})
_MLKEM_RING = find_algorithm("ML-KEM-768").ring
_MLKEM_FAMILIES = (Family.ML_KEM, Family.HYBRID, Family.KYBER)
_USUAL_BITS = 1024


class Commands(CommandSet):
    description_words = 1

    def __init__(self, engine_name: str, design: _native.Design) -> None:
        design.description = []  # Its answer is too long for the harness, which needs none yet.
        super().__init__(engine_name, design)
        self.declared = declared = read_declaration(self.description, engine_name)
        self._methods = methods = declared.methods
        try:
            self._whole_kems = list(map(find_algorithm, declared.algorithms))
            self._curves = list(map(find_curve, declared.curves))
        except InvalidArgumentError as error:
            raise unusable(engine_name, error.message) from None
        self.cycles_follow_public_key = bool(self._whole_kems)  # They may sample by rejection.
        self.ring = declared.fixed_ring or (_MLKEM_RING if methods >= _PASSES else None)
        self._small_bound = declared.small_bound or MAX_MODULUS
        self.numbers = NumberLimits(
            engine_name,
            declared.max_bits,
            declared.max_exponent_bits or declared.max_bits,
            declared.min_bits,
            even_moduli=declared.even_moduli and "modexp" in methods,
        )
        self.algorithms = tuple(kem for kem in ALGORITHMS if self._operations_of(kem))
        self.operations = tuple(sorted(set(self._find_operations()), key=list(Operation).index))
        self.fitting_work = dict(self._find_fitting_work())
        self.quick_work = {"operation": self._find_quick_operation(), "exponent": "public"}
        design.description = self._describe_natively()

    def _operations_of(self, kem: Algorithm) -> list[Operation]:
        if kem in self._whole_kems or kem.lattice in self._whole_kems:
            return [operation for operation in KEM_OPERATIONS if operation in self._methods]
        if kem.family in _MLKEM_FAMILIES and self._methods & {*_PASSES, "multiply_matrix"}:
            return list(KEM_OPERATIONS)
        fits = kem.ring == self.ring and _largest_small(kem) <= self._small_bound
        return list(KEM_OPERATIONS) if fits else []

    def _find_operations(self) -> Iterator[Operation]:
        yield from (operation for kem in self.algorithms for operation in self._operations_of(kem))
        if self.ring:
            yield Operation.POLY_MULTIPLY
        if self._methods & NUMBER_METHODS:
            yield from (Operation.MODEXP, Operation.SIGN)
        if self._curves:
            yield Operation.POINT_MULTIPLY
        if any(each.pyca_curve and each.curve in self._curves for each in KEY_TYPES):
            yield from (Operation.SIGN, Operation.ECDH)
        if "montgomery_multiply" in self._methods:
            yield from (Operation.FIELD_MULTIPLY, Operation.POINT_MULTIPLY, Operation.ECDH)

    def _find_fitting_work(self) -> Iterator[tuple[str, object]]:
        if self.numbers.max_bits:
            yield "bits", max(self.numbers.min_bits, min(self.numbers.max_bits, _USUAL_BITS))
        if self.algorithms and find_algorithm("ML-KEM-768") not in self.algorithms:
            yield "algorithm", self.algorithms[0].name
        if self._curves:
            yield "curve", self._curves[0].name
        if self.ring:
            yield from ring_work(self.ring, self.declared.small_bound).items()

    def _find_quick_operation(self) -> Operation:
        return Operation.ENCAPS if Operation.ENCAPS in self.operations else self.operations[0]

    def _describe_natively(self) -> list[int]:
        """As native/drivers/python/methods.hpp reads it."""
        text = " ".join([*self._methods, *(kem.name for kem in self._whole_kems)]).encode()
        words = (int.from_bytes(text[at : at + 8], "little") for at in range(0, len(text), 8))
        max_bits = self.declared.max_bits
        return [max_bits, self.declared.radix_bits or max_bits, self._small_bound, *words]

    def check(self, item: Item[Any]) -> None:
        match arithmetic_of(item):
            case KemItem(algorithm) if item.operation not in self._operations_of(algorithm):
                raise self._lacks(f"{item.operation} of {algorithm.name}", "algorithm")
            case PolyMultiply() as product:
                self._check_product(product)
            case PointMultiply(curve) if self._curves:
                if curve not in self._curves:
                    own = ", ".join(each.name for each in self._curves)
                    raise self._lacks(f"the curve {curve.name}; it has only {own}", "curve")
            case PointMultiply() if "montgomery_multiply" not in self._methods:
                raise self._lacks("curves", "key")
            case ModExp() if not self._methods & NUMBER_METHODS:
                raise self._lacks("RSA", "key")
            case _:
                self.numbers.check(item)

    def _check_product(self, item: PolyMultiply) -> None:
        if self.ring and item.ring != self.ring:
            raise self._lacks(f"{_name(item.ring)}; it has only {_name(self.ring)}", "ring")
        if item.centred_bound > self._small_bound:
            raise self._lacks(f"a b_bound above {self._small_bound}", "b_bound")

    def _lacks(self, what: str, field: str) -> UnsupportedError:
        return UnsupportedError(f"engine {self._engine_name} cannot do {what}", field)

    def measure_prices(self, engine: Engine) -> Pricing:
        widths = sorted({max(self.numbers.min_bits, 64), max(self.numbers.max_bits, 64)})
        pairs = PriceList(engine, ((n, FieldMultiply(1, 1, 2**n - 1)) for n in widths), count=2)
        products = product_pricing(pairs)
        powers = (
            whole_power_pricing(engine, self.numbers) if "modexp" in self._methods else products
        )
        probes = ((curve.field.bits, PointMultiply(curve, 2)) for curve in self._curves)
        points = PriceList(engine, probes)
        polynomials, kems = polynomial_prices(engine, self.ring), whole_kem_pricing(engine)

        def charges(item: Item[Any]) -> Charges:
            match item := arithmetic_of(item):
                case KemItem():
                    return kems(item)
                case PolyMultiply():
                    return [(1, polynomials.price(len(item.a)))]
                case PointMultiply() if self._curves:
                    return [(1, points.price(item.curve.field.bits))]
            return powers(item) if isinstance(item, ModExp) else products(item)

        return charges


def _largest_small(kem: Algorithm) -> float:
    """The largest magnitude in its small operands; infinite if it needs more than one ring."""
    if kem.family is Family.SABER:
        return 7 - kem.rank
    if kem.family in _MLKEM_FAMILIES:
        return 3
    return 1 if kem.family is Family.NTRU_LPRIME else math.inf


def _name(ring: Ring) -> str:
    return f"the {ring.shape.label} ring with n = {ring.n} and q = {ring.q}"
