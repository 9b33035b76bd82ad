"""An operation's request and reply, as they are between the front ends and the dispatcher."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NotRequired, TypedDict

from ringmill.api.data_items import AnyOperation, DataOperation
from ringmill.api.endpoints import Endpoint
from ringmill.api.items import RequestItem
from ringmill.constants import MAX_BATCH_ITEMS
from ringmill_accel import InvalidArgumentError, Operation, RingmillError, TooLargeError
from ringmill_accel.names import Names

_OPERATIONS: dict[str, AnyOperation] = {each.value: each for each in (*Operation, *DataOperation)}
find_operation = Names("operation", _OPERATIONS, aliases={"hpke/open": "hpke_open"}).find


def operation_of(endpoint: Endpoint) -> AnyOperation:
    return find_operation(endpoint.single_name)


class Transport(StrEnum):
    GRPC = "grpc"
    REST = "rest"


@dataclass(slots=True)
class Request:
    operation: AnyOperation
    items: Sequence[RequestItem | RingmillError]
    """An item that could not be read is the error that says why."""
    engine: str = ""
    algorithm: str | None = None
    """None for an operation that has no algorithm. Empty if stored keys are to imply it."""
    batch: bool = False
    """Whether an item's refusal is one of the results. Otherwise it refuses the request."""
    bulky: bool = False
    """Whether going through the items would hold up the event loop."""


class Report(TypedDict):
    """The API's message of that name."""

    engine: str
    queue_us: float
    wall_us: float
    host_us: NotRequired[float]
    cycles: NotRequired[int]
    clock_mhz: NotRequired[float]
    device_us: NotRequired[float]
    units: NotRequired[dict[str, int]]
    steps: NotRequired[list[dict[str, str | int]]]


@dataclass(slots=True)
class Reply:
    results: list[Any | RingmillError]
    report: Report


def check_batch_size(size: int) -> None:
    if size == 0:
        raise InvalidArgumentError("items is empty; a batch needs at least one", "items")
    if size > MAX_BATCH_ITEMS:
        raise TooLargeError(
            f"the batch has {size} items; the limit is {MAX_BATCH_ITEMS}, so split it", "items"
        )
