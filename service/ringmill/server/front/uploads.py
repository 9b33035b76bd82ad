"""Receives gRPC messages, a few at a time.

gRPC tells a message's size only once all of it is in memory. Until it is asked for, no more than
a stream's window of it arrives, so the number of messages being read bounds the memory.
"""

import asyncio
import time
from typing import Any

from ringmill.errors import OverloadedError
from ringmill.server.front.refusals import too_slow
from ringmill_accel import RingmillError

UPLOAD_OPTIONS = (("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 64 * 1024))

_WAITING = 1024
_PATIENCE_SECONDS = 2
"""How long a message may take to arrive while others wait for its place."""
_CHECK_SECONDS = 0.25


class Uploads:
    """Lives on the event loop. One timer serves every call, which is cheaper than one each."""

    def __init__(self, client_seconds: int, at_once: int) -> None:
        self._client_seconds = client_seconds
        self._at_once = self._free = at_once
        self._reading: dict[Any, float] = {}
        self._waiting: dict[asyncio.Future[None], float] = {}
        """Tasks and futures, with the time at which each began, oldest first."""
        self._checking = False

    async def receive(self, call: Any) -> bytes | None:
        """None at the end of the stream."""
        if not self._checking:
            self._check_soon()
        if self._free:
            self._free -= 1
        else:
            await self._wait_for_place()
        # By hand, since `asyncio.timeout` would be a twentieth of a small request's cost.
        task: Any = asyncio.current_task()
        began = self._reading[task] = time.monotonic()
        try:
            payload = await call.read()
        except asyncio.CancelledError:
            if task in self._reading or task.uncancel():  # It was not, or not only, `_check`.
                raise
            raise self._why_stopped(began) from None
        finally:
            self._reading.pop(task, None)
            self._pass_place_on()
        return payload if isinstance(payload, bytes) else None

    async def _wait_for_place(self) -> None:
        if len(self._waiting) >= _WAITING:
            self._turn_away(next(iter(self._waiting)))
        place = asyncio.get_running_loop().create_future()
        self._waiting[place] = time.monotonic()
        try:
            await place
        except asyncio.CancelledError:
            self._waiting.pop(place, None)
            if not place.cancelled() and not place.exception():
                self._pass_place_on()
            raise

    def _pass_place_on(self) -> None:
        """To the newest, so that a backlog of large or stalled calls holds up no fresh one."""
        while self._waiting:
            place, _ = self._waiting.popitem()
            if not place.done():
                place.set_result(None)
                return
        self._free += 1

    def _turn_away(self, place: "asyncio.Future[None]") -> None:
        del self._waiting[place]
        if not place.done():
            place.set_exception(_crowded())

    def _why_stopped(self, began: float) -> RingmillError:
        late = time.monotonic() - began >= self._client_seconds
        return too_slow(self._client_seconds) if late else _crowded()

    def _check_soon(self) -> None:
        self._checking = True
        asyncio.get_running_loop().call_later(_CHECK_SECONDS, self._check)

    def _check(self) -> None:
        now = time.monotonic()
        allowed = self._client_seconds
        if self._waiting:
            allowed = min(allowed, _PATIENCE_SECONDS)
        for task, began in list(self._reading.items()):
            if now - began >= allowed:
                del self._reading[task]
                task.cancel()
        for place, began in list(self._waiting.items()):
            if now - began >= self._client_seconds:
                self._turn_away(place)
        self._checking = False
        if self._free < self._at_once:
            self._check_soon()


def _crowded() -> OverloadedError:
    return OverloadedError("the server is receiving too many large or slow requests; retry in 1 s")
