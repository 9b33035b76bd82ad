"""`Client` and `AsyncClient`, which differ only in how they wait."""

import asyncio
import math
import time
from numbers import Real
from typing import Any, Self

import grpc

from ringmill.api.endpoints import ENDPOINTS, Endpoint
from ringmill.api.messages import wrong_type
from ringmill.channel import (
    CHANNEL_OPTIONS,
    Tls,
    channel_credentials,
    token_metadata,
    translate_failure,
)
from ringmill.client.arguments import check_count
from ringmill.client.arithmetic import ArithmeticMethods
from ringmill.client.attempts import RECONNECT_OPTIONS, Attempts
from ringmill.client.data import DataMethods
from ringmill.client.gathering import Gatherer
from ringmill.client.kem import KemMethods
from ringmill.client.keys import KeyMethods
from ringmill.client.listings import ListingMethods
from ringmill.client.methods import PreparedCall, implement
from ringmill.client.request_ids import LAST_REQUEST_ID
from ringmill.client.signing import SigningMethods
from ringmill.constants import DEFAULT_TARGET
from ringmill.errors import REQUEST_ID_HEADER, ArgumentError
from ringmill_common.errors import CancelledError, RingmillError

# gRPC takes a deadline that is centuries away for one that has passed.
_LONGEST_TIMEOUT_SECONDS = 10**9
_LONGEST_GATHERING_SECONDS = 1


class _BaseClient(
    DataMethods, SigningMethods, KemMethods, ArithmeticMethods, KeyMethods, ListingMethods
):
    def __init__(
        self,
        target: str = DEFAULT_TARGET,
        *,
        timeout: float | None = None,
        token: str | None = None,
        tls: Tls | None = None,
        retries: int = 0,
    ) -> None:
        """`target` is the server's gRPC address.

        `timeout` bounds each call in seconds, with all of its attempts. A call that is safe to
        repeat is sent up to `retries` more times while the server is unavailable or overloaded.
        `token` defaults to RINGMILL_TOKEN, or else to what the file RINGMILL_TOKEN_FILE holds.
        """
        if not isinstance(target, str | bytes):
            raise wrong_type("target", "a str", target, f"write it like {DEFAULT_TARGET!r}")
        self._target = target
        self._timeout = _check_seconds(timeout, "timeout")
        self._retries = check_count(retries, "retries")
        self._token = token_metadata(token)
        self._credentials = None if tls is None else channel_credentials(tls)
        self._closed = False
        self._set_up()

    def _set_up(self) -> None:
        raise NotImplementedError

    def _open(self, api: Any) -> None:
        """`api` is `grpc` or `grpc.aio`."""
        options = CHANNEL_OPTIONS + (RECONNECT_OPTIONS if self._retries else ())
        if self._credentials:
            self._channel = api.secure_channel(self._target, self._credentials, options)
        else:
            self._channel = api.insecure_channel(self._target, options)
        self._stubs = {endpoint: _stub(self._channel, endpoint) for endpoint in ENDPOINTS.values()}

    def _require_open(self) -> None:
        if self._closed:
            raise ArgumentError("the client is closed; make a new one")

    def _begin(self, call: PreparedCall) -> tuple[Attempts, tuple[tuple[str, str], ...]]:
        """The call's attempts, and the metadata that each carries."""
        LAST_REQUEST_ID.set(call.request_id)
        named = ((REQUEST_ID_HEADER, call.request_id),) if call.request_id else ()
        return Attempts(self._timeout, self._retries if call.repeatable else 0), self._token + named

    def _failure(self, call: PreparedCall, failure: Any) -> RingmillError:
        error = translate_failure(failure, self._target)
        error.request_id = _note_request_id(call, failure.trailing_metadata())
        return error


