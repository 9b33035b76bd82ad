"""The clock that each core is credited with, and where that figure comes from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from ringmill_accel.cost import HardwareCost
from ringmill_accel.engine import Engine
from ringmill_accel.engines import find_design, names_manifest
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.errors import InvalidArgumentError, RingmillError
from ringmill_accel.lab.timing.asic import time_on_cells
from ringmill_accel.names import Names
from ringmill_accel.simulation.compiler import Progress, silent
from ringmill_accel.simulation.manifest import Manifest

GivenClocks = Sequence[tuple[str | None, float]]
"""Each clock with an engine's name, or with None for all engines."""


@dataclass(frozen=True)
class Clock:
    mhz: float
    timed: bool
    source: Literal["given", "timing", "manifest"]


class Clocks:
    """A clock that was given comes first; then one that is timed; then the manifest's."""

    def __init__(
        self, given: GivenClocks = (), may_time: bool = False, progress: Progress = silent
    ) -> None:
        self._spelt = [(name, mhz) for name, mhz in given if name is not None]
        self.for_all = dict(given).get(None)
        self._may_time = may_time
        self._progress = progress
        self._known: dict[str, Clock] = {}
        self.warnings: list[str] = []

    def expect(self, cores: Collection[str]) -> None:
        """Takes the names of the cores in question, and refuses a clock for any other."""
        find = Names("core for --clock-mhz", {name: name for name in cores}).find
        for spelling, mhz in self._spelt:
            is_design = ":" in spelling or names_manifest(spelling)
            name = find(find_design(spelling).name if is_design else spelling)
            if name in self._known:
                raise InvalidArgumentError(f"--clock-mhz names {name} twice; keep one")
            self._known[name] = Clock(mhz, timed=False, source="given")

    def of(self, engine: Engine, reported: HardwareCost) -> Clock:
        name = engine.info.name
        if name not in self._known:
            self._known[name] = self._find(engine, reported)
        return self._known[name]

    def _find(self, engine: Engine, reported: HardwareCost) -> Clock:
        if self.for_all:
            return Clock(self.for_all, timed=False, source="given")
        if (
            self._may_time
            and isinstance(engine, SimulatedEngine)
            and _needs_timing(engine.manifest)
        ):
            try:
                mhz = time_on_cells(engine.manifest, self._progress).mhz
                return Clock(mhz, timed=True, source="timing")
            except RingmillError as error:
                self.warnings.append(f"{engine.info.name} keeps its manifest's clock: {error}")
        return Clock(reported.clock_mhz, engine.info.clock_timed, "manifest")


def _needs_timing(design: Manifest) -> bool:
    """The tests hold our own manifests to this very method. A user's may have used another."""
    return design.path is not None or not design.clock_timed
