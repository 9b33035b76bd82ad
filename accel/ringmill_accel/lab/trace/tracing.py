"""One operation on a core, watched: when each unit worked, and every signal's waveform."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from ringmill_accel import _native
from ringmill_accel.cost import HardwareCost
from ringmill_accel.engine import Call, Engine, Outcome
from ringmill_accel.engines import design_library, needs_build, open_design
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.errors import RingmillError
from ringmill_accel.operations import Item
from ringmill_accel.simulation.cache import cached_model
from ringmill_accel.simulation.compiler import Progress, silent
from ringmill_accel.simulation.manifest import Manifest
from ringmill_accel.workloads import Work, make_cases

MAX_CYCLES = 2**62


class Window(NamedTuple):
    """The cycles to watch. The operation runs to its end all the same."""

    first_cycle: int = 0
    cycles: int = MAX_CYCLES


class Waveform(NamedTuple):
    path: Path
    """It is made with mode 0600, and must not exist."""
    max_bytes: int
    """No cycle is begun once the file is this long."""


class Span(NamedTuple):
    """One command."""

    step: str
    first_cycle: int
    cycles: int


@dataclass(frozen=True)
class Trace:
    cost: HardwareCost
    correct: bool
    commands: Sequence[Span]
    """All of the operation's, in order."""
    marks: Sequence[int]
    """Cycles that divide the window into intervals; empty if the operation ended before it."""
    busy: Mapping[str, Sequence[int]]
    """Each unit's busy cycles in each of those intervals."""
    waveform_cycles: int


def trace(
    design: Manifest,
    work: Work,
    window: Window,
    waveform: Waveform | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Trace:
    """Runs seeded inputs. If the core faults, the waveform holds the cycles that led there."""
    cases = make_cases(work.model_copy(update={"cases": work.batch}), seed)
    items = [case.item for case in cases]
    if waveform and not needs_build(design):
        open_design(design).check(items[0])  # A refusal need not wait for a traced build.
    engine = _WatchedEngine(design, window, waveform, progress)
    engine.check(items[0])

    progress(f"{design.name}: running {work.label}")
    outcome = _run_interruptibly(engine, items, Call(Random(seed).randbytes))
    for result in outcome.results:
        if isinstance(result, RingmillError):
            raise result
    assert outcome.hardware
    correct = all(case.accepts(result) for case, result in zip(cases, outcome.results, strict=True))
    return engine.describe(outcome.hardware, correct)


class _WatchedEngine(SimulatedEngine):
    """It is good for one call."""

    def __init__(
        self, design: Manifest, window: Window, waveform: Waveform | None, progress: Progress
    ) -> None:
        if waveform:
            library = cached_model(design, progress, traced=True)
        else:
            library = design_library(design, progress)
        super().__init__(design, library, shows_output=bool(waveform or design.path))
        self._window = window
        self._waveform = waveform

    def _prepare_run(self, call: Call) -> _native.Run:
        path, max_bytes = "", 0
        if self._waveform:
            self._waveform.path.touch(0o600, exist_ok=False)
            path, max_bytes = str(self._waveform.path.absolute()), self._waveform.max_bytes
        half_period_ps = max(1, round(500_000 / self.info.clock_mhz))
        self._probe = _native.Probe(path, _native.Window(*self._window, max_bytes, half_period_ps))
        self._watched_run = _native.Run(call.cancellation, self.design, self._probe)
        return self._watched_run

    def describe(self, cost: HardwareCost, correct: bool) -> Trace:
        totals = {sample.cycles: sample.busy for sample in self._probe.samples}
        if totals and cost.cycles < sum(self._window):
            totals[cost.cycles] = self._watched_run.cost.busy
        commands = self._probe.commands
        starts = accumulate((command.cycles for command in commands), initial=0)
        return Trace(
            cost=cost,
            correct=correct,
            commands=[
                Span(cost.steps[command.step].name, start, command.cycles)
                for command, start in zip(commands, starts, strict=False)
            ],
            marks=list(totals) if len(totals) > 1 else [],
            busy={
                unit: [after[bit] - before[bit] for before, after in pairwise(totals.values())]
                for bit, unit in enumerate(self.info.units)
            },
            waveform_cycles=self._watched_run.cost.recorded,
        )


def _run_interruptibly(engine: Engine, items: Sequence[Item[Any]], call: Call) -> Outcome[Any]:
    """Python sees Ctrl-C only between native calls, and this one may take minutes."""
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(engine.run, items, call).result()
        finally:
            call.cancellation.cancel()
