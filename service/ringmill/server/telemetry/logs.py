"""The server's log: one JSON object a line, on standard error."""

import json
import logging
import os
import random
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

from ringmill.errors import (
    REQUEST_ID_PATTERN,
    PermissionDeniedError,
    UnauthenticatedError,
    status_of,
)
from ringmill_accel import RingmillError

_log = logging.getLogger("ringmill")
_request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
_encode = json.JSONEncoder(default=str).encode


def begin_request(offered_id: str = "") -> str:
    """Gives the current task a request id: the client's own, if it is a plain word."""
    usable = offered_id and REQUEST_ID_PATTERN.fullmatch(offered_id)
    # An id is no secret, and not worth a system call.
    request_id = offered_id if usable else random.randbytes(8).hex()
    _request_id.set(request_id)
    return request_id


def audit(event: str, caller: str, **fields: object) -> None:
    """Records who did what. No field may hold a secret."""
    # Every use of a stored key passes here, and `logging` would cost more than the decapsulation.
    sys.stderr.write(_line("info", "ringmill.audit", event, caller=caller, **fields) + "\n")


def log_refusal(error: RingmillError, caller: str, **fields: object) -> None:
    """Records a refusal of access. Any other error is the client's own business."""
    if isinstance(error, UnauthenticatedError | PermissionDeniedError):
        audit("refused", caller, status=status_of(error).code, reason=error.message, **fields)


def log_bug(bug: BaseException, where: str) -> None:
    """For an exception that nothing should have raised."""
    _log.error("bug", exc_info=bug, extra={"fields": {"where": where}})


def _line(level: str, logger: str, event: str, /, **fields: object) -> str:
    line = {
        "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "level": level,
        "logger": logger,
        "pid": os.getpid(),
        "request_id": _request_id.get(),
        "event": event,
        **fields,
    }
    return _encode({name: value for name, value in line.items() if value is not None})


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = dict(getattr(record, "fields", {}))
        if record.exc_info and (error := record.exc_info[1]):
            # The exception's own text is left out, since it could quote an operand.
            fields["exception"] = type(error).__name__
            fields["trace"] = "".join(traceback.format_tb(error.__traceback__))
        return _line(record.levelname.lower(), record.name, record.getMessage(), **fields)


def configure_logging() -> None:
    """Takes over this process's logging. Libraries are heard from warnings up."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("ringmill").setLevel(logging.INFO)
