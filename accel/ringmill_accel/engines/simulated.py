"""Engines whose work is done by a Verilated core."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ringmill_accel import _native, installed
from ringmill_accel.cost import Estimate, HardwareCost, Step
from ringmill_accel.engine import Call, EngineInfo, EngineKind
from ringmill_accel.engines.command_sets import COMMAND_SETS
from ringmill_accel.engines.estimates import Estimator
from ringmill_accel.engines.native import NativeEngine, choose_instruction_set
from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.operations import Item
from ringmill_accel.simulation.manifest import Manifest


class SimulatedEngine(NativeEngine):
    """Each call gets a core of its own, fresh from reset, so calls cannot affect one another.

    A user's core gets a process of its own too. What it prints may be secret, and is discarded;
    with `shows_output` it goes to standard error, and any core runs that way.
    """

    def __init__(
        self,
        manifest: Manifest,
        library: Path,
        clock_mhz: float | None = None,
        *,
        shows_output: bool = False,
    ) -> None:
        self.manifest = manifest
        isolation = _isolation(manifest, shows_output) if manifest.path or shows_output else None
        self.design = _native.Design(
            str(library), manifest.command_set, manifest.watchdog_cycles, isolation
        )
        self._command_set = COMMAND_SETS[manifest.command_set](manifest.name, self.design)
        info = EngineInfo(
            name=manifest.name,
            description=manifest.description,
            operations=self._command_set.operations,
            algorithms=self._command_set.algorithms,
            kind=EngineKind.RTL,
            clock_mhz=clock_mhz or manifest.clock_mhz,
            units=_name_units(manifest, self.design.count_units()),
        )
        super().__init__(info, choose_instruction_set())

    @cached_property
    def estimate(self) -> Estimator:
        """Gives the cycles and seconds that a batch of items would take, roughly."""
        return Estimator(self, is_ring_core=self.manifest.command_set == "ring")

    def estimate_cost(self, items: Sequence[Item[Any]]) -> Estimate:
        guess = self.estimate(items)
        return Estimate(guess.seconds, guess.cycles)

    def check(self, item: Item[Any]) -> None:
        super().check(item)
        self._command_set.check(item)

    def exchange(self, packets: Sequence[Sequence[int]]) -> list[tuple[list[int], int]]:
        """Sends raw packets to one fresh core. Gives each one's reply, unjudged, and its cycles."""
        return self.design.exchange(packets)

    def _prepare_run(self, call: Call) -> _native.Run:
        return _native.Run(call.cancellation, self.design)

    def _run(self, call: Call, batch: Callable[..., list[Any]], *arguments: object) -> list[Any]:
        run = self._prepare_run(call)
        rows = batch(run, *arguments)
        cost = run.cost
        call.hardware = HardwareCost(
            cycles=cost.cycles,
            clock_mhz=self.info.clock_mhz,
            simulator_us=(cost.simulator_ns + run.setup_ns) / 1000,
            units=dict(zip(self.info.units, cost.busy, strict=False)),
            steps=tuple(Step(step.name, step.count, step.cycles) for step in cost.steps),
            setup_us=run.setup_ns / 1000,
        )
        return rows


def _isolation(manifest: Manifest, shows_output: bool) -> _native.Isolation:
    folder = manifest.path.parent if manifest.path else installed.RTL
    return _native.Isolation(
        str(installed.MODEL_HOST), str(folder), manifest.watchdog_seconds, shows_output
    )


def _name_units(manifest: Manifest, bits: int) -> tuple[str, ...]:
    if not manifest.units:
        return tuple(f"unit{bit}" for bit in range(bits))
    if len(manifest.units) != bits:
        raise InvalidArgumentError(
            f"the units of {manifest.name} must name each bit of activity_o, whose width is "
            f"{bits}, and they list {len(manifest.units)}; mend them, or leave them out",
            "engine",
        )
    return manifest.units