@implement
class Client(_BaseClient):
    """One connection, which any number of threads may share.

    Every operation takes an `engine`, which must then run it, and every method a `request_id`.
    A call that fails raises a `RingmillError`; a batch returns its items' errors instead.
    """

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Calls that are still under way raise `CancelledError`."""
        self._closed = True
        self._channel.close()

    def _set_up(self) -> None:
        self._open(grpc)

    def _send(self, call: PreparedCall) -> Any:
        self._require_open()
        attempts, metadata = self._begin(call)
        send = self._stubs[call.endpoint].with_call
        while not self._closed:
            try:
                response, rpc = send(call.request, attempts.seconds_left(), metadata)
            except grpc.RpcError as failure:
                error = self._failure(call, failure)
            else:
                return call.read(response, _note_request_id(call, rpc.trailing_metadata()))
            if (pause := attempts.pause_after(error)) is None:
                raise error
            time.sleep(pause)
        raise _closed_meanwhile(call)


@implement
class AsyncClient(_BaseClient):
    """`Client` for asyncio: the same methods, as coroutines.

    Any number of tasks may share it, in the event loop that makes its first call.
    """

    def __init__(
        self,
        target: str = DEFAULT_TARGET,
        *,
        timeout: float | None = None,
        token: str | None = None,
        tls: Tls | None = None,
        retries: int = 0,
        gather_seconds: float | None = None,
    ) -> None:
        """Takes `Client`'s arguments, and one more.

        With `gather_seconds`, a call waits so long for others of its kind, and they travel as one
        batch. Each still returns its own reply or raises its own error.
        """
        super().__init__(target, timeout=timeout, token=token, tls=tls, retries=retries)
        seconds = _check_seconds(gather_seconds, "gather_seconds")
        if seconds is not None and not 0 <= seconds <= _LONGEST_GATHERING_SECONDS:
            raise ArgumentError(
                f"gather_seconds must be from 0 to {_LONGEST_GATHERING_SECONDS}", "gather_seconds"
            )
        self._gatherer = None if seconds is None else Gatherer(seconds, self._send_now)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Calls that are still under way raise Ringmill's `CancelledError`."""
        self._closed = True
        if self._gatherer:
            self._gatherer.flush()
        if self._loop:
            await self._channel.close()

    def _set_up(self) -> None:
        # A channel belongs to a loop, and a client is often made before its loop runs.
        self._loop: asyncio.AbstractEventLoop | None = None

    def _join_loop(self) -> None:
        loop = asyncio.get_running_loop()
        if not self._loop:
            self._open(grpc.aio)
            self._loop = loop
        elif self._loop is not loop:
            raise ArgumentError("the client belongs to another event loop; make one for each loop")

    async def _send(self, call: PreparedCall) -> Any:
        self._require_open()
        self._join_loop()
        return await (self._gatherer.send(call) if self._gatherer else self._send_now(call))

    async def _send_now(self, call: PreparedCall) -> Any:
        attempts, metadata = self._begin(call)
        send = self._stubs[call.endpoint]
        while not self._closed:
            rpc = send(call.request, timeout=attempts.seconds_left(), metadata=metadata)
            try:
                response = await rpc
            except grpc.RpcError as failure:
                error = self._failure(call, failure)
            except asyncio.CancelledError:
                # gRPC also raises this when the channel closes, in a task that nobody cancelled.
                if ((task := asyncio.current_task()) and task.cancelling()) or not self._closed:
                    raise
                break
            else:
                return call.read(response, _note_request_id(call, await rpc.trailing_metadata()))
            if (pause := attempts.pause_after(error)) is None:
                raise error
            await asyncio.sleep(pause)
        raise _closed_meanwhile(call)


def _check_seconds(seconds: object, name: str) -> float | None:
    if seconds is None:
        return None
    if not isinstance(seconds, Real):
        raise wrong_type(name, "a number", seconds, "give it in seconds, or leave it out")
    if math.isnan(seconds):
        raise ArgumentError(f"{name} must be a number of seconds, not NaN", name)
    return min(float(seconds), _LONGEST_TIMEOUT_SECONDS)


def _stub(channel: Any, endpoint: Endpoint) -> Any:
    return channel.unary_unary(
        endpoint.rpc_path,
        endpoint.request_class.SerializeToString,
        endpoint.response_class.FromString,
        _registered_method=True,
    )


def _note_request_id(call: PreparedCall, trailers: Any) -> str:
    """The id that the server used or, if it did not answer, the one that was sent."""
    request_id: str = dict(tuple(trailers or ())).get(REQUEST_ID_HEADER, call.request_id)
    LAST_REQUEST_ID.set(request_id)
    return request_id


def _closed_meanwhile(call: PreparedCall) -> CancelledError:
    error = CancelledError("the client was closed before the call ended")
    error.request_id = call.request_id
    return error
