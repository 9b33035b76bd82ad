"""What one request costs on one engine: its cycles, the host's time beside them, and the gates."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import cycle, islice

from ringmill_accel.engine import Engine
from ringmill_accel.engines import open_engine
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.errors import EngineFaultError, RingmillError
from ringmill_accel.lab.report import Document
from ringmill_accel.lab.synthesis.area import Gates, count_gates
from ringmill_accel.simulation.compiler import Progress, silent
from ringmill_accel.workloads import Work, make_cases

_LEAST_RUNS = 3
_LEAST_SECONDS = 0.1
_USUAL_RUNS = 20
_USUAL_SECONDS = 2
_LONG_SECONDS = 3


@dataclass(frozen=True)
class Cost:
    """Of one request. Software has no cycles, so all of its time is the host's."""

    cycles: int
    device_us: float
    host_us: float

    @property
    def total_us(self) -> float:
        return self.device_us + self.host_us

    def describe(self) -> Document:
        return {
            "cycles": self.cycles or None,
            "device_us": round(self.device_us, 3),
            "host_us": round(self.host_us, 3),
            "total_us": round(self.total_us, 3),
            "host_share": round(self.host_us / self.total_us, 4),
        }


@dataclass(frozen=True)
class Method:
    """How `compare`, `sweep` and `size` measure."""

    clock_mhz: float
    area: bool
    """Whether to count gates."""
    seed: int = 0
    progress: Progress = silent

    def trial(self, work: Work) -> "Trial":
        return Trial(work, self.clock_mhz, self.seed, self.progress)


class Trial:
    """One kind of work, with the same inputs and clock for every engine that is measured on it."""

    def __init__(
        self, work: Work, clock_mhz: float, seed: int = 0, progress: Progress = silent
    ) -> None:
        self.work = work
        self.clock_mhz = clock_mhz
        self._cases = make_cases(work.model_copy(update={"cases": _LEAST_RUNS}), seed)
        self._turns = cycle(self._cases)
        self._progress = progress

    def refusal(self, engine: Engine) -> RingmillError | None:
        return engine.refusal(self._cases[0].item)

    def measure(self, engine: Engine) -> Cost:
        """Raises the engine's refusal, or `EngineFaultError` for a wrong answer.

        The host's time is wall time, to which other programs can only add, so the best run counts.
        """
        stage = f"{engine.info.name}: {self.work.label}"
        self._progress(stage)
        runs: list[Cost] = []
        start = time.monotonic()
        while not _is_enough(len(runs), seconds := time.monotonic() - start):
            if seconds > _LONG_SECONDS and len(runs) < _LEAST_RUNS:
                self._progress(f"{stage}: run {len(runs) + 1} of {_LEAST_RUNS}")
            runs.append(self._run(engine))
        return replace(max(runs, key=lambda run: run.cycles), host_us=min(r.host_us for r in runs))

    def glance(self, engine: Engine) -> Cost:
        """From one run, so its host time is only an upper bound."""
        self._progress(f"{engine.info.name}: trying {self.work.label}")
        return self._run(engine)

    def _run(self, engine: Engine) -> Cost:
        cases = list(islice(self._turns, self.work.batch))
        outcome = engine.run([case.item for case in cases])
        for case, result in zip(cases, outcome.results, strict=True):
            if isinstance(result, RingmillError):
                raise result
            if not case.accepts(result):
                raise EngineFaultError(
                    f"engine {engine.info.name} gave a wrong answer to {self.work.label}"
                )
        if core := outcome.hardware:
            device_us = core.cycles / self.clock_mhz
            return Cost(core.cycles, device_us, max(0, outcome.wall_us - core.simulator_us))
        return Cost(0, 0, outcome.wall_us)


def _is_enough(runs: int, seconds: float) -> bool:
    if runs >= _USUAL_RUNS:
        return seconds >= _LEAST_SECONDS
    return runs >= _LEAST_RUNS and seconds >= _USUAL_SECONDS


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
    return {"gates": area.gates if area else None, "ram_bits": area.ram_bits if area else None}
