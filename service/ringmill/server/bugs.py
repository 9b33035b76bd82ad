"""Logs exceptions that nothing should have raised."""

import logging
import traceback

_log = logging.getLogger("ringmill")


def log_bug(bug: BaseException, where: str) -> None:
    """The exception's own text is left out, since it could quote an operand."""
    trace = "".join(traceback.format_tb(bug.__traceback__))
    fields = {"exception": type(bug).__name__, "where": where, "trace": trace}
    _log.error("bug", extra={"fields": fields})
