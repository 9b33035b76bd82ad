"""The native libraries of schemes, of which the build makes one for each instruction set."""

import os
from functools import cache, partial

from ringmill_accel import _native, installed
from ringmill_accel.names import Names


class Schemes:
    """One library. It has no state, so every engine and thread shares it."""

    def __init__(self, instruction_set: str) -> None:
        self.library = str(installed.SCHEMES / f"{instruction_set}.so")
        self.multiplier = _native.Multiplier(self.library)
        self.find_kem = cache(partial(_native.Kem, self.library))


load_schemes = cache(Schemes)


def choose_instruction_set(name: str | None = None) -> str:
    """The one that is named here or in `RINGMILL_ISA`, or else the best that the processor has."""
    available = _native.instruction_sets()
    name = name or os.environ.get("RINGMILL_ISA") or available[-1]
    return Names("instruction set", {isa: isa for isa in available}).find(name)
