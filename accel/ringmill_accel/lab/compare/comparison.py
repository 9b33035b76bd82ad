"""One kind of work on many engines."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ringmill_accel.engine import Engine
from ringmill_accel.engines import default_engine_names
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.errors import InvalidArgumentError, RingmillError, UnsupportedError
from ringmill_accel.lab.measurement import (
    Cost,
    Method,
    Trial,
    announce_synthesis,
    area_of,
    core_names,
    open_engines,
)
from ringmill_accel.lab.synthesis.area import Gates
from ringmill_accel.simulation.compiler import Progress
from ringmill_accel.workloads import Work


@dataclass
class Entry:
    engine: Engine
    cost: Cost
    area: Gates | None = None

    @property
    def name(self) -> str:
        return self.engine.info.name


@dataclass
class Comparison:
    """An engine that refuses the work or fails at it is noted, and does not stop the others."""

    trial: Trial
    entries: list[Entry] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)
    """The reason, by engine."""
    failed: dict[str, str] = field(default_factory=dict)
    """The same for wrong answers, and for designs that hang or do not build."""

    def add(self, engine: Engine) -> None:
        if refusal := self.trial.refusal(engine):
            self.note(engine.info.name, refusal)
            return
        try:
            self.entries.append(Entry(engine, self.trial.measure(engine)))
        except RingmillError as error:
            self.note(engine.info.name, error)

    def note(self, name: str, error: RingmillError) -> None:
        is_refusal = isinstance(error, InvalidArgumentError | UnsupportedError)
        (self.refused if is_refusal else self.failed)[name] = error.message

    def add_areas(self, progress: Progress) -> None:
        cores = [entry for entry in self.entries if isinstance(entry.engine, SimulatedEngine)]
        announce_synthesis(len(cores), progress)
        for entry in cores:
            try:
                entry.area = area_of(entry.engine, progress)
            except RingmillError as error:
                self.failed[entry.name] = error.message


def compare(work: Work, only: Iterable[str], more: Iterable[str], method: Method) -> Comparison:
    """The engines in `only`, or else every default one, and those in `more`; the quickest first."""
    trial, progress = Trial(work, method), method.progress
    offered = open_engines(only, progress) or [
        engine
        for engine in open_engines(default_engine_names(), progress)
        if work.operation in engine.info.operations
    ]
    engines = {each.info.name: each for each in offered + open_engines(more, progress)}
    method.clocks.expect(core_names(engines.values()))
    comparison = Comparison(trial)
    for engine in engines.values():
        comparison.add(engine)
    comparison.entries.sort(key=lambda entry: entry.cost.total_us)
    if method.area:
        comparison.add_areas(method.progress)
    return comparison
