"""The gRPC front end. Handlers take bytes, so that an unreadable message is ours to refuse."""

import ssl
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any, NoReturn

import grpc
from grpc_health.v1 import health_pb2

from ringmill.api.proto_wire import ProtoWire
from ringmill.constants import MAX_MESSAGE_BYTES
from ringmill.errors import (
    FIELD_TRAILER,
    REASON_TRAILER,
    REQUEST_ID_HEADER,
    RETRY_TRAILER,
    OverloadedError,
    status_of,
)
from ringmill.server.access.authenticator import Authenticator
from ringmill.server.access.caller import Caller
from ringmill.server.front.handlers import Backend, Handler, make_handlers
from ringmill.server.front.memory import SMALL_BYTES, Reservation
from ringmill.server.front.open_services import OpenServices
from ringmill.server.front.uploads import UPLOAD_OPTIONS, Uploads
from ringmill.server.operations.context import Context
from ringmill.server.settings import Settings
from ringmill.server.telemetry.logs import begin_request
from ringmill_accel import InvalidArgumentError, RingmillError

# A call that outlives its connection's age may be a long simulation at the back of a queue.
_LAST_CALL_SECONDS = 3600
_MESSAGES_AT_ONCE = 12


def grpc_options(settings: Settings) -> list[tuple[str, int]]:
    seconds = {
        "grpc.server_handshake_timeout_ms": settings.client_timeout_seconds,
        "grpc.keepalive_time_ms": settings.client_timeout_seconds,
        "grpc.keepalive_timeout_ms": settings.client_timeout_seconds,
        "grpc.http2.ping_timeout_ms": settings.client_timeout_seconds,
        "grpc.max_connection_age_ms": settings.connection_age_seconds,
        "grpc.max_connection_age_grace_ms": _LAST_CALL_SECONDS,
    }
    return [
        *((option, value * 1000) for option, value in seconds.items()),
        ("grpc.keepalive_permit_without_calls", True),
        # No limit on a client's pings, which cost less than the health checks that anyone may send.
        ("grpc.http2.max_ping_strikes", 0),
        ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
        *UPLOAD_OPTIONS,
        # On by default, so that a second server would silently get half of the connections.
        ("grpc.so_reuseport", settings.workers > 1),
    ]


class RpcServer:
    def __init__(self, backend: Backend, authenticator: Authenticator, settings: Settings) -> None:
        self._authenticator = authenticator
        self._budget = backend.memory
        self._uploads = Uploads(settings.client_timeout_seconds, _MESSAGES_AT_ONCE)
        self._services: dict[str, dict[str, Any]] = defaultdict(dict)
        for handler in make_handlers(ProtoWire, backend):
            method = handler.endpoint.method
            # Declared as a stream, so that we choose when to receive its message.
            self._services[method.containing_service.full_name][method.name] = (
                grpc.stream_unary_rpc_method_handler(partial(self._handle, handler))
            )

        self._server = grpc.aio.server(options=grpc_options(settings))
        open_services = OpenServices(self._services, settings.client_timeout_seconds)
        self._health = open_services.health
        for service, methods in (self._services | open_services.handlers()).items():
            self._server.add_registered_method_handlers(service, methods)

    async def start(self, address: str) -> int:
        """Returns the port."""
        if tls := self._authenticator.tls:
            port = self._server.add_secure_port(address, tls.rpc_credentials())
        else:
            port = self._server.add_insecure_port(address)
        for service in self._services:
            await self._health.set(service, health_pb2.HealthCheckResponse.SERVING)
        await self._server.start()
        return port

    async def stop(self, grace_seconds: float) -> None:
        await self._health.enter_graceful_shutdown()
        await self._server.stop(grace_seconds)

    async def _handle(self, handler: Handler, _: object, call: Any) -> bytes:
        headers: dict[str, Any] = dict(call.invocation_metadata() or ())
        request_id = (REQUEST_ID_HEADER, begin_request(headers.get(REQUEST_ID_HEADER, "")))
        call.set_trailing_metadata((request_id,))
        memory = Reservation(self._budget)
        try:
            reply = await self._answer(handler, headers, call, memory)
        except RingmillError as error:
            # gRPC keeps the exception that ends the call, and so whatever that refers to.
            await _abort(call, error.detached(), request_id)
        finally:
            memory.release()
        if len(reply) > SMALL_BYTES:  # It counts until the client has taken it.
            memory.settle(len(reply))
            call.add_done_callback(memory.release)
        return reply

    async def _answer(
        self, handler: Handler, headers: Mapping[str, Any], call: Any, memory: Reservation
    ) -> bytes:
        with handler.record(call.peer, headers) as record:
            caller = self._identify(headers, call)
            record.caller = caller.name
            payload = await self._uploads.receive(call)
            if payload is None:
                raise InvalidArgumentError("the call has no message")
            record.restart_clock()
            memory.grow(len(payload))
            return await handler.answer(payload, Context(caller, record.progress), memory)

    def _identify(self, headers: Mapping[str, Any], call: Any) -> Caller:
        authenticator = self._authenticator
        if "origin" in headers:
            authenticator.refuse_web_pages(headers["origin"])
        certificate = None
        if authenticator.tls and (found := call.auth_context().get("x509_pem_cert")):
            certificate = ssl.PEM_cert_to_DER_cert(found[0].decode())
        return authenticator.identify(headers.get("authorization", ""), certificate)


async def _abort(
    call: "grpc.aio.ServicerContext[bytes, bytes]", error: RingmillError, *trailers: tuple[str, str]
) -> NoReturn:
    status = status_of(error)
    trailers += ((FIELD_TRAILER, error.field),)
    if status.reason:
        trailers += ((REASON_TRAILER, status.reason),)
    if isinstance(error, OverloadedError):
        trailers += ((RETRY_TRAILER, f"{1000 * error.retry_after:.0f}"),)
    await call.abort(grpc.StatusCode[status.code], error.message, trailers)
