"""What a call cost on a simulated core, and what one would cost on any engine."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Step:
    """All the commands of one name."""

    name: str
    count: int
    cycles: int


@dataclass(frozen=True, slots=True)
class HardwareCost:
    cycles: int
    """Clock edges that the harness drove. The steps' cycles add up to this."""
    clock_mhz: float
    """The engine's `clock_timed` says whether it is timed or assumed."""
    simulator_us: float
    units: Mapping[str, int]
    """Busy cycles, by unit."""
    steps: tuple[Step, ...]
    setup_us: float = 0
    """The part of `simulator_us` that made and destroyed the model."""

    @property
    def device_us(self) -> float:
        """The core's part of the operation's time, at that clock."""
        return self.cycles / self.clock_mhz


class Estimate(NamedTuple):
    """A guess, for scheduling. It is never reported as a cost."""

    seconds: float
    """On this machine. Infinite if the engine cannot tell."""
    cycles: float | None = None
    """None unless the seconds are those of a simulation."""
