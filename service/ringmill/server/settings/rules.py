"""The config file's `[[routes]]` and `[[shadows]]`."""

from collections.abc import Set
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from ringmill.api.requests import find_operation
from ringmill_accel import KeyAlgorithm, find_key_algorithm

OneOrMore = BeforeValidator(lambda names: [names] if isinstance(names, str) else names)
OperationName = Annotated[str, AfterValidator(lambda name: find_operation(name))]


class Rule(BaseModel):
    """An empty list of operations or algorithms matches them all."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    operations: Annotated[list[OperationName], OneOrMore] = []
    algorithms: Annotated[list[str], OneOrMore] = []

    @field_validator("algorithms")
    @classmethod
    def _known_algorithms(cls, names: list[str]) -> list[str]:
        return [find_key_algorithm(name).name for name in names]

    def matches(self, operations: Set[str], algorithm: KeyAlgorithm | None) -> bool:
        """A KEM's step of another operation goes by both names."""
        if self.operations and operations.isdisjoint(self.operations):
            return False
        return not self.algorithms or (algorithm is not None and algorithm.name in self.algorithms)


class RouteRule(Rule):
    engines: Annotated[list[str], OneOrMore, Field(min_length=1)]
    """In order of preference."""


class ShadowRule(Rule):
    engine: str
    share: Annotated[float, Field(gt=0, le=1)]
