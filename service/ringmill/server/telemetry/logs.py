"""The server's log: one JSON object a line, on standard error."""

import atexit
import faulthandler
import json
import logging
import os
import random
import threading
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

from ringmill.errors import (
    REQUEST_ID_PATTERN,
    PermissionDeniedError,
    UnauthenticatedError,
    status_of,
)
from ringmill.server.telemetry.spool import Spool, write_whole
from ringmill.server.telemetry.streams import STANDARD_ERROR, DivertedDescriptors, divert_printing
from ringmill_accel import RingmillError

_FLUSH_SECONDS = 1

_log = logging.getLogger("ringmill")
_request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
_encode = json.JSONEncoder(default=str).encode

SPOOL = Spool(lambda count: _line("error", "ringmill", "log_lines_lost", lines=count))
"""All that this process logs or prints passes through it."""


def begin_request(offered_id: str = "") -> str:
    """Gives the current task a request id: the client's own, if it is a plain word."""
    usable = offered_id and REQUEST_ID_PATTERN.fullmatch(offered_id)
    # An id is no secret, and not worth a system call.
    request_id = offered_id if usable else f"{random.getrandbits(64):016x}"
    _request_id.set(request_id)
    return request_id


def audit(event: str, caller: str, **fields: object) -> None:
    """Records who did what. No field may hold a secret."""
    # Every use of a stored key passes here, and `logging` would cost more than the decapsulation.
    SPOOL.put(_line("info", "ringmill.audit", event, caller=caller, **fields))


def current_request_id() -> str:
    return _request_id.get() or ""


def log_request(level: int, event: str, **fields: object) -> None:
    SPOOL.put(_line(logging.getLevelName(level).lower(), "ringmill.requests", event, **fields))


def log_refusal(error: RingmillError, caller: str, **fields: object) -> None:
    """Records a refusal of access. Any other error is the client's own business."""
    if isinstance(error, UnauthenticatedError | PermissionDeniedError):
        audit("refused", caller, status=status_of(error).code, reason=error.message, **fields)


def log_bug(bug: BaseException, where: str) -> None:
    """For an exception that nothing should have raised."""
    _log.error("bug", exc_info=bug, extra={"fields": {"where": where}})


def _line(level: str, logger: str, event: str, /, **fields: object) -> bytes:
    line = {
        "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "level": level,
        "logger": logger,
        "pid": os.getpid(),
        "request_id": _request_id.get(),
        "event": event,
        **fields,
    }
    given = {name: value for name, value in line.items() if value is not None}
    return f"{_encode(given)}\n".encode()


class _JsonLines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        fields = dict(getattr(record, "fields", {}))
        if record.exc_info and (error := record.exc_info[1]):
            # The exception's own text is left out, since it could quote an operand.
            fields["exception"] = type(error).__name__
            fields["trace"] = "".join(traceback.format_tb(error.__traceback__))
        try:
            SPOOL.put(_line(record.levelname.lower(), record.name, record.getMessage(), **fields))
        except Exception:
            self.handleError(record)


class Log:
    """Takes over standard output and error for good, in a server's first process."""

    def __init__(self, level: str) -> None:
        self._diverted = DivertedDescriptors(SPOOL.put)
        self.descriptor = self._diverted.error
        """Where the log goes, for workers to `join_log`."""
        join_log(self.descriptor, level)
        atexit.register(self._diverted.collect)  # Those that register last run first.
        if faulthandler.is_enabled():  # Nobody empties the pipe of a process that has crashed.
            faulthandler.enable(self.descriptor)

    def announce(self, banner: str) -> threading.Thread:
        """The one thing that goes to standard output, after what start-up has logged."""

        def write() -> None:
            SPOOL.flush(_FLUSH_SECONDS)
            write_whole(self._diverted.output, os.fsencode(f"{banner}\n"))

        writer = threading.Thread(target=write, name="banner", daemon=True)
        writer.start()
        return writer


def join_log(descriptor: int, level: str) -> None:
    """Takes over this process's logging and printing.

    Libraries are heard from warnings up at most, since their debugging lines may quote a request.
    """
    least = logging.getLevelNamesMapping()[level.upper()]
    # By now standard error is the diverting pipe, which this server's processes alone share.
    SPOOL.start(descriptor, lock_descriptor=STANDARD_ERROR)
    atexit.register(SPOOL.flush, _FLUSH_SECONDS)
    divert_printing(SPOOL.put)
    logging.basicConfig(handlers=[_JsonLines()], level=max(least, logging.WARNING), force=True)
    logging.getLogger("ringmill").setLevel(least)
