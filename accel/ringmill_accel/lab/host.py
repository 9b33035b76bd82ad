"""The host's time for a batch, by phase, without the simulator (docs/hardware/host-time.md)."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Generic

from ringmill_accel import _native
from ringmill_accel.engine import Call, Engine, Outcome
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.errors import EngineFaultError
from ringmill_accel.operations import Item, Result, Results
from ringmill_accel.operations.item import NativeCall, all_agree

PHASES = ("hashing", "sampling", "packing", "arithmetic", "driver")
MAX_RECORDING_BYTES = 128 << 20
_LEAST_RUNS = 3

NativeEngine = SoftwareEngine | SimulatedEngine

_timing = threading.Lock()  # A process has one switch for its phase marks.


@dataclass(frozen=True)
class HostTime(Generic[Result]):
    us: float
    """For the whole batch."""
    phases: Mapping[str, float]
    """They add up to `us`. A plug-in has none."""
    outcome: Outcome[Result]
    """Of an ordinary run, with its results and its cycles."""


def measure_host(
    engine: Engine, items: Sequence[Item[Result]], seconds: float = 0.05
) -> HostTime[Result]:
    """Runs the batch once, and then replays it for about `seconds`. The quickest replay counts."""
    # A plug-in may extend one of these classes, with work of its own that a replay would skip.
    if type(engine) is not SoftwareEngine and type(engine) is not SimulatedEngine:
        return _measure_plugin(engine, items, seconds)

    with record(engine, items) as (outcome, recording):
        accepted = [index for index, item in enumerate(items) if not engine.refusal(item)]
        if not accepted:
            return HostTime(0, dict.fromkeys(PHASES, 0), outcome)
        replayed = [items[index] for index in accepted]
        replay = prepare_replay(engine, replayed, recording)
        if not all_agree(replayed, replay(), [outcome.results[index] for index in accepted], str):
            raise EngineFaultError(f"a replay of engine {engine.info.name} gave other answers")
        us, phases = _time_replays(replay, _native.PhaseTimer(engine.schemes.library), seconds)
    return HostTime(us, phases, outcome)


@contextmanager
def record(
    engine: NativeEngine, items: Sequence[Item[Result]]
) -> Iterator[tuple[Outcome[Result], _native.Recording]]:
    """Runs the batch. Its recording holds secrets, and is wiped when the block ends."""
    recording = _native.Recording(MAX_RECORDING_BYTES)
    try:
        yield engine.run(items, Call(recording=recording)), recording
    finally:
        recording.erase()


def prepare_replay(
    engine: NativeEngine, items: Sequence[Item[Result]], recording: _native.Recording
) -> Callable[[], Results[Result]]:
    """A function that runs the host's code again, with the recording in the core's place."""
    design = engine.design if isinstance(engine, SimulatedEngine) else None
    run = _native.Run(_native.Cancellation(), design)
    run.use_recording(recording)
    return partial(items[0].run_natively, items, NativeCall(run, engine.schemes, None))


def _time_replays(
    replay: Callable[[], object], timer: _native.PhaseTimer, seconds: float
) -> tuple[float, dict[str, float]]:
    """Timing the phases slows a replay. So those replays give only each phase's share."""
    with _timing:
        least = dict.fromkeys(PHASES, float("inf"))
        for _ in _runs(seconds / 4):
            least = {phase: min(ns, least[phase]) for phase, ns in timer.time(replay).items()}
        us = min(_time_us(replay) for _ in _runs(seconds * 3 / 4))
    return us, {phase: us * least[phase] / sum(least.values()) for phase in PHASES}


def _time_us(work: Callable[[], object]) -> float:
    """The wall clock is the finer, but the thread's own stops while other programs run."""
    thread_start, wall_start = time.thread_time_ns(), time.perf_counter_ns()
    work()
    wall, thread = time.perf_counter_ns() - wall_start, time.thread_time_ns() - thread_start
    return min(wall, thread or wall) / 1000


def _measure_plugin(
    engine: Engine, items: Sequence[Item[Result]], seconds: float
) -> HostTime[Result]:
    quickest = min((engine.run(items) for _ in _runs(seconds)), key=_wall_us_on_host)
    return HostTime(_wall_us_on_host(quickest), {}, quickest)


def _wall_us_on_host(outcome: Outcome[Result]) -> float:
    return max(0, outcome.wall_us - (outcome.hardware.simulator_us if outcome.hardware else 0))


def _runs(seconds: float) -> Iterator[None]:
    """A few turns of a loop, and then as many as the time allows."""
    deadline = time.monotonic() + seconds
    yield from [None] * _LEAST_RUNS
    while time.monotonic() < deadline:
        yield None
