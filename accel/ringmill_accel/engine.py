"""The interface that every engine implements."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, NoReturn

from ringmill_accel._native import Cancellation, Recording
from ringmill_accel._native import PauseFlag as PauseFlag
from ringmill_accel.algorithms import Algorithm
from ringmill_accel.cost import Estimate, HardwareCost
from ringmill_accel.errors import CancelledError, EngineFaultError, RingmillError, UnsupportedError
from ringmill_accel.operations import Item, Operation, Result, Results


class EngineKind(StrEnum):
    SOFTWARE = "software"
    RTL = "rtl"


@dataclass(frozen=True, slots=True)
class EngineInfo:
    name: str
    description: str
    operations: tuple[Operation, ...]
    algorithms: tuple[Algorithm, ...] = ()
    kind: EngineKind = EngineKind.SOFTWARE
    clock_mhz: float = 0
    units: tuple[str, ...] = ()
    clock_timed: bool = False
    """Whether `clock_mhz` comes from timing the design. Otherwise it is assumed."""


class Pause(NamedTuple):
    """How a scheduler lends a batch's engine to shorter work, between two of its items."""

    wanted: PauseFlag
    wait: Callable[[], None]
    """Returns when the batch may go on."""


@dataclass(slots=True)
class Call:
    """What an engine call takes beside its items."""

    random: Callable[[int], bytes] | None = None
    """Gives that many bytes for each draw, so that a call can be replayed. None is the system's."""
    cancellation: Cancellation = field(default_factory=Cancellation)
    hardware: HardwareCost | None = None
    """Left here by an engine that counts cycles."""
    pause: Pause | None = None
    recording: Recording | None = None
    """For the lab. An engine of native code keeps the call's draws and its core's replies there."""

    def before_item(self) -> None:
        """Lets shorter work go first, and raises if the call is cancelled. Hold no lock here."""
        if self.pause and self.pause.wanted.take():
            self.pause.wait()
        self.raise_if_cancelled()

    def raise_if_cancelled(self) -> None:
        if self.cancellation.cancelled:
            raise CancelledError("the request was cancelled")


@dataclass(slots=True)
class Outcome(Generic[Result]):
    results: list[Result | RingmillError]
    wall_us: float
    hardware: HardwareCost | None

    def only(self) -> Result:
        """The result of a batch of one; raises its error if it was refused."""
        (result,) = self.results
        if isinstance(result, RingmillError):
            raise result
        return result


class Engine:
    """Runs batches of items, from any number of threads at once.

    A subclass sets `info`, and has a method `(items, call)` named after each operation that it
    lists there. That method gets a batch that is not empty, has one algorithm, and has passed
    `check`. It gives the batch's `Results`.
    """

    info: EngineInfo
    fault: str = ""
    """Why the engine cannot work at all; empty if it can."""
    takes_random_source: bool = False
    """Whether it never refuses a `Call.random`, so that another engine can replay its draws."""
    fitting_work: Mapping[str, object] = MappingProxyType({})
    """Keys of a scenario's [[work]] table, for tests of an engine that the usual sizes miss."""

    def run(self, items: Sequence[Item[Result]], call: Call | None = None) -> Outcome[Result]:
        """Runs items of one operation and one algorithm. A bad item does not stop the others."""
        if len(items) > 1 and len(set(map(_kind_of_work, items))) > 1:
            raise ValueError("the items of a batch must share their operation and algorithm")
        refusals = list(map(self.refusal, items))
        if not any(refusals):
            return self.run_accepted(items, call or Call())
        accepted = [item for item, refusal in zip(items, refusals, strict=True) if not refusal]
        outcome = self.run_accepted(accepted, call or Call())
        computed = iter(outcome.results)
        return replace(outcome, results=[refusal or next(computed) for refusal in refusals])

    def run_accepted(self, items: Sequence[Item[Result]], call: Call) -> Outcome[Result]:
        """`run`, for a caller that has already found that no item has a `refusal`."""
        start = time.perf_counter()
        results = list(getattr(self, items[0].operation)(items, call)) if items else []
        if len(results) != len(items):
            raise EngineFaultError(
                f"engine {self.info.name} gave {len(results)} results for {len(items)} items"
            )
        return Outcome(results, (time.perf_counter() - start) * 1e6, call.hardware)

    def refusal(self, item: Item[Any]) -> RingmillError | None:
        """Why this engine would not run the item, as far as can be told without running it."""
        try:
            item.check()
            self.check(item)
        except RingmillError as error:
            return error.detached()
        return None

    def check(self, item: Item[Any]) -> None:
        """Raises `UnsupportedError` for a valid item that is beyond this engine."""
        if item.operation not in self.info.operations:
            self._cannot(item.operation)
        algorithm = getattr(item, "algorithm", None)
        if algorithm and algorithm not in self.info.algorithms:
            self._cannot(algorithm.name)

    def estimate_seconds(self, items: Sequence[Item[Any]]) -> float:
        """A rough upper guess at `run`'s time, for scheduling. It is never reported."""
        return math.inf

    def estimate_cost(self, items: Sequence[Item[Any]]) -> Estimate:
        """What a scheduler asks. A simulated engine adds its cycles."""
        return Estimate(self.estimate_seconds(items))

    def run_operation(self, items: Sequence[Item[Result]], call: Call) -> Results[Result]:
        """Stands behind each operation's method, for an engine that does them all in one way."""
        self._cannot(items[0].operation)

    def _cannot(self, what: str) -> NoReturn:
        raise UnsupportedError(f"engine {self.info.name} cannot do {what}", "engine")


def _delegate(self: Engine, items: Sequence[Item[Result]], call: Call) -> Results[Result]:
    return self.run_operation(items, call)


for _operation in Operation:
    setattr(Engine, _operation, _delegate)


def _kind_of_work(item: Item[Any]) -> tuple[Operation, Algorithm | None]:
    return item.operation, getattr(item, "algorithm", None)
