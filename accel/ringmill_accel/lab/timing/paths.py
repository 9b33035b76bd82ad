"""What timing a design gives, whatever the target."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

_MOST_PATHS = 10


@dataclass(frozen=True)
class TimedPath:
    """From a register, a memory or a port to another, by their names in the RTL."""

    start: str
    end: str
    ns: float
    """With the start's clock-to-output time and the end's set-up time."""
    cells: int
    """Those of the logic in between."""


@dataclass(frozen=True)
class Timing:
    target: str
    paths: tuple[TimedPath, ...]
    """The slowest first."""
    method: dict[str, str | float]
    """The tools and the settings, for the report."""
    leaves_out: str

    @property
    def mhz(self) -> float:
        """Rounded down to a tenth."""
        return math.floor(10_000 / self.paths[0].ns) / 10


def slowest_by_end(paths: Iterable[TimedPath]) -> tuple[TimedPath, ...]:
    """One path for each signal, since its bits and its copies would otherwise fill the list."""
    slowest: dict[str, TimedPath] = {}
    for path in sorted(paths, key=lambda path: -path.ns):
        slowest.setdefault(re.sub(r"\[\d+\]", "", path.end), path)
    return tuple(slowest.values())[:_MOST_PATHS]
