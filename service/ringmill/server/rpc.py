"""The gRPC front end. Handlers take bytes, so that an unreadable message is ours to refuse."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from ringmill.constants import MAX_MESSAGE_BYTES
from ringmill.errors import FIELD_TRAILER, REASON_TRAILER, RETRY_TRAILER, OverloadedError, status_of
from ringmill.server.connections import grpc_options
from ringmill.server.dispatcher import Dispatcher
from ringmill.server.endpoints import ROUTES
from ringmill.server.listings import LISTINGS, Listing
from ringmill.server.pool import Pool
from ringmill.server.proto_codec import ProtoCodec, parse
from ringmill.server.settings import Settings
from ringmill_accel import RingmillError

_Answer = Callable[[bytes], Awaitable[bytes]]


class RpcServer:
    def __init__(self, dispatcher: Dispatcher, pool: Pool, settings: Settings) -> None:
        answers: dict[MethodDescriptor, _Answer] = {
            **{route.method: partial(dispatcher.dispatch, ProtoCodec(route)) for route in ROUTES},
            **{listing.method: partial(_list, listing, pool) for listing in LISTINGS},
        }
        self._services: dict[str, dict[str, Any]] = defaultdict(dict)
        for method, answer in answers.items():
            self._services[method.containing_service.full_name][method.name] = _handler(answer)

        size_limit = ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES)
        self._server = grpc.aio.server(options=[size_limit, *grpc_options(settings)])
        self._server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(*service) for service in self._services.items()]
        )
        self._health = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        names = [*self._services, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self._server)

    async def start(self, address: str) -> int:
        """Returns the port."""
        port = self._server.add_insecure_port(address)
        for service in self._services:
            await self._health.set(service, health_pb2.HealthCheckResponse.SERVING)
        await self._server.start()
        return port

    async def stop(self, grace_seconds: float) -> None:
        await self._health.enter_graceful_shutdown()
        await self._server.stop(grace_seconds)


async def _list(listing: Listing, pool: Pool, payload: bytes) -> bytes:
    parse(GetMessageClass(listing.method.input_type), payload)
    response = GetMessageClass(listing.method.output_type)(**listing.describe(pool))
    return response.SerializeToString()


def _handler(answer: _Answer) -> "grpc.RpcMethodHandler[bytes, bytes]":
    async def handle(payload: bytes, context: "grpc.aio.ServicerContext[bytes, bytes]") -> bytes:
        try:
            return await answer(payload)
        except RingmillError as error:
            status = status_of(error)
            trailers = [(FIELD_TRAILER, error.field)]
            if status.reason:
                trailers.append((REASON_TRAILER, status.reason))
            if isinstance(error, OverloadedError):
                trailers.append((RETRY_TRAILER, f"{1000 * error.retry_after:.0f}"))
            await context.abort(grpc.StatusCode[status.code], error.message, tuple(trailers))

    return grpc.unary_unary_rpc_method_handler(handle)
