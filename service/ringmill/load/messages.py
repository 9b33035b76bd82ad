"""A scenario's work as the API's requests, and what the generator keeps of a reply."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ringmill.api.endpoints import DATA_CALLS, OPERATIONS, Endpoint, Fields
from ringmill.api.items import item_fields
from ringmill.api.requests import operation_of
from ringmill.load.stored import ByName
from ringmill_accel import Item, RingmillError
from ringmill_accel.operations import KemItem
from ringmill_accel.workloads import Work

_ENDPOINTS = {(operation_of(each), each.batch): each for each in (*OPERATIONS, *DATA_CALLS)}


class Answer(NamedTuple):
    results: list[object | RingmillError]
    engine: str
    cycles: int
    device_us: float
    queue_us: float


def endpoint_of(work: Work) -> Endpoint:
    return _ENDPOINTS[work.operation, work.batch > 1]


def request_fields(work: Work, items: Sequence[Item[Any]]) -> Fields:
    endpoint, envelope = endpoint_of(work), {"engine": work.engine}
    if isinstance(items[0], KemItem):
        envelope["algorithm"] = items[0].algorithm.name
    rows = [
        item.fields if isinstance(item, ByName) else item_fields(endpoint, item) for item in items
    ]
    return envelope | ({"items": rows} if endpoint.batch else rows[0])
