"""The id under which the server logs a request."""

from contextvars import ContextVar

from ringmill.api.messages import wrong_type
from ringmill.errors import REQUEST_ID_PATTERN, ArgumentError

LAST_REQUEST_ID = ContextVar("last_request_id", default="")


def last_request_id() -> str:
    """The id of the last call that this thread or asyncio task made, with any client.

    It serves the calls on keys and the listings, whose replies have no `request_id`.
    """
    return LAST_REQUEST_ID.get()


def check_request_id(request_id: object) -> str:
    """Refuses an id that the server would replace. An empty one leaves the choice to it."""
    if request_id is None:
        return ""
    if not isinstance(request_id, str):
        raise wrong_type("request_id", "a str", request_id, "convert it with str()")
    if request_id and not REQUEST_ID_PATTERN.fullmatch(request_id):
        raise ArgumentError(
            "request_id must be at most 128 ASCII letters, digits and the signs . _ : = -",
            "request_id",
        )
    return request_id
