"""The work behind a figure, and which of its cycles the figure counts."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random

from ringmill_accel.cost import HardwareCost
from ringmill_accel.engine import Call, Engine
from ringmill_accel.errors import EngineFaultError
from ringmill_accel.operations import FieldMultiply
from ringmill_accel.workloads import Case, Work, make_cases

_TRANSFERS = ("load", "store", "wipe")


class Count(StrEnum):
    """The papers start and stop their counts at different points."""

    ALL = "all"
    COMPUTE = "compute"
    """Every step but the transfers and the wipe."""
    KERNEL = "kernel"
    """That unit's busy cycles, for one Montgomery product."""
    FORWARD = "forward"
    """One such command."""
    MULTIPLY = "multiply"
    """One such command."""

    def of(self, cost: HardwareCost) -> int:
        steps = {step.name: step for step in cost.steps}
        match self:
            case Count.ALL:
                return cost.cycles
            case Count.COMPUTE:
                return sum(step.cycles for step in cost.steps if step.name not in _TRANSFERS)
            case Count.KERNEL:
                return cost.units["kernel"] // steps["mont_mul"].count
            case Count.FORWARD | Count.MULTIPLY:
                return steps[self].cycles // steps[self].count


@dataclass(frozen=True)
class IntegerProduct:
    """Modulo an odd number that fills so many bits. A scenario's fields have only some lengths."""

    bits: int

    @property
    def label(self) -> str:
        return f"field_multiply {self.bits} bits"

    def case(self) -> Case:
        source = Random(self.bits)
        modulus = 1 << (self.bits - 1) | source.getrandbits(self.bits) | 1
        a, b = source.randrange(modulus), source.randrange(modulus)
        return Case(FieldMultiply(a, b, modulus), (a * b % modulus).to_bytes((self.bits + 7) // 8))


@dataclass(frozen=True)
class Experiment:
    work: Work | IntegerProduct
    count: Count

    def measure(self, engine: Engine) -> int:
        """Runs one seeded case. A wrong result raises, since its cycles would mean nothing."""
        case = self._case()
        outcome = engine.run([case.item], Call(Random(0).randbytes))
        if not case.accepts(outcome.only()):
            raise EngineFaultError(f"{engine.info.name} gave a wrong result for {self.work.label}")
        assert outcome.hardware, "only a simulated engine counts cycles"
        return self.count.of(outcome.hardware)

    def _case(self) -> Case:
        if isinstance(self.work, IntegerProduct):
            return self.work.case()
        return make_cases(self.work.model_copy(update={"cases": 1}))[0]
