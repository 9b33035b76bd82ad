"""`software`: SIMD kernels and libcrypto."""

from collections.abc import Sequence
from typing import Any

from ringmill_accel import _native
from ringmill_accel.algorithms import ALGORITHMS
from ringmill_accel.engine import Call, Engine, EngineInfo
from ringmill_accel.operations import Item, KemItem, Operation, Result, Results
from ringmill_accel.operations.item import NativeCall
from ringmill_accel.schemes import choose_instruction_set, load_schemes


class SoftwareEngine(Engine):
    takes_random_source = True

    def __init__(self, instruction_set: str | None = None) -> None:
        instruction_set = choose_instruction_set(instruction_set)
        description = f"SIMD kernels ({instruction_set}) and libcrypto"
        self.info = EngineInfo("software", description, tuple(Operation), ALGORITHMS)
        self.schemes = load_schemes(instruction_set)

    def estimate_seconds(self, items: Sequence[Item[Any]]) -> float:
        if items and isinstance(items[0], KemItem):  # Those of a batch all take as long.
            return len(items) * items[0].software_seconds()
        return sum(item.software_seconds() for item in items)

    def run_operation(self, items: Sequence[Item[Result]], call: Call) -> Results[Result]:
        run = _native.Run(call.cancellation, None)
        if call.pause:
            run.allow_pauses(*call.pause)
        if call.recording:
            run.use_recording(call.recording)
        return items[0].run_natively(items, NativeCall(run, self.schemes, call.random))
