"""`software`: SIMD kernels and libcrypto."""

from collections.abc import Sequence
from typing import Any

from ringmill_accel.algorithms import ALGORITHMS
from ringmill_accel.engine import EngineInfo
from ringmill_accel.engines.native import NativeEngine, choose_instruction_set
from ringmill_accel.operations import Item, KemItem, Operation

_KEM_SECONDS = 50e-6


class SoftwareEngine(NativeEngine):
    def __init__(self, instruction_set: str | None = None) -> None:
        instruction_set = choose_instruction_set(instruction_set)
        description = f"SIMD kernels ({instruction_set}) and libcrypto"
        info = EngineInfo("software", description, tuple(Operation), ALGORITHMS)
        super().__init__(info, instruction_set)

    def estimate_seconds(self, items: Sequence[Item[Any]]) -> float:
        if items and isinstance(items[0], KemItem):
            return len(items) * _KEM_SECONDS
        return super().estimate_seconds(items)
