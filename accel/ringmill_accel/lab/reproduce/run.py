"""Builds the designs that some figures need, and measures each figure."""

import os
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from ringmill_accel.engine import Engine
from ringmill_accel.engines import find_design, needs_build, open_engine
from ringmill_accel.lab.reproduce.experiments import Experiment
from ringmill_accel.lab.reproduce.figures import Figure, Row
from ringmill_accel.simulation.compiler import Progress, silent


class _Builds:
    """Opens engines, from any thread, and says how many are still to be built."""

    def __init__(self, names: Iterable[str], progress: Progress) -> None:
        self.remaining = {name for name in names if needs_build(find_design(name))}
        self._progress = progress
        self._lock = threading.Lock()

    def open(self, name: str) -> Engine:
        if name not in self.remaining:
            return open_engine(name)
        self._progress(f"{name}: building")
        engine = open_engine(name)
        with self._lock:
            self.remaining.remove(name)
            self._progress(f"{name}: built; builds remaining: {len(self.remaining)}")
        return engine


def reproduce(
    figures: Sequence[Figure], progress: Progress = silent, jobs: int | None = None
) -> list[Row]:
    """A row for each figure. `jobs` designs are worked on at once; by default, one for each CPU."""
    # Figures that share a design and an experiment share a measurement.
    plan: dict[str, set[Experiment]] = {}
    for figure in figures:
        for name in (figure.engine, figure.core):
            plan.setdefault(name, set()).add(figure.experiment)
    builds = _Builds(plan, progress)
    progress(f"figures: {len(figures)}; designs: {len(plan)}; to build: {len(builds.remaining)}")

    def measure(name: str) -> dict[Experiment, int]:
        engine = builds.open(name)
        progress(f"{name}: measuring")
        return {experiment: experiment.measure(engine) for experiment in plan[name]}

    # Compilers and simulations run without the GIL. Builds go first, as they take longest.
    order = sorted(plan, key=lambda name: name not in builds.remaining)
    pool = ThreadPoolExecutor(jobs or os.cpu_count())
    try:
        names = {pool.submit(measure, name): name for name in order}
        cycles = {names[future]: future.result() for future in as_completed(names)}
    finally:
        pool.shutdown(cancel_futures=True)  # A failure or Ctrl-C starts no further build.
    return [
        Row(
            figure, cycles[figure.engine][figure.experiment], cycles[figure.core][figure.experiment]
        )
        for figure in figures
    ]
