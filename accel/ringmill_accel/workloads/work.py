"""One kind of request, and its seeded cases with the means to tell a right answer from a wrong one.

The keys in the cases come from a predictable generator, and protect nothing.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice
from random import Random
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from ringmill_accel.engine import Call, EngineInfo
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.errors import RingmillError
from ringmill_accel.operations import Item, Operation, Result

MAX_BATCH = 1024

_software = cache(SoftwareEngine)


@dataclass(frozen=True, slots=True)
class Case:
    item: Item[Any]
    expected: object = None
    """The item's result; None where the engine's randomness decides it."""
    trial: Callable[[Any], bool] | None = None
    """Tries out such a result, at the cost of a KEM operation or two."""

    def accepts(self, result: object) -> bool:
        if self.trial is None:
            return result == self.expected
        try:
            return self.trial(result)
        except (ValueError, RingmillError):  # It is not even well formed.
            return False


class Work(BaseModel):
    """One kind of request: a [[work]] table of a scenario.

    Each operation has a subclass in kinds/, which gives `operation` its default. The fields that
    it adds are also the lab's options, with their descriptions as the help.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    has_batch_form: ClassVar[bool] = True
    usual: ClassVar[Mapping[str, object]]
    """The lab's values for the fields that have no default."""

    operation: Operation
    engine: str = ""
    """Empty leaves the choice to the server."""
    optional: bool = False
    """Whether to leave it out where its engine is missing, rather than fail."""
    weight: Annotated[float, Field(gt=0, le=1e9)] = 1
    batch: Annotated[int, Field(ge=1, le=MAX_BATCH)] = 1
    """Items in a request."""
    cases: Annotated[int, Field(ge=1, le=1024)] = 16
    """Different inputs, which are used in turn."""

    @property
    def subject(self) -> str:
        raise NotImplementedError

    @property
    def label(self) -> str:
        return f"{self.operation} {self.subject}" + (f" ×{self.batch}" if self.batch > 1 else "")

    def draw_cases(self, source: Random) -> Iterator[Case]:
        """Endless ones, which differ only in their secrets."""
        raise NotImplementedError

    @classmethod
    def survey(cls, engine: EngineInfo) -> Iterator[Self]:
        """The kinds that `lab check` offers a core. It runs those that the core takes."""
        raise NotImplementedError

    @model_validator(mode="after")
    def _check_batch(self) -> Self:
        if self.batch > 1 and not self.has_batch_form:
            raise ValueError(f"{self.operation} has no batch form, so leave out batch")
        return self


def make_cases(work: Work, seed: int = 0) -> list[Case]:
    """The same inputs for the same seed, whatever the engine."""
    source = Random(f"{seed} {work.operation} {work.subject}")
    return list(islice(work.draw_cases(source), work.cases))


def in_software(item: Item[Result], source: Random | None = None) -> Result:
    return _software().run([item], Call(source.randbytes if source else None)).only()


def spelt_as_in(find: Callable[[str], Any]) -> AfterValidator:
    """For a field that holds a name, however it was typed."""
    return AfterValidator(lambda name: find(name).name)
