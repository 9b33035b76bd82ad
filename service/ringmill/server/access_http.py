"""The gate in front of the HTTP port. A path needs credentials unless it is listed here."""

import asyncio
from collections.abc import Awaitable, Callable

from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from ringmill.server.access import Access
from ringmill.server.caller import ANYONE, Caller
from ringmill.server.logs import begin_request, log_refusal
from ringmill_accel import RingmillError

_PATHS_WITHOUT_TOKEN = frozenset({"/healthz", "/readyz", "/metrics"})

Refuse = Callable[[str, RingmillError], Awaitable[Response]]
"""Makes the reply to a request for this path that the gate has turned away."""


class CertificateProtocol(HttpToolsProtocol):
    """Shows the client's certificate to the gate, which uvicorn alone does not."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if session := transport.get_extra_info("ssl_object"):
            self.app_state = {"certificate": session.getpeercert(binary_form=True)}


class Gate:
    """Runs before any of the body is read."""

    def __init__(self, app: ASGIApp, access: Access, refuse: Refuse) -> None:
        self._app = app
        self._access = access
        self._refuse = refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        id_header = (b"x-request-id", begin_request(headers.get(b"x-request-id", "")).encode())

        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], id_header]
            await send(message)

        app = self._app
        try:
            self._admit(scope, headers)
        except RingmillError as error:
            log_refusal(error, ANYONE, peer=peer_of(scope))
            app = await self._refuse(scope["path"], error)
        await app(scope, receive, send_with_id)

    def _admit(self, scope: Scope, headers: dict[bytes, str]) -> None:
        local_address = scope["server"][0] if scope["server"] else ""
        self._access.refuse_web_pages(
            headers.get(b"origin"), headers.get(b"host", ""), local_address
        )
        if scope["path"] not in _PATHS_WITHOUT_TOKEN:
            scope["user"] = self._access.identify(
                headers.get(b"authorization", ""), scope["state"].get("certificate")
            )


def caller_of(scope: Scope) -> Caller:
    caller: Caller = scope["user"]
    return caller


def peer_of(scope: Scope) -> str:
    return str(scope["client"][0]) if scope["client"] else ""
