"""Gathers an `AsyncClient`'s concurrent calls into batches, and hands each its own result."""

import asyncio
import copy
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ringmill.api.endpoints import ENDPOINTS, Endpoint, Fields
from ringmill.client.methods import PreparedCall
from ringmill.client.replies import read_batch
from ringmill.client.request_ids import LAST_REQUEST_ID
from ringmill_common.errors import (
    InvalidArgumentError,
    RingmillError,
    TooLargeError,
    UnsupportedError,
)

_MOST_ITEMS = 256
_MOST_BYTES = 1024 * 1024
_LARGEST_ITEM_BYTES = 64 * 1024
_SHARED_FIELDS = ("engine", "algorithm")


@dataclass(slots=True)
class _Gathering:
    """Calls of one method that can share a batch."""

    call: PreparedCall
    shared: Fields
    timer: asyncio.TimerHandle
    waiting: dict[asyncio.Future[Any], Fields] = field(default_factory=dict)
    """Each call's item. Its future gives its reply, its error, or None if it is to go alone."""
    size: int = 0


class Gatherer:
    """Lives on the client's event loop."""

    def __init__(self, seconds: float, send: Callable[[PreparedCall], Awaitable[Any]]) -> None:
        self._seconds = seconds
        self._send = send
        self._open: dict[Hashable, _Gathering] = {}
        self._sending: set[asyncio.Task[None]] = set()

    async def send(self, call: PreparedCall) -> Any:
        size = call.request.ByteSize()
        # A batch has one request id.
        if not call.read_row or call.request_id or size > _LARGEST_ITEM_BYTES:
            return await self._send(call)
        if (result := await self._join(call, size)) is None:
            return await self._send(call)
        LAST_REQUEST_ID.set(result.request_id)
        if isinstance(result, RingmillError):
            raise result
        return result

    def flush(self) -> None:
        for kind in list(self._open):
            self._start(kind)

    def _join(self, call: PreparedCall, size: int) -> asyncio.Future[Any]:
        item = {described.name: value for described, value in call.request.ListFields()}
        shared = {name: item.pop(name) for name in _SHARED_FIELDS if name in item}
        # A batch has one KEM. Where a stored key implies it, only that key is sure to have it.
        implies_kem = call.endpoint.has_algorithm and "algorithm" not in shared
        # What refuses a stored key, such as an outage of the store, refuses its whole batch.
        kind = call.read_row, *shared.items(), item.get("key") if implies_kem else "key" in item

        loop = asyncio.get_running_loop()
        if not (gathering := self._open.get(kind)):
            timer = loop.call_later(self._seconds, self._start, kind)
            gathering = self._open[kind] = _Gathering(call, shared, timer)
        result = loop.create_future()
        gathering.waiting[result] = item
        gathering.size += size
        if len(gathering.waiting) == _MOST_ITEMS or gathering.size >= _MOST_BYTES:
            self._start(kind)
        return result

    def _start(self, kind: Hashable) -> None:
        gathering = self._open.pop(kind)
        gathering.timer.cancel()
        task = asyncio.create_task(self._deliver(gathering))
        self._sending.add(task)
        task.add_done_callback(self._sending.discard)

    async def _deliver(self, gathering: _Gathering) -> None:
        items = {each: item for each, item in gathering.waiting.items() if not each.cancelled()}
        results: list[Any] = [None] * len(items)
        try:
            if len(items) > 1:
                results = (await self._send(_batch_of(gathering, list(items.values())))).results
        except (InvalidArgumentError, TooLargeError, UnsupportedError):
            pass  # The batch may be more than a simulated engine takes, though no item is.
        except RingmillError as error:
            results = [copy.copy(error) for _ in items]
        finally:
            for waiting, result in zip(items, results, strict=True):
                if not waiting.cancelled():
                    waiting.set_result(result)


def _batch_of(gathering: _Gathering, items: list[Fields]) -> PreparedCall:
    call = gathering.call
    assert call.read_row
    batch: Endpoint = ENDPOINTS[f"Batch{call.endpoint.single_name}"]
    request = batch.request_class(items=items, **gathering.shared)
    return PreparedCall(batch, request, "", call.repeatable, partial(read_batch, call.read_row))
