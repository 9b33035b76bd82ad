"""The console, and the API's page. They hold no data, and so need no token."""

from functools import partial
from importlib.resources import files
from importlib.resources.abc import Traversable

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

_OWN = files(__package__) / "static"
_MEDIA_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; "
)
_CONSOLE_POLICY = _POLICY + "style-src 'self'; img-src 'self'; require-trusted-types-for 'script'"
# Swagger UI styles its elements inline, and has its icons in its style sheet.
_DOCS_POLICY = _POLICY + "style-src 'self' 'unsafe-inline'; img-src 'self' data:"


def page_routes(console: bool) -> list[Route]:
    swagger = files("fastapi_offline") / "static"
    docs = {
        "/docs": _OWN / "docs.html",
        "/docs/start.js": _OWN / "docs.js",
        "/docs/icon.svg": _OWN / "icon.svg",
        "/docs/swagger-ui.js": swagger / "swagger-ui-bundle.js",
        "/docs/swagger-ui.css": swagger / "swagger-ui.css",
    }
    routes = [Route(path, partial(_send, file, _DOCS_POLICY)) for path, file in docs.items()]
    if console:
        parts = {f"/console/{file.name}": file for file in (_OWN / "console").iterdir()}
        parts["/"] = parts.pop("/console/index.html")
        routes += [
            Route(path, partial(_send, file, _CONSOLE_POLICY)) for path, file in parts.items()
        ]
    return routes


def _send(file: Traversable, policy: str, request: Request) -> Response:
    headers = {
        "Content-Security-Policy": policy,
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-cache",
    }
    media_type = _MEDIA_TYPES.get(file.name.rpartition(".")[2])
    return Response(file.read_bytes(), headers=headers, media_type=media_type)
