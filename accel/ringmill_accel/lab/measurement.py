"""What one request costs on one engine: its cycles, and the host's time beside them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from ringmill_accel.engine import Engine, Outcome
from ringmill_accel.errors import EngineFaultError, RingmillError
from ringmill_accel.simulation.compiler import Progress, silent
from ringmill_accel.workloads import Case, Work, make_cases

_LEAST_RUNS = 3
_LEAST_SECONDS = 0.1
_USUAL_RUNS = 20
_USUAL_SECONDS = 2
_SLOW_RUN_SECONDS = 3


@dataclass(frozen=True)
class Cost:
    """Of one request. Software has no cycles, so all of its time is the host's."""

    cycles: int
    device_us: float
    host_us: float

    @property
    def total_us(self) -> float:
        return self.device_us + self.host_us


class Trial:
    """One kind of work, with the same inputs for every engine that is measured on it."""

    def __init__(self, work: Work, seed: int = 0, progress: Progress = silent) -> None:
        self.work = work
        self._cases = make_cases(work.model_copy(update={"cases": _LEAST_RUNS}), seed)
        self._progress = progress

    def refusal(self, engine: Engine) -> RingmillError | None:
        return engine.refusal(self._cases[0].item)

    def measure(self, engine: Engine) -> Cost:
        """Raises the engine's refusal, or `EngineFaultError` for a wrong answer.

        The host's time is wall time, to which other programs can only add, so the best run counts.
        """
        stage = f"{engine.info.name}: {self.work.label}"
        self._progress(stage)
        cases = cycle(self._cases)
        cycles, host_times = 0, list[float]()
        start = time.monotonic()
        while not _is_enough(len(host_times), time.monotonic() - start):
            outcome = self._run(engine, list(islice(cases, self.work.batch)))
            core = outcome.hardware
            cycles = max(cycles, core.cycles if core else 0)
            host_times.append(outcome.wall_us - (core.simulator_us if core else 0))
            if (seconds := outcome.wall_us / 1e6) > _SLOW_RUN_SECONDS:
                self._progress(f"{stage}: run {len(host_times)} of {_LEAST_RUNS}, {seconds:.0f} s")
        return Cost(cycles, cycles / engine.info.clock_mhz if cycles else 0, min(host_times))

    def _run(self, engine: Engine, cases: Sequence[Case]) -> Outcome[object]:
        outcome = engine.run([case.item for case in cases])
        for case, result in zip(cases, outcome.results, strict=True):
            if isinstance(result, RingmillError):
                raise result
            if not case.accepts(result):
                raise EngineFaultError(
                    f"engine {engine.info.name} gave a wrong answer to {self.work.label}"
                )
        return outcome


def _is_enough(runs: int, seconds: float) -> bool:
    if runs >= _USUAL_RUNS:
        return seconds >= _LEAST_SECONDS
    return runs >= _LEAST_RUNS and seconds >= _USUAL_SECONDS
