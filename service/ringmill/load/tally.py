"""What a run measured. Tallies add up across kinds of work, engines and processes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from hdrh.histogram import HdrHistogram

# Above the longest timeout. Only a request that waited long to be sent can pass it.
_LONGEST_US = 24 * 3600 * 10**6
_DIGITS = 3


class Latencies:
    """Takes seconds and gives milliseconds, to three significant digits."""

    def __init__(self) -> None:
        self._histogram = HdrHistogram(1, _LONGEST_US, _DIGITS)

    def __getstate__(self) -> bytes:
        return bytes(self._histogram.encode())

    def __setstate__(self, encoded: bytes) -> None:
        self._histogram = HdrHistogram(1, _LONGEST_US, _DIGITS)
        self._histogram.decode_and_add(encoded)

    def __len__(self) -> int:
        return int(self._histogram.total_count)

    def record(self, seconds: float, count: int = 1) -> None:
        self._histogram.record_value(min(max(round(seconds * 1e6), 1), _LONGEST_US), count)

    def add(self, other: Self) -> None:
        if other:
            self._histogram.add(other._histogram)

    def at(self, percentiles: Iterable[float]) -> dict[float, float]:
        """Empty if nothing was recorded."""
        found = self._histogram.get_percentile_to_value_dict(list(percentiles)) if self else {}
        return {percentile: microseconds / 1000 for percentile, microseconds in found.items()}


@dataclass
class Counts:
    answered: int = 0
    refused: int = 0
    """For overload."""
    errors: int = 0
    abandoned: int = 0
    """In flight when the run was interrupted."""
    operations: int = 0
    """Items of the answered requests. The next two count items too."""
    wrong: int = 0
    unchecked: int = 0
    cycles: int = 0
    device_us: float = 0
    queue_us: float = 0

    @property
    def requests(self) -> int:
        return self.answered + self.refused + self.errors + self.abandoned

    def add(self, other: "Counts") -> None:
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)


@dataclass
class Row:
    counts: Counts = field(default_factory=Counts)
    latencies: Latencies = field(default_factory=Latencies)

    def add(self, other: "Row") -> None:
        self.counts.add(other.counts)
        self.latencies.add(other.latencies)


@dataclass
class Strain:
    """How hard one process of the generator was pressed."""

    cpu: float = 0
    """Its share of one core."""
    stalled: float = 0
    """The share of the time in which its event loop ran late."""


@dataclass
class Tally:
    rows: defaultdict[tuple[str, str], Row] = field(default_factory=lambda: defaultdict(Row))
    """By engine, and the work's label."""
    timeline: Counter[tuple[int, str]] = field(default_factory=Counter)
    """Requests by the interval in which they ended, and by how they did."""
    failures: Counter[str] = field(default_factory=Counter)
    """Errors by status code."""
    examples: dict[str, str] = field(default_factory=dict)
    """The first message of each code."""
    unsent: Latencies = field(default_factory=Latencies)
    """The ages of the planned requests that were still waiting when the run ended."""
    held: int = 0
    """The times that a request was due with the most allowed already in flight."""
    send_lag: Latencies = field(default_factory=Latencies)
    """How late requests left through the generator's own fault."""
    strains: list[Strain] = field(default_factory=list)
    seconds: float = 0

    def counts(self) -> Counts:
        total = Counts()
        for row in self.rows.values():
            total.add(row.counts)
        return total

    def by_engine(self) -> dict[str, Row]:
        totals: defaultdict[str, Row] = defaultdict(Row)
        for (engine, _), row in sorted(self.rows.items()):
            totals[engine].add(row)
        return totals

    def latencies(self) -> Latencies:
        total = Latencies()
        for part in (self.unsent, *(row.latencies for row in self.rows.values())):
            total.add(part)
        return total

    def add(self, other: Self) -> None:
        for key, row in other.rows.items():
            self.rows[key].add(row)
        self.timeline += other.timeline
        self.failures += other.failures
        self.examples = other.examples | self.examples
        self.unsent.add(other.unsent)
        self.held += other.held
        self.send_lag.add(other.send_lag)
        self.strains += other.strains
        self.seconds = max(self.seconds, other.seconds)
