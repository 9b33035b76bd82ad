"""Joins each endpoint's codec to what does its work, for either protocol."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from ringmill.api.codec import BULKY_BYTES, MessageCodec, OperationCodec, Wire
from ringmill.api.endpoints import DATA_CALLS, KEY_CALLS, LISTINGS, OPERATIONS, Fields, Kind
from ringmill.server.front.memory import MemoryBudget, Reservation
from ringmill.server.operations.context import Context
from ringmill.server.operations.dispatcher import Dispatcher
from ringmill.server.operations.key_service import KeyService
from ringmill.server.operations.listings import Listings
from ringmill.server.telemetry.journal import Journal
from ringmill.server.telemetry.metrics import NONE, UNKNOWN, Metrics
from ringmill.server.telemetry.records import RequestRecord
from ringmill.server.telemetry.summaries import Headers, Progress

_T = TypeVar("_T")

_OUTPUT_BYTES = 2048
"""About the most that a key, a ciphertext or an integer of a reply takes."""
# Translation holds the GIL, so more threads would only have more half-read messages in memory.
_TRANSLATOR = ThreadPoolExecutor(1, "translate")


class Backend(NamedTuple):
    dispatcher: Dispatcher
    keys: KeyService
    listings: Listings
    metrics: Metrics
    journal: Journal
    memory: MemoryBudget


class Handler(ABC):
    def __init__(
        self,
        wire: Wire,
        name: str,
        metrics: Metrics | None,
        journal: Journal,
        labels: tuple[str, str],
    ) -> None:
        self.endpoint = wire.endpoint
        self._transport = wire.transport
        self._name = name
        self._metrics = metrics
        self._journal = journal
        self._labels = labels

    def record(self, peer: Callable[[], str], headers: Headers) -> RequestRecord:
        progress = Progress(*self._labels)
        return RequestRecord(
            self._metrics, self._journal, self._name, self._transport, progress, peer, headers
        )

    @abstractmethod
    async def answer(
        self, payload: bytes, context: Context, memory: Reservation, in_url: Fields | None = None
    ) -> bytes:
        """`in_url` has the fields of a REST request that are not in its body."""


class _OperationHandler(Handler):
    def __init__(self, wire: Wire, backend: Backend) -> None:
        self._codec = OperationCodec(wire)
        self._dispatcher = backend.dispatcher
        endpoint = wire.endpoint
        outputs = [
            f for f in endpoint.outputs if f.kind is not Kind.COUNT and f.name != "fingerprint"
        ]
        self._result_bytes = _OUTPUT_BYTES * len(outputs)
        self._returns_its_data = endpoint in DATA_CALLS
        labels = UNKNOWN if endpoint.has_algorithm or endpoint in DATA_CALLS else NONE, UNKNOWN
        super().__init__(wire, self._codec.operation, backend.metrics, backend.journal, labels)

    async def answer(
        self, payload: bytes, context: Context, memory: Reservation, in_url: Fields | None = None
    ) -> bytes:
        read, write = self._codec.read, self._codec.write
        is_slow = len(payload) > self._codec.quick_bytes
        request = await _aside(read, payload) if is_slow else read(payload)
        data_bytes = len(payload) if self._returns_its_data else 0
        memory.grow(data_bytes + self._result_bytes * len(request.items))
        reply = await self._dispatcher.dispatch(request, context)
        return await _aside(write, reply) if request.bulky else write(reply)


class _MessageHandler(Handler):
    """Calls the service's method that has the endpoint's name, with the request's fields."""

    def __init__(
        self, wire: Wire, service: object, metrics: Metrics | None, journal: Journal
    ) -> None:
        super().__init__(wire, wire.endpoint.name, metrics, journal, (NONE, NONE))
        self._codec = MessageCodec(wire)
        self._call: Callable[..., Awaitable[Fields]] = getattr(service, wire.endpoint.name)

    async def answer(
        self, payload: bytes, context: Context, memory: Reservation, in_url: Fields | None = None
    ) -> bytes:
        read, bulky = self._codec.read, len(payload) > BULKY_BYTES
        fields = await _aside(read, payload, in_url) if bulky else read(payload, in_url)
        return await self._codec.write(await self._call(context, **fields), memory.fit_reply)


def make_handlers(wire: type[Wire], backend: Backend) -> list[Handler]:
    _, keys, listings, metrics, journal, _ = backend
    return [
        *(_OperationHandler(wire(endpoint), backend) for endpoint in (*OPERATIONS, *DATA_CALLS)),
        *(_MessageHandler(wire(endpoint), keys, metrics, journal) for endpoint in KEY_CALLS),
        *(_MessageHandler(wire(endpoint), listings, None, journal) for endpoint in LISTINGS),
    ]


def _aside(translate: Callable[..., _T], *arguments: object) -> Awaitable[_T]:
    return asyncio.get_running_loop().run_in_executor(_TRANSLATOR, translate, *arguments)
