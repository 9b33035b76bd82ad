"""The config file's `[[routes]]` and `[[shadows]]`."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from ringmill_accel import Algorithm, Operation, find_algorithm
from ringmill_accel.operations import find_operation

OneOrMore = BeforeValidator(lambda names: [names] if isinstance(names, str) else names)


class Rule(BaseModel):
    """An empty list of operations or algorithms matches them all."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    operations: Annotated[list[str], OneOrMore] = []
    algorithms: Annotated[list[str], OneOrMore] = []

    @field_validator("operations")
    @classmethod
    def _known_operations(cls, names: list[str]) -> list[str]:
        return [find_operation(name) for name in names]

    @field_validator("algorithms")
    @classmethod
    def _known_algorithms(cls, names: list[str]) -> list[str]:
        return [find_algorithm(name).name for name in names]

    def matches(self, operation: Operation, algorithm: Algorithm | None) -> bool:
        if self.operations and operation not in self.operations:
            return False
        return not self.algorithms or (algorithm is not None and algorithm.name in self.algorithms)


class RouteRule(Rule):
    engines: Annotated[list[str], OneOrMore, Field(min_length=1)]
    """In order of preference."""


class ShadowRule(Rule):
    engine: str
    share: Annotated[float, Field(gt=0, le=1)]
