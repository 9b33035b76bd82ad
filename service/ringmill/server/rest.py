"""The REST front end, with the health and metrics pages."""

import difflib
from contextlib import suppress
from functools import cache, partial

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client.exposition import choose_encoder
from starlette.exceptions import HTTPException
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from ringmill.constants import MAX_MESSAGE_BYTES
from ringmill.errors import OverloadedError, UnauthenticatedError, error_fields, status_of
from ringmill.server.access import Access
from ringmill.server.access_http import Gate, caller_of, peer_of
from ringmill.server.dispatcher import Dispatcher
from ringmill.server.endpoints import ROUTES
from ringmill.server.json_codec import JsonCodec
from ringmill.server.key_routes import KEY_ROUTES, KeyRoute
from ringmill.server.key_service import KeyService
from ringmill.server.listings import LISTINGS, Listing
from ringmill.server.logs import log_refusal
from ringmill.server.metrics import Metrics
from ringmill.server.openapi import describe_api
from ringmill.server.pool import Pool
from ringmill_accel import CancelledError, RingmillError, TooLargeError

# Replies hold secrets, which no cache may keep.
_HEADERS = ((b"content-type", b"application/json"), (b"cache-control", b"no-store"))


class _Operation:
    """A bare ASGI endpoint: FastAPI's request models would validate all over again."""

    def __init__(self, dispatcher: Dispatcher, codec: JsonCodec) -> None:
        self._dispatcher = dispatcher
        self._codec = codec

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        payload = await _receive_body(scope, receive)
        try:
            # After the body, `receive` returns only when the client has gone.
            body = await self._dispatcher.dispatch(self._codec, payload, caller_of(scope), receive)
        except RingmillError as error:
            log_refusal(error, caller_of(scope), peer=peer_of(scope))
            await _error_response(error)(scope, receive, send)
            return
        headers = [*_HEADERS, (b"content-length", b"%d" % len(body))]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": body})


async def _key_call(keys: KeyService, by_verb: dict[str, KeyRoute], request: Request) -> Response:
    route = by_verb["GET" if request.method == "HEAD" else request.method]
    name, caller = request.path_params.get("name"), caller_of(request.scope)
    try:
        body = await _receive_body(request.scope, request.receive)
        if isinstance(body, RingmillError):
            raise body
        reply = await route.answer_rest(keys, name, body, caller)
    except RingmillError as error:
        log_refusal(error, caller, peer=peer_of(request.scope))
        return _error_response(error)
    return Response(reply, headers={"Cache-Control": "no-store"}, media_type="application/json")


def _key_routes(keys: KeyService) -> list[Route]:
    paths: dict[str, dict[str, KeyRoute]] = {}
    for route in KEY_ROUTES:
        paths.setdefault(route.path, {})[route.verb] = route
    return [
        Route(path, partial(_key_call, keys, by_verb), methods=list(by_verb))
        for path, by_verb in paths.items()
    ]


def _error_response(error: RingmillError) -> Response:
    response = JSONResponse({"error": error_fields(error)}, status_of(error).http)
    if isinstance(error, OverloadedError):
        response.headers["Retry-After"] = f"{error.retry_after:.0f}"
    if isinstance(error, UnauthenticatedError):
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


async def _turn_away(
    dispatcher: Dispatcher, codecs: dict[str, JsonCodec], path: str, error: RingmillError
) -> Response:
    if codec := codecs.get(path):
        # The dispatcher counts an operation however it ends.
        with suppress(RingmillError):
            await dispatcher.dispatch(codec, error)
    return _error_response(error)


async def _receive_body(scope: Scope, receive: Receive) -> bytes | RingmillError:
    announced = int(dict(scope["headers"]).get(b"content-length", 0))
    chunks = []
    received = 0
    while max(announced, received) <= MAX_MESSAGE_BYTES:
        message = await receive()
        if message["type"] == "http.disconnect":
            return CancelledError("the client left")
        chunks.append(message["body"])
        received += len(message["body"])
        if not message["more_body"] and received <= MAX_MESSAGE_BYTES:
            return b"".join(chunks)
    return TooLargeError(f"the body is over the limit of {MAX_MESSAGE_BYTES // 2**20} MiB")


async def _list(listing: Listing, pool: Pool, request: Request) -> Response:
    return JSONResponse(listing.describe(pool))


async def _alive(request: Request) -> Response:
    return JSONResponse({"status": "ok"})


async def _ready(pool: Pool, request: Request) -> Response:
    if pool.open:
        return JSONResponse({"status": "ok"})
    return _refusal(503, "UNAVAILABLE", "the server is shutting down")


def _scrape(metrics: Metrics, request: Request) -> Response:
    encode, content_type = choose_encoder(request.headers.get("accept", ""))
    return Response(encode(metrics.registry), media_type=content_type)


async def _no_such_path(request: Request, error: HTTPException) -> Response:
    paths = [route.path for route in request.app.routes]
    nearest = difflib.get_close_matches(request.scope["path"][:64], paths, n=1)
    cure = f"the nearest is {nearest[0]}" if nearest else "/openapi.json lists them"
    return _refusal(404, "NOT_FOUND", f"there is no such path; {cure}")


async def _wrong_method(request: Request, error: HTTPException) -> Response:
    allowed = (error.headers or {})["Allow"]
    response = _refusal(405, "UNIMPLEMENTED", f"this path takes only {allowed}")
    response.headers["Allow"] = allowed
    return response


def _refusal(status: int, code: str, message: str) -> Response:
    return JSONResponse(
        {"error": {"code": code, "message": message, "field": "", "reason": ""}}, status
    )


def _probes(pool: Pool, metrics: Metrics) -> list[Route]:
    return [
        Route("/healthz", _alive),
        Route("/readyz", partial(_ready, pool)),
        Route("/metrics", partial(_scrape, metrics)),
    ]


def create_admin_app(pool: Pool, metrics: Metrics) -> ASGIApp:
    return FastAPI(routes=[*_probes(pool, metrics)], openapi_url=None, redirect_slashes=False)


def create_app(
    dispatcher: Dispatcher, pool: Pool, metrics: Metrics, access: Access, keys: KeyService
) -> ASGIApp:
    codecs = {route.path: JsonCodec(route) for route in ROUTES}
    operations = [
        Route(path, _Operation(dispatcher, codec), methods=["POST"])
        for path, codec in codecs.items()
    ]
    app = FastAPI(
        title="Ringmill",
        routes=[
            *operations,
            *_key_routes(keys),
            *(Route(listing.path, partial(_list, listing, pool)) for listing in LISTINGS),
            *_probes(pool, metrics),
        ],
        exception_handlers={404: _no_such_path, 405: _wrong_method},
        redirect_slashes=False,
        redoc_url=None,
    )
    app.openapi = cache(describe_api)  # type: ignore[method-assign]
    return Gate(app, access, partial(_turn_away, dispatcher, codecs))
