"""The gate in front of the HTTP port. A path needs credentials unless it is called open."""

from collections.abc import Callable, Set

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ringmill.server.access.authenticator import Authenticator
from ringmill.server.access.caller import Caller
from ringmill.server.front.refusals import error_response
from ringmill.server.telemetry.logs import begin_request
from ringmill_accel import RingmillError


class Gate:
    """Runs before any of the body is read."""

    def __init__(
        self,
        app: ASGIApp,
        authenticator: Authenticator,
        open_paths: Set[str],
        record_refusal: Callable[[Scope, RingmillError], None],
    ) -> None:
        self._app = app
        self._authenticator = authenticator
        self._open_paths = open_paths
        self._record_refusal = record_refusal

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
            self._record_refusal(scope, error)
            app = error_response(error)
        await app(scope, receive, send_with_id)

    def _admit(self, scope: Scope, headers: dict[bytes, str]) -> None:
        local_address = scope["server"][0] if scope["server"] else ""
        self._authenticator.refuse_web_pages(
            headers.get(b"origin"), headers.get(b"host", ""), local_address
        )
        if scope["path"] not in self._open_paths:
            scope["user"] = self._authenticator.identify(
                headers.get(b"authorization", ""), scope["state"].get("certificate")
            )


def caller_of(scope: Scope) -> Caller:
    caller: Caller = scope["user"]
    return caller


def peer_of(scope: Scope) -> str:
    return str(scope["client"][0]) if scope["client"] else ""
