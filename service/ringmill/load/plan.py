"""What a run is to do, and each process's part of it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ringmill.channel import Tls
from ringmill.load.stored import StoredWork
from ringmill_accel import InvalidArgumentError
from ringmill_accel.names import Names, fold
from ringmill_accel.workloads import Scenario, Work
from ringmill_accel.workloads.kinds.kems import DecapsWork, KemWork

_TIMELINE_POINTS = 120


@dataclass(frozen=True)
class Plan:
    scenario: Scenario
    address: str
    """HOST:PORT for gRPC, or a URL for REST."""
    rest: bool
    tls: Tls | None
    headers: tuple[tuple[str, str], ...] = field(repr=False)
    duration: float
    timeout: float
    rate: float | None
    """Requests a second. With none, each reply is followed by the next request."""
    concurrency: int
    connections: int
    processes: int
    seed: int

    @property
    def interval(self) -> int:
        """The seconds that one point of the timeline covers."""
        return math.ceil(self.duration / _TIMELINE_POINTS)

    def part(self, process: int) -> Self:
        def share(total: int) -> int:
            return len(range(process, total, self.processes))

        return replace(
            self, concurrency=share(self.concurrency), connections=share(self.connections)
        )


def override(scenario: Scenario, engine: str, batch: int | None) -> Scenario:
    """Moves all work to one engine, as far as that can do it, and sets the size of batches."""

    def change(work: Work) -> Work:
        changes: dict[str, object] = {}
        if engine:
            changes |= {"engine": engine, "optional": True}
        if fold(engine) == "pyca" and isinstance(work, DecapsWork):
            changes["from_seed"] = True  # It takes no other form.
        if batch and work.has_batch_form:
            changes["batch"] = batch
        return work.model_copy(update=changes)

    return replace(scenario, work=tuple(map(change, scenario.work)))


def fit(scenario: Scenario, engines: Sequence[Mapping[str, Any]]) -> tuple[list[Work], list[str]]:
    """The work that these engines offer, and why the rest is left out."""
    find_engine = Names("engine", {engine["name"]: engine for engine in engines}).find

    def place_on_engine(work: Work) -> Work:
        engine = find_engine(work.engine)
        for step in work.steps if isinstance(work, StoredWork) else [work.operation]:
            if step not in engine["operations"]:
                raise InvalidArgumentError(f"engine {engine['name']} cannot do {step}")
        kem = work.algorithm if isinstance(work, KemWork | StoredWork) else ""
        if kem and kem not in engine["algorithms"]:
            raise InvalidArgumentError(f"engine {engine['name']} cannot do {kem}")
        return work.model_copy(update={"engine": engine["name"]})

    offered, reasons = [], []
    for work in scenario.work:
        try:
            offered.append(place_on_engine(work) if work.engine else work)
        except InvalidArgumentError as error:
            if not work.optional:
                raise InvalidArgumentError(f"the server cannot run {work.label}: {error}") from None
            reasons.append(error.message)
    if not offered:
        raise InvalidArgumentError(f"the server can run nothing of {scenario.name}: {reasons[0]}")
    return offered, list(dict.fromkeys(reasons))
