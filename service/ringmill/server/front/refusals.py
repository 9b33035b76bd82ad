"""How the HTTP port says no."""

from starlette.responses import JSONResponse, Response

from ringmill.errors import (
    DeadlineExceededError,
    OverloadedError,
    UnauthenticatedError,
    error_fields,
    status_of,
)
from ringmill_accel import RingmillError


def error_response(error: RingmillError) -> Response:
    response = JSONResponse({"error": error_fields(error)}, status_of(error).http)
    if isinstance(error, OverloadedError):
        response.headers["Retry-After"] = f"{error.retry_after:.0f}"
    if isinstance(error, UnauthenticatedError):
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def wrong_method_response(allowed: str) -> Response:
    error = error_fields(RingmillError(f"this path takes only {allowed}"))
    return JSONResponse({"error": error | {"code": "UNIMPLEMENTED"}}, 405, {"Allow": allowed})


def too_slow(seconds: int) -> RingmillError:
    return DeadlineExceededError(
        f"the request did not arrive within the server's --client-timeout-seconds of {seconds}"
    )
