"""How many cores a scenario's traffic needs: each kind of work is measured, then all are queued."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from ringmill_accel.engine import Engine, EngineKind
from ringmill_accel.engines import default_engine_names, open_engine
from ringmill_accel.errors import InvalidArgumentError, RingmillError, TooLargeError
from ringmill_accel.lab.measurement import (
    INPUTS,
    Cost,
    Method,
    Trial,
    announce_synthesis,
    area_of,
    core_names,
    open_engines,
)
from ringmill_accel.lab.size.queueing import (
    HOST,
    Counts,
    Demand,
    Traffic,
    fewest_servers,
    least_stable,
    percentile,
    requests_to_settle,
)
from ringmill_accel.lab.synthesis.area import Gates
from ringmill_accel.simulation.compiler import Progress
from ringmill_accel.workloads import Scenario, Work


@dataclass(frozen=True)
class Goal:
    rate: float
    """Requests a second."""
    p99_us: float
    host_cores: int | None
    """None leaves the host to be sized too."""
    requests: int
    """How many to simulate."""


@dataclass(frozen=True)
class Placement:
    work: Work
    engine: Engine
    cost: Cost
    beaten: tuple["Placement", ...] = ()
    """The same work on the other engines that could have had it."""

    @property
    def demand(self) -> Demand:
        cost = self.cost
        return Demand(self.engine.info.name, self.work.weight, cost.host_us, cost.device_us)


@dataclass
class Pool:
    """The instances of one engine, or the host's cores."""

    name: str
    instances: int
    utilisation: float
    mean_wait_us: float
    area: Gates | None = None
    """Of one instance."""


@dataclass
class Sizing:
    placements: Sequence[Placement]
    unreachable: str = ""
    """Why no number of cores meets the target. If there is a reason, the rest is empty."""
    pools: list[Pool] = field(default_factory=list)
    latency_us: dict[str, float] = field(default_factory=dict)
    work_p99_us: dict[int, float] = field(default_factory=dict)
    """By place in `placements`. Work that is too rare to have come up is missing."""
    warnings: list[str] = field(default_factory=list)
    software_alone: "Sizing | None" = None
    """The same traffic and target with no accelerator."""

    @property
    def bottleneck(self) -> Pool | None:
        return max(self.pools, key=lambda pool: pool.utilisation, default=None)

    def add_areas(self, progress: Progress) -> None:
        engines = {each.engine.info.name: each.engine for each in self.placements}
        cores = [pool for pool in self.pools if pool.name != HOST]
        announce_synthesis(len(cores), progress)
        for pool in cores:
            pool.area = area_of(engines[pool.name], progress)


def size(scenario: Scenario, chosen: Sequence[str], goal: Goal, method: Method) -> Sizing:
    placements, notes = _place(scenario, chosen, method)
    method.progress(f"simulating the queues of {goal.requests:,} requests")
    sizing = _queue(placements, goal, method.seed)
    sizing.warnings[:0] = [*notes, *method.clocks.warnings]
    sizing.software_alone = _size_software(placements, goal, method)
    if method.area:
        sizing.add_areas(method.progress)
    return sizing


def _size_software(placements: Sequence[Placement], goal: Goal, method: Method) -> Sizing:
    software = open_engine("software")
    moved = [
        each
        if each.engine.info.name == software.info.name
        else Placement(each.work, software, Trial(each.work, method).measure(software))
        for each in placements
    ]
    try:
        return _queue(moved, replace(goal, host_cores=None), method.seed)
    except TooLargeError as error:
        return Sizing(moved, error.message)


