"""The REST front end."""

import difflib
from collections import defaultdict
from functools import cache, partial

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.routing import Match, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from ringmill.api.json_wire import JsonWire
from ringmill.constants import MAX_MESSAGE_BYTES
from ringmill.errors import NotFoundError
from ringmill.server.access.authenticator import Authenticator
from ringmill.server.access.caller import ANYONE
from ringmill.server.front.gate import Gate, caller_of, peer_of
from ringmill.server.front.handlers import Backend, Handler, make_handlers
from ringmill.server.front.memory import SMALL_BYTES, MemoryBudget, Reservation
from ringmill.server.front.openapi import describe_api
from ringmill.server.front.query import UrlReader
from ringmill.server.front.refusals import error_response, wrong_method_response
from ringmill.server.operations.context import Context
from ringmill.server.telemetry.logs import log_refusal
from ringmill_accel import CancelledError, RingmillError, TooLargeError

# Replies hold secrets, which no cache may keep.
_HEADERS = ((b"content-type", b"application/json"), (b"cache-control", b"no-store"))


class _Path:
    """A bare ASGI endpoint: FastAPI's request models would validate all over again."""

    def __init__(self, budget: MemoryBudget) -> None:
        self._budget = budget
        self.handlers: dict[str, Handler] = {}
        """By verb."""
        self._urls: dict[Handler, UrlReader] = {}

    def add(self, handler: Handler) -> None:
        self.handlers[handler.endpoint.verb] = handler
        self._urls[handler] = UrlReader(handler.endpoint)

    def handler(self, scope: Scope) -> Handler:
        verb = scope["method"]
        return self.handlers["GET" if verb == "HEAD" else verb]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        memory = Reservation(self._budget)
        try:
            body = await self._answer(scope, receive, memory)
        except RingmillError as error:
            await error_response(error)(scope, receive, send)
        else:
            memory.settle(len(body))
            await _send_body(body, send)
        finally:
            memory.release()

    async def _answer(self, scope: Scope, receive: Receive, memory: Reservation) -> bytes:
        handler, caller = self.handler(scope), caller_of(scope)
        with handler.record(partial(peer_of, scope), scope["headers"]) as record:
            record.caller = caller.name
            in_url = self._urls[handler].read(scope)
            payload = await _receive_body(scope, receive, memory)
            record.restart_clock()
            # After the body, `receive` returns only when the client has gone.
            context = Context(caller, record.progress, departure=receive)
            return await handler.answer(payload, context, memory, in_url)


def create_app(backend: Backend, authenticator: Authenticator, open_routes: list[Route]) -> ASGIApp:
    """`open_routes` need no token, and neither does the API's description."""
    paths: dict[str, _Path] = defaultdict(partial(_Path, backend.memory))
    for handler in make_handlers(JsonWire, backend):
        paths[handler.endpoint.path].add(handler)
    routes = [Route(name, path, methods=list(path.handlers)) for name, path in paths.items()]
    app = FastAPI(
        title="Ringmill",
        routes=[*routes, *open_routes],
        exception_handlers={404: _no_such_path, 405: _wrong_method},
        redirect_slashes=False,
        docs_url=None,
        redoc_url=None,
    )
    app.openapi = cache(describe_api)  # type: ignore[method-assign]
    direct = {
        (verb, name): path
        for name, path in paths.items()
        for verb in path.handlers
        if "{" not in name
    }

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        """FastAPI's middleware and its search of the routes cost as much as an encapsulation."""
        await direct.get((scope["method"], scope["path"]), app)(scope, receive, send)

    open_paths = {"/openapi.json", *(route.path for route in open_routes)}
    return Gate(route, authenticator, open_paths, partial(_record_refusal, routes))


def _record_refusal(routes: list[Route], scope: Scope, error: RingmillError) -> None:
    """For a request that the gate has turned away, whether or not it was for the API."""
    for route in routes:
        if route.matches(scope)[0] is Match.FULL and isinstance(route.app, _Path):
            route.app.handler(scope).record(partial(peer_of, scope), scope["headers"]).refuse(error)
            return
    log_refusal(error, ANYONE.name, peer=peer_of(scope))


async def _receive_body(scope: Scope, receive: Receive, memory: Reservation) -> bytes:
    """Only bytes that have arrived are charged, so that a promise of them blocks nobody."""
    announced = int(dict(scope["headers"]).get(b"content-length", 0))
    chunks = []
    while (size := max(announced, memory.size)) <= MAX_MESSAGE_BYTES:
        memory.require_room(size)
        message = await receive()
        if message["type"] == "http.disconnect":
            raise CancelledError("the client left")
        chunks.append(message["body"])
        memory.grow(len(message["body"]))
        if not message["more_body"] and memory.size <= MAX_MESSAGE_BYTES:
            return b"".join(chunks)
    raise TooLargeError(f"the body is over the limit of {MAX_MESSAGE_BYTES // 2**20} MiB")


async def _send_body(body: bytes, send: Send) -> None:
    headers = [*_HEADERS, (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    large = len(body) > SMALL_BYTES
    await send({"type": "http.response.body", "body": body, "more_body": large})
    if large:  # A further part waits until the client has taken the first.
        await send({"type": "http.response.body"})


async def _no_such_path(request: Request, error: HTTPException) -> Response:
    paths = [route.path for route in request.app.routes]
    nearest = difflib.get_close_matches(request.scope["path"][:64], paths, n=1)
    cure = f"the nearest is {nearest[0]}" if nearest else "/openapi.json lists them"
    return error_response(NotFoundError(f"there is no such path; {cure}"))


async def _wrong_method(request: Request, error: HTTPException) -> Response:
    return wrong_method_response((error.headers or {})["Allow"])
