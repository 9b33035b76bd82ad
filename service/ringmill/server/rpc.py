"""The gRPC front end. Handlers take bytes, so that an unreadable message is ours to refuse."""

import ssl
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from ringmill.constants import MAX_MESSAGE_BYTES
from ringmill.errors import (
    FIELD_TRAILER,
    REASON_TRAILER,
    REQUEST_ID_HEADER,
    RETRY_TRAILER,
    OverloadedError,
    status_of,
)
from ringmill.server.access import Access
from ringmill.server.caller import ANYONE, Caller
from ringmill.server.cohorts import Cohorts
from ringmill.server.connections import grpc_options, impatient_handler
from ringmill.server.dispatcher import Dispatcher
from ringmill.server.endpoints import ROUTES
from ringmill.server.key_routes import KEY_ROUTES
from ringmill.server.key_service import KeyService
from ringmill.server.listings import LISTINGS, Listing
from ringmill.server.logs import begin_request, log_refusal
from ringmill.server.pool import Pool
from ringmill.server.proto_codec import ProtoCodec, parse
from ringmill.server.settings import Settings
from ringmill_accel import RingmillError

_Answer = Callable[[bytes, Caller], Awaitable[bytes]]


class RpcServer:
    def __init__(
        self,
        dispatcher: Dispatcher,
        pool: Pool,
        settings: Settings,
        access: Access,
        keys: KeyService,
    ) -> None:
        codecs = {route.method: ProtoCodec(route) for route in ROUTES}
        answers: dict[MethodDescriptor, _Answer] = {
            **{method: partial(dispatcher.dispatch, codec) for method, codec in codecs.items()},
            **{route.method: partial(route.answer_rpc, keys) for route in KEY_ROUTES},
            **{listing.method: partial(_list, listing, pool) for listing in LISTINGS},
        }
        cohorts = Cohorts()
        self._services: dict[str, dict[str, Any]] = defaultdict(dict)
        for method, answer in answers.items():
            count = partial(dispatcher.dispatch, codecs[method]) if method in codecs else None
            handler = _handler(access, cohorts, answer, count, settings.client_timeout_seconds)
            self._services[method.containing_service.full_name][method.name] = handler

        size_limit = ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES)
        self._server = grpc.aio.server(options=[size_limit, *grpc_options(settings)])
        self._tls = access.tls
        for service, handlers in self._services.items():
            self._server.add_registered_method_handlers(service, handlers)
        self._health = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        names = [*self._services, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self._server)

    async def start(self, address: str) -> int:
        """Returns the port."""
        if self._tls:
            port = self._server.add_secure_port(address, self._tls.rpc_credentials())
        else:
            port = self._server.add_insecure_port(address)
        for service in self._services:
            await self._health.set(service, health_pb2.HealthCheckResponse.SERVING)
        await self._server.start()
        return port

    async def stop(self, grace_seconds: float) -> None:
        await self._health.enter_graceful_shutdown()
        await self._server.stop(grace_seconds)


async def _list(listing: Listing, pool: Pool, payload: bytes, caller: Caller) -> bytes:
    parse(GetMessageClass(listing.method.input_type), payload)
    response = GetMessageClass(listing.method.output_type)(**listing.describe(pool))
    return response.SerializeToString()


def _identify(access: Access, headers: Mapping[str, Any], context: Any) -> Caller:
    access.refuse_web_pages(headers.get("origin"))
    certificate = None
    if access.tls and (found := context.auth_context().get("x509_pem_cert")):
        certificate = ssl.PEM_cert_to_DER_cert(found[0].decode())
    return access.identify(headers.get("authorization", ""), certificate)


def _handler(
    access: Access,
    cohorts: Cohorts,
    answer: _Answer,
    count: Callable[[RingmillError], Awaitable[bytes]] | None,
    seconds: int,
) -> "grpc.RpcMethodHandler[bytes, bytes]":
    """`count` puts in the metrics an operation that is turned away before `answer` sees it."""

    async def handle(payload: bytes, context: "grpc.aio.ServicerContext[bytes, bytes]") -> bytes:
        await cohorts.join()
        headers: dict[str, Any] = dict(context.invocation_metadata() or ())
        request_id = (REQUEST_ID_HEADER, begin_request(headers.get(REQUEST_ID_HEADER, "")))
        context.set_trailing_metadata((request_id,))
        caller = None
        try:
            caller = _identify(access, headers, context)
            return await answer(payload, caller)
        except RingmillError as error:
            log_refusal(error, caller or ANYONE, peer=context.peer())
            if count and not caller:
                with suppress(RingmillError):
                    await count(error)
            status = status_of(error)
            trailers = [request_id, (FIELD_TRAILER, error.field)]
            if status.reason:
                trailers.append((REASON_TRAILER, status.reason))
            if isinstance(error, OverloadedError):
                trailers.append((RETRY_TRAILER, f"{1000 * error.retry_after:.0f}"))
            await context.abort(grpc.StatusCode[status.code], error.message, tuple(trailers))

    return impatient_handler(handle, seconds)
