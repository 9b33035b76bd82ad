"""gRPC's health and reflection services. They need no token, so their messages are bounded here."""

from collections.abc import AsyncIterator, Iterable
from typing import Any

import grpc
from google.protobuf.message import DecodeError
from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_reflection.v1alpha import reflection
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest, ServerReflectionResponse

from ringmill.errors import status_of
from ringmill.server.front.uploads import Uploads
from ringmill_accel import InvalidArgumentError, RingmillError, TooLargeError

_LONGEST_BYTES = 8 * 1024
# Each service has places of its own, since an idle reflection stream holds one.
_AT_ONCE = 3


class OpenServices:
    def __init__(self, services: Iterable[str], client_seconds: int) -> None:
        self.health = health.aio.HealthServicer()
        names = [*services, health.SERVICE_NAME, reflection.SERVICE_NAME]
        self._reflection: Any = reflection.aio.ReflectionServicer(names)
        self._health_uploads = Uploads(client_seconds, _AT_ONCE)
        self._reflection_uploads = Uploads(client_seconds, _AT_ONCE)

    def handlers(self) -> dict[str, dict[str, Any]]:
        """By service and method. All are declared as streams, so that we choose when to read."""
        one, many = grpc.stream_unary_rpc_method_handler, grpc.stream_stream_rpc_method_handler
        status = HealthCheckResponse.SerializeToString
        description = ServerReflectionResponse.SerializeToString
        return {
            health.SERVICE_NAME: {
                "Check": one(self._check, response_serializer=status),
                "Watch": many(self._watch, response_serializer=status),
            },
            reflection.SERVICE_NAME: {
                "ServerReflectionInfo": many(self._reflect, response_serializer=description)
            },
        }

    async def _check(self, _: object, call: Any) -> Any:
        return await self.health.Check(await self._health_request(call), call)

    async def _watch(self, _: object, call: Any) -> None:
        await self.health.Watch(await self._health_request(call), call)

    async def _health_request(self, call: Any) -> Any:
        request = await _next_request(self._health_uploads, HealthCheckRequest, call)
        if request is None:
            await call.abort(grpc.StatusCode.INVALID_ARGUMENT, "the call has no message")
        return request

    async def _reflect(self, _: object, call: Any) -> None:
        async def requests() -> AsyncIterator[Any]:
            uploads = self._reflection_uploads
            while request := await _next_request(uploads, ServerReflectionRequest, call):
                yield request

        async for response in self._reflection.ServerReflectionInfo(requests(), call):
            await call.write(response)


async def _next_request(uploads: Uploads, kind: Any, call: Any) -> Any:
    """None at the end of the stream."""
    try:
        return _parse(kind, await uploads.receive(call))
    except RingmillError as error:
        # gRPC keeps the exception that ends the call, and so whatever that refers to.
        await call.abort(grpc.StatusCode[status_of(error).code], error.detached().message)


def _parse(kind: Any, payload: bytes | None) -> Any:
    if payload is None:
        return None
    if len(payload) > _LONGEST_BYTES:
        raise TooLargeError(f"the message is over this service's limit of {_LONGEST_BYTES} bytes")
    try:
        return kind.FromString(payload)
    except DecodeError:
        raise InvalidArgumentError(f"the message is not a {kind.DESCRIPTOR.full_name}") from None
