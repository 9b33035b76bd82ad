"""What a paper prints, and what was measured beside it."""

from dataclasses import dataclass

from ringmill_accel.lab.reproduce.experiments import Experiment

NOTABLE_GAP_PERCENT = 5
"""docs/hardware/reproduce.md explains every gap that is larger."""


@dataclass(frozen=True)
class Table:
    paper: str
    name: str
    caption: str
    """What its cycles are of."""


@dataclass(frozen=True)
class Figure:
    table: Table
    engine: str
    """The design that stands for the paper's."""
    label: str
    experiment: Experiment
    cycles: int
    """As the paper has it."""
    derived: bool = False
    """Whether the paper does not print it, and we worked it out from its counts or formula."""

    @property
    def core(self) -> str:
        """The name of our default design of the same core."""
        return self.engine.partition(":")[0]


@dataclass(frozen=True)
class Row:
    figure: Figure
    measured: int
    default: int
    """The same experiment's cycles on the core's default design."""

    @property
    def gap_percent(self) -> float:
        """Positive where our build of the design is slower than the paper's."""
        return 100 * (self.measured - self.figure.cycles) / self.figure.cycles

    @property
    def has_notable_gap(self) -> bool:
        return abs(self.gap_percent) > NOTABLE_GAP_PERCENT
