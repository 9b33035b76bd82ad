"""The errors that the service adds to the engines', and the status that stands for each error."""

import re
from typing import NamedTuple

from ringmill_common.errors import (
    CancelledError,
    EngineFaultError,
    InvalidArgumentError,
    RingmillError,
    TooLargeError,
    UnsupportedError,
)

FIELD_TRAILER = "ringmill-field"
REASON_TRAILER = "ringmill-reason"
RETRY_TRAILER = "grpc-retry-pushback-ms"
REQUEST_ID_HEADER = "x-request-id"
REQUEST_ID_PATTERN = re.compile(r"[A-Za-z0-9._:=-]{1,128}")


class ArgumentError(InvalidArgumentError, TypeError, ValueError):
    """A Python argument of the wrong type or range, which programs also catch as Python's own."""


class OverloadedError(RingmillError):
    """The engine's queue is full. The same request may succeed later."""

    def __init__(self, message: str, field: str = "", retry_after: float = 1) -> None:
        super().__init__(message, field)
        self.retry_after = retry_after
        """In seconds."""


class UnavailableError(RingmillError):
    """The server cannot be reached, or is shutting down."""


class DeadlineExceededError(RingmillError):
    """The client's timeout passed before the reply came."""


class UnauthenticatedError(RingmillError):
    """The request has no valid credentials."""


class PermissionDeniedError(RingmillError):
    """The caller is known, and may not do this."""


class NotFoundError(RingmillError):
    """There is no such stored key, or no such version of it."""


class AlreadyExistsError(RingmillError):
    """A stored key has that name."""


class AbortedError(RingmillError):
    """The stored key is not at the version that was expected, so nothing was changed."""


class KeyStateError(RingmillError):
    """The stored key's state forbids this: it is disabled, or must be."""


class ItemKeyStateError(KeyStateError, UnsupportedError):
    """A `KeyStateError` of one item of a batch, which programs also catch as `UnsupportedError`."""


class DataLossError(RingmillError):
    """The stored key does not open under the server's master keys."""


class Status(NamedTuple):
    code: str
    """The name of a gRPC status code."""
    http: int
    reason: str = ""
    """Tells apart errors that share a code."""


_STATUSES: dict[type[RingmillError], Status] = {
    InvalidArgumentError: Status("INVALID_ARGUMENT", 400),
    UnsupportedError: Status("FAILED_PRECONDITION", 400),
    UnauthenticatedError: Status("UNAUTHENTICATED", 401),
    PermissionDeniedError: Status("PERMISSION_DENIED", 403),
    KeyStateError: Status("FAILED_PRECONDITION", 400, "key-state"),
    NotFoundError: Status("NOT_FOUND", 404),
    AlreadyExistsError: Status("ALREADY_EXISTS", 409),
    AbortedError: Status("ABORTED", 409),
    DataLossError: Status("DATA_LOSS", 500),
    TooLargeError: Status("RESOURCE_EXHAUSTED", 413),
    OverloadedError: Status("RESOURCE_EXHAUSTED", 429, "overloaded"),
    CancelledError: Status("CANCELLED", 499),
    EngineFaultError: Status("INTERNAL", 500, "engine-fault"),
    RingmillError: Status("INTERNAL", 500),
    UnavailableError: Status("UNAVAILABLE", 503),
    DeadlineExceededError: Status("DEADLINE_EXCEEDED", 504),
}
_CLASSES = {(status.code, status.reason): kind for kind, status in _STATUSES.items()}


def status_of(error: RingmillError) -> Status:
    return next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)


def error_fields(error: RingmillError) -> dict[str, str]:
    """The error as the API's `Error` message."""
    code, _, reason = status_of(error)
    return {"code": code, "message": error.message, "field": error.field, "reason": reason}


def error_from_status(code: str, message: str, field: str, reason: str = "") -> RingmillError:
    return _CLASSES.get((code, reason), RingmillError)(message, field)


def item_error(code: str, message: str, field: str, reason: str = "") -> RingmillError:
    """The error of one item of a batch."""
    error = error_from_status(code, message, field, reason)
    return ItemKeyStateError(message, field) if isinstance(error, KeyStateError) else error
