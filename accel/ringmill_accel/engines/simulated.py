"""Engines whose work is done by a Verilated core."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ringmill_accel import _native
from ringmill_accel.command_sets import find_command_set
from ringmill_accel.command_sets.pricing import Pricing, add_up
from ringmill_accel.cost import Estimate, HardwareCost, Step
from ringmill_accel.engine import Call, Engine, EngineInfo, EngineKind
from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.operations import Item, Result, Results
from ringmill_accel.operations.item import NativeCall
from ringmill_accel.schemes import choose_instruction_set, load_schemes
from ringmill_accel.simulation.isolation import isolate
from ringmill_accel.simulation.manifest import Manifest


class SimulatedEngine(Engine):
    """Each call gets a core of its own, fresh from reset, so calls cannot affect one another.

    A user's core gets a process of its own too. What it prints may be secret, and is discarded;
    with `shows_output` it goes to standard error, and any core runs that way.

    Registers and RAMs start as zeros, and only our own cores' assertions are on. With `power_up`
    any core's are, and it starts as zeros (0), as ones (1), or as random bits from that seed.
    """

    takes_random_source = True

    def __init__(
        self,
        manifest: Manifest,
        library: Path,
        clock_mhz: float | None = None,
        *,
        shows_output: bool = False,
        power_up: int | None = None,
    ) -> None:
        self.manifest = manifest
        isolation = isolate(manifest, shows_output) if manifest.path or shows_output else None
        self.design = _native.Design(
            str(library), manifest.command_set, manifest.watchdog_cycles, isolation
        )
        self.design.start = _native.Start(power_up or 0, power_up is not None or not manifest.path)
        self.command_set = find_command_set(manifest.command_set)(manifest.name, self.design)
        self.info = EngineInfo(
            name=manifest.name,
            description=manifest.description,
            operations=self.command_set.operations,
            algorithms=self.command_set.algorithms,
            kind=EngineKind.RTL,
            clock_mhz=clock_mhz or manifest.clock_mhz,
            units=manifest.units
            if manifest.wiring
            else _name_units(manifest, self.design.count_units()),
            clock_timed=manifest.clock_timed and not clock_mhz,
        )
        self.fitting_work = self.command_set.fitting_work
        self.schemes = load_schemes(choose_instruction_set())

    @cached_property
    def _pricing(self) -> Pricing:
        return self.command_set.measure_prices(self)

    def estimate_cost(self, items: Sequence[Item[Any]]) -> Estimate:
        """The first call runs a few products on the core, even if it has no items."""
        pricing = self._pricing
        return add_up(charge for item in items for charge in pricing(item))

    def check(self, item: Item[Any]) -> None:
        super().check(item)
        self.command_set.check(item)

    def exchange(self, packets: Sequence[Sequence[int]]) -> list[tuple[list[int], int]]:
        """Sends raw packets to one fresh core. Gives each one's reply, unjudged, and its cycles."""
        return self.design.exchange(packets)

    def _prepare_run(self, call: Call) -> _native.Run:
        return _native.Run(call.cancellation, self.design)

    def run_operation(self, items: Sequence[Item[Result]], call: Call) -> Results[Result]:
        run = self._prepare_run(call)
        if call.pause:
            run.allow_pauses(*call.pause)
        if call.recording:
            run.use_recording(call.recording)
        results = items[0].run_natively(items, NativeCall(run, self.schemes, call.random))
        cost = run.cost
        call.hardware = HardwareCost(
            cycles=cost.cycles,
            clock_mhz=self.info.clock_mhz,
            simulator_us=(cost.simulator_ns + run.setup_ns) / 1000,
            units=dict(zip(self.info.units, cost.busy, strict=False)),
            steps=tuple(Step(step.name, step.count, step.cycles) for step in cost.steps),
            setup_us=run.setup_ns / 1000,
        )
        return results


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
