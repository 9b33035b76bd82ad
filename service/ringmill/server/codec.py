"""What the dispatcher needs of a wire format."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from ringmill.constants import MAX_BATCH_ITEMS
from ringmill.server.endpoints import Fields, Route
from ringmill_accel import InvalidArgumentError, RingmillError, TooLargeError


class Transport(StrEnum):
    GRPC = "grpc"
    REST = "rest"


class Envelope(NamedTuple):
    """A request whose items are still in their wire form. A single request has one item."""

    engine: str
    algorithm: str
    items: Sequence[Any]


KeyReference = tuple[str, int | None]
"""A stored key's name and version."""


class Codec(ABC):
    """Translates one route's messages. It refuses only what it cannot read."""

    transport: Transport

    def __init__(self, route: Route) -> None:
        self.route = route
        self.has_algorithm = route.has_algorithm

    @abstractmethod
    def read_envelope(self, payload: bytes) -> Envelope: ...

    @abstractmethod
    def read_item(self, item: Any) -> list[Any]:
        """The values of the endpoint's inputs, in order."""

    def names_key(self, item: Any) -> bool:
        """Whether an item of an endpoint that takes stored keys has `key` or `key_version`."""
        return False

    def read_key(self, item: Any) -> KeyReference:
        raise NotImplementedError("no item of this codec names a key")

    @abstractmethod
    def write_single(self, result: Any, report: Fields) -> bytes: ...

    @abstractmethod
    def write_batch(self, results: Sequence[Any | RingmillError], report: Fields) -> bytes: ...


def check_batch_size(size: int) -> None:
    if size == 0:
        raise InvalidArgumentError("items is empty; a batch needs at least one", "items")
    if size > MAX_BATCH_ITEMS:
        raise TooLargeError(
            f"the batch has {size} items; the limit is {MAX_BATCH_ITEMS}, so split it", "items"
        )
