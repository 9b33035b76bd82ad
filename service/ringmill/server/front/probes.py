"""The health and metrics pages, which need no token."""

from functools import partial

from prometheus_client.exposition import choose_encoder
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp

from ringmill.errors import UnavailableError
from ringmill.server.front.refusals import error_response
from ringmill.server.scheduling.pool import Pool
from ringmill.server.telemetry.metrics import Metrics


def probe_routes(pool: Pool, metrics: Metrics | None) -> list[Route]:
    health = [Route("/healthz", _alive), Route("/readyz", partial(_ready, pool))]
    return [*health, Route("/metrics", partial(_scrape, metrics))] if metrics else health


def create_admin_app(probes: list[Route]) -> ASGIApp:
    return Router(probes, redirect_slashes=False)


async def _alive(request: Request) -> Response:
    return JSONResponse({"status": "ok"})


async def _ready(pool: Pool, request: Request) -> Response:
    if pool.open:
        return JSONResponse({"status": "ok"})
    return error_response(UnavailableError("the server is shutting down"))


def _scrape(metrics: Metrics, request: Request) -> Response:
    encode, content_type = choose_encoder(request.headers.get("accept", ""))
    return Response(encode(metrics.registry), media_type=content_type)
