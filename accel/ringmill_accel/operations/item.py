"""What every operation says about itself."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from ringmill_accel import _native
from ringmill_accel.errors import RingmillError
from ringmill_accel.schemes import Schemes, choose_instruction_set, load_schemes

if TYPE_CHECKING:
    from ringmill_accel.operations import Operation

Result = TypeVar("Result")

Results = Iterable[Result | RingmillError]
"""For each item, in order, its result or the error that refused it."""

ITEM_SECONDS = 10e-6
"""What software spends on an item of arithmetic, however small."""
COEFFICIENT_SECONDS = 0.15e-6
"""What software spends on each coefficient of a ring."""


@dataclass(slots=True)
class NativeCall:
    """What an operation's binding takes beside its items."""

    run: _native.Run
    """Says whether the batch runs in software or on a core."""
    schemes: Schemes
    random: Callable[[int], bytes] | None


class KnownAnswer(NamedTuple):
    item: "Item[Any]"
    expected: object


class Item(ABC, Generic[Result]):
    """One operation with its inputs. An engine takes a batch of them."""

    __slots__ = ()
    operation: ClassVar["Operation"]

    @abstractmethod
    def check(self) -> None:
        """Raises if no engine could run this item."""

    @classmethod
    def run_natively(cls, items: Sequence[Self], native: NativeCall) -> Results[Result]:
        """Hands a batch to the operation's binding, for `software` and for every core."""
        raise NotImplementedError

    def agree(self, one: Result, other: Result) -> bool:
        """Whether two runs, with the same `Call.random`, both gave this item's result."""
        return one == other

    def software_seconds(self) -> float:
        """A rough upper guess at its time on `software`; infinite where there is none."""
        return math.inf

    @classmethod
    def known_answers(cls) -> Iterable[KnownAnswer]:
        """Quick items for the self-test. Each core that has the operation should take one."""
        return ()


def compute_natively(item: Item[Result]) -> Result:
    """In software, for code that lies below the engines. It raises a refusal."""
    run = _native.Run(_native.Cancellation(), None)
    call = NativeCall(run, load_schemes(choose_instruction_set()), None)
    (result,) = item.run_natively([item], call)
    if isinstance(result, RingmillError):
        raise result
    return result


def all_agree(
    items: Sequence[Item[Any]],
    ones: Results[Any],
    others: Results[Any],
    gist: Callable[[RingmillError], object] = type,
) -> bool:
    """Of two runs of one batch. Two refusals agree if they have the same `gist`."""

    def agree(item: Item[Any], one: Any, other: Any) -> bool:
        refusals = [gist(each) for each in (one, other) if isinstance(each, RingmillError)]
        return refusals[:1] == refusals[1:] if refusals else item.agree(one, other)

    return all(agree(*row) for row in zip(items, ones, others, strict=True))


def read_rows(result: Callable[..., Result], rows: list[Any]) -> Results[Result]:
    """A binding gives, for each item, an error or a tuple of bytes."""
    return [row if isinstance(row, RingmillError) else result(*row) for row in rows]
