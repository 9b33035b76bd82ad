"""What one request costs on one engine: its cycles and clock, the host's time, and the gates."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import cycle, islice

from ringmill_accel.engine import Engine, EngineKind
from ringmill_accel.engines import open_engine
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.errors import EngineFaultError, RingmillError
from ringmill_accel.lab.clocks import Clock, Clocks
from ringmill_accel.lab.host import measure_host
from ringmill_accel.lab.report import Document
from ringmill_accel.lab.synthesis.area import Gates, count_gates
from ringmill_accel.simulation.compiler import Progress, silent
from ringmill_accel.workloads import Work, make_cases

INPUTS = 3


@dataclass(frozen=True)
class Cost:
    """Of one request. Software has no cycles and no clock, so all of its time is the host's."""

    host_us: float
    host_phases: Mapping[str, float] = field(default_factory=dict)
    cycles: int = 0
    clock: Clock | None = None

    @property
    def device_us(self) -> float:
        return self.cycles / self.clock.mhz if self.clock else 0

    @property
    def total_us(self) -> float:
        return self.device_us + self.host_us

    def describe(self) -> Document:
        return {
            "cycles": self.cycles or None,
            "clock_mhz": self.clock and self.clock.mhz,
            "timed": bool(self.clock and self.clock.timed),
            "clock_source": self.clock and self.clock.source,
            "device_us": round(self.device_us, 3),
            "host_us": round(self.host_us, 3),
            "host_phases": {name: round(us, 3) for name, us in self.host_phases.items()},
            "total_us": round(self.total_us, 3),
            "host_share": round(self.host_us / self.total_us, 4),
        }


@dataclass(frozen=True)
class Method:
    """How `compare`, `sweep` and `size` measure."""

    clocks: Clocks
    area: bool
    """Whether to count gates."""
    seed: int = 0
    progress: Progress = silent


class Trial:
    """One kind of work, with the same inputs for every engine that is measured on it."""

    def __init__(self, work: Work, method: Method) -> None:
        self.work = work
        self.method = method
        self._cases = make_cases(work.model_copy(update={"cases": INPUTS}), method.seed)

    def refusal(self, engine: Engine) -> RingmillError | None:
        return engine.refusal(self._cases[0].item)

    def measure(self, engine: Engine, inputs: int = INPUTS) -> Cost:
        """The most cycles and the least host time of so many inputs.

        Raises the engine's refusal, or `EngineFaultError` for a wrong answer.
        """
        self.method.progress(f"{engine.info.name}: {self.work.label}")
        runs = [self._run(engine, first) for first in range(inputs)]
        quickest = min(runs, key=lambda run: run.host_us)
        return replace(quickest, cycles=max(run.cycles for run in runs))

    def _run(self, engine: Engine, first: int) -> Cost:
        cases = list(islice(cycle(self._cases), first, first + self.work.batch))
        host = measure_host(engine, [case.item for case in cases])
        for case, result in zip(cases, host.outcome.results, strict=True):
            if isinstance(result, RingmillError):
                raise result
            if not case.accepts(result):
                raise EngineFaultError(
                    f"engine {engine.info.name} gave a wrong answer to {self.work.label}"
                )
        if core := host.outcome.hardware:
            return Cost(host.us, host.phases, core.cycles, self.method.clocks.of(engine, core))
        return Cost(host.us, host.phases)


def core_names(engines: Iterable[Engine]) -> list[str]:
    return [engine.info.name for engine in engines if engine.info.kind is EngineKind.RTL]


def announce_synthesis(designs: int, progress: Progress) -> None:
    if designs:
        progress(
            "counting gates: the first synthesis of a large core takes minutes, and is then "
            "cached; --no-area leaves it out"
        )


def area_of(engine: Engine, progress: Progress) -> Gates | None:
    return count_gates(engine.manifest, progress) if isinstance(engine, SimulatedEngine) else None


def open_engines(names: Iterable[str], progress: Progress) -> list[Engine]:
    """Each engine once, however many ways it is spelt."""
    engines = (open_engine(name, progress=progress) for name in names)
    return list({engine.info.name: engine for engine in engines}.values())


def describe_area(area: Gates | None) -> Document:
    return {
        "gates": area and area.gates,
        "ram_bits": area and area.ram_bits,
        "area": area and area.with_ram,
    }


def format_clock(row: Document) -> str:
    """For a table, from what `Cost.describe` gave."""
    if row["clock_mhz"] is None:
        return "-"
    kind = "timed" if row["timed"] else "given" if row["clock_source"] == "given" else "assumed"
    return f"{row['clock_mhz']:g} {kind}"