def _place(
    scenario: Scenario, chosen: Sequence[str], method: Method
) -> tuple[list[Placement], list[str]]:
    """Measures each kind of work on its engine. Also gives notes on what had to go elsewhere.

    Work that names no engine goes to the quickest default core. If engines are `chosen`, all work
    goes to the quickest of those. What none of them can do runs in software.
    """
    open_one = cache(lambda name: open_engine(name, progress=method.progress))
    usual = map(open_one, default_engine_names())
    candidates = open_engines(chosen, method.progress) or [
        engine for engine in usual if engine.info.kind is EngineKind.RTL
    ]

    plans: list[tuple[Trial, list[Engine]]] = []
    notes = []
    for work in scenario.work:
        trial = Trial(work, method)
        if work.engine and not chosen:
            try:
                if refusal := trial.refusal(open_one(work.engine)):
                    raise refusal
                plans.append((trial, [open_one(work.engine)]))
            except RingmillError as error:
                if not work.optional:
                    raise InvalidArgumentError(f"cannot size {work.label}: {error}") from None
                notes.append(f"{work.label} is left out: {error}")
        elif able := [engine for engine in candidates if not trial.refusal(engine)]:
            plans.append((trial, able))
        else:
            plans.append((trial, [open_one("software")]))
            notes.append(f"{work.label} runs in software, since no engine in question can do it")
    if not plans:
        raise InvalidArgumentError(f"nothing of {scenario.name} can run: {notes[0]}")
    method.clocks.expect(core_names(engine for _, engines in plans for engine in engines))
    return [_quickest(*plan) for plan in plans], list(dict.fromkeys(notes))


def _quickest(trial: Trial, engines: Sequence[Engine]) -> Placement:
    def rank(rivals: Sequence[Engine], inputs: int) -> list[Placement]:
        options = (Placement(trial.work, each, trial.measure(each, inputs)) for each in rivals)
        return sorted(options, key=lambda placement: placement.cost.total_us)

    # A slow core is also slow to simulate, so one that cannot win gets only one input.
    glanced = rank(engines, inputs=1) if len(engines) > 1 else []
    hopeless = [each for each in glanced if each.cost.device_us > glanced[0].cost.total_us]
    hopeful = [engine for engine in engines if all(engine is not each.engine for each in hopeless)]
    best, *others = rank(hopeful, INPUTS)
    return replace(best, beaten=(*others, *hopeless))


def _queue(placements: Sequence[Placement], goal: Goal, seed: int) -> Sizing:
    traffic = Traffic([each.demand for each in placements], goal.rate, goal.requests, seed)
    fixed = {HOST: goal.host_cores} if goal.host_cores else {}
    counts = fewest_servers(traffic, goal.p99_us, fixed)
    if counts is None:
        return Sizing(placements, _explain(placements, traffic, goal.p99_us, fixed))

    sizing = Sizing(placements)
    latencies = traffic.latencies(counts)
    sizing.latency_us = {f"p{mark}": percentile(latencies, mark) for mark in (50, 90, 99, 99.9)}
    for kind in range(len(placements)):
        if (own := latencies[traffic.kinds == kind]).size:
            sizing.work_p99_us[kind] = percentile(own, 99)
    for name, count in counts.items():
        busy = traffic.loads[name] / count
        sizing.pools.append(Pool(name, count, busy, traffic.mean_wait(name, counts)))
        if (users := traffic.requests_for(name)) < requests_to_settle(count, busy):
            sizing.warnings.append(
                f"{name}: {users:,} requests are few for a pool of {count:,} that is {busy:.0%} "
                "busy, so its waits are rough; raise --requests"
            )
    return sizing


def _explain(
    placements: Sequence[Placement], traffic: Traffic, p99_us: float, fixed: Counts
) -> str:
    if (floor := percentile(traffic.unloaded, 99)) > p99_us:
        slow = min(placements, key=lambda each: abs(each.cost.total_us - floor))
        parts = [f"{slow.cost.host_us:,.1f} µs on the host"]
        if slow.cost.cycles:
            parts.append(f"{slow.cost.device_us:,.1f} µs on {slow.engine.info.name}")
        return (
            f"even with no waiting the p99 is {floor:,.1f} µs, "
            f"since {slow.work.label} takes {' and '.join(parts)}"
        )
    load = traffic.loads[HOST]
    if fixed[HOST] < least_stable(load):
        return (
            f"the host's share keeps {load:,.2f} of its cores busy, so --host-cores must be at "
            f"least {least_stable(load):,}"
        )
    best = percentile(traffic.latencies(fixed), 99)
    return f"waiting for the host alone brings the p99 to {best:,.1f} µs; raise --host-cores"
