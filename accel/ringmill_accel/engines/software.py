"""`software`: SIMD kernels and libcrypto."""

import math
from collections.abc import Sequence
from typing import Any

from ringmill_accel.algorithms import ALGORITHMS
from ringmill_accel.engine import EngineInfo
from ringmill_accel.engines.native import NativeEngine, choose_instruction_set
from ringmill_accel.operations import FieldMultiply, Item, KemItem, ModExp, Operation, PolyMultiply

# For each coefficient of the ring. Only key generation inverts.
_COEFFICIENT_SECONDS = 0.15e-6
_KEYGEN_COEFFICIENT_SECONDS = 0.4e-6
_ITEM_SECONDS = 10e-6
# For each pair of 64-bit limbs in a modular product.
_LIBCRYPTO_LIMB_SECONDS = 1.5e-9
_DIVISION_LIMB_SECONDS = 6e-9
_BINARY_SLOWDOWN = 20  # GF(2^m) goes a bit at a time


class SoftwareEngine(NativeEngine):
    def __init__(self, instruction_set: str | None = None) -> None:
        instruction_set = choose_instruction_set(instruction_set)
        description = f"SIMD kernels ({instruction_set}) and libcrypto"
        info = EngineInfo("software", description, tuple(Operation), ALGORITHMS)
        super().__init__(info, instruction_set)

    def estimate_seconds(self, items: Sequence[Item[Any]]) -> float:
        if items and isinstance(items[0], KemItem):
            keygen = items[0].operation is Operation.KEYGEN
            rate = _KEYGEN_COEFFICIENT_SECONDS if keygen else _COEFFICIENT_SECONDS
            return len(items) * items[0].algorithm.ring.n * rate
        return sum(map(_arithmetic_seconds, items))


def _arithmetic_seconds(item: Item[Any]) -> float:
    if isinstance(item, FieldMultiply):
        slowdown = _BINARY_SLOWDOWN if item.binary else 1
        return _ITEM_SECONDS + slowdown * _division_seconds(item.a, item.b, item.modulus)
    if isinstance(item, ModExp):
        if item.modulus % 2:
            product = _LIBCRYPTO_LIMB_SECONDS * (_limbs(item.modulus) + 4) ** 2
        else:
            product = _division_seconds(item.modulus)
        bits = item.exponent.bit_length()
        if item.public_exponent is not None:  # It is used in each half, and in the check.
            bits = item.modulus.bit_length() + 3 * item.public_exponent.bit_length()
        products = 1.25 * bits + 80  # the table, and a last limb's padding
        reduced = (item.base, item.exponent) if item.factors else (item.base,)
        return _ITEM_SECONDS + _division_seconds(*reduced, item.modulus) + products * product
    if isinstance(item, PolyMultiply):
        return _ITEM_SECONDS + len(item.a) * _COEFFICIENT_SECONDS
    return math.inf


def _division_seconds(*integers: int) -> float:
    """One product of such integers, and its reduction by long division."""
    limbs = max(map(_limbs, integers))
    return _DIVISION_LIMB_SECONDS * limbs * (limbs + 64)


def _limbs(integer: int) -> int:
    return integer.bit_length() // 64 + 1
