"""Which requests get a line in the log or a span in a trace."""

import logging
import os
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ringmill.server.settings import Settings
from ringmill.server.telemetry.logs import log_request
from ringmill.server.telemetry.summaries import Headers, Summary

if TYPE_CHECKING:
    from ringmill.server.telemetry.traces import Traces

_ASKING_FOR_TRACES = (
    "OTEL_TRACES_EXPORTER",
    "OTEL_EXPORTER_OTLP_ENDPOINT",
    "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT",
)

_log = logging.getLogger("ringmill")


class Journal:
    def __init__(self, settings: Settings) -> None:
        self._logs_all = settings.log_requests
        self._slow_seconds = settings.slow_seconds
        self._traces = _open_traces()
        self.least_seconds = 0 if self._logs_all or self._traces else self._slow_seconds
        """A quicker request is of no interest, unless it failed on our side."""

    def add(self, request: Summary, headers: Headers) -> None:
        trace_id = self._traces.add(request, headers) if self._traces else ""
        if request.failed_here:
            level, event = logging.ERROR, "request_failed"
        elif request.seconds > self._slow_seconds:
            level, event = logging.WARNING, "request_slow"
        else:
            level, event = logging.NOTSET, "request"
        if self._logs_all or (level and _log.isEnabledFor(level)):
            log_request(level or logging.INFO, event, **request.fields(), trace_id=trace_id or None)

    def close(self) -> None:
        if self._traces:
            self._traces.flush()


def _open_traces() -> "Traces | None":
    def variable(name: str) -> str:
        return os.environ.get(name, "").strip().lower()

    is_off = variable("OTEL_SDK_DISABLED") == "true" or variable("OTEL_TRACES_EXPORTER") == "none"
    if is_off or not any(map(variable, _ASKING_FOR_TRACES)):
        return None
    if not (find_spec("opentelemetry") and find_spec("opentelemetry.sdk")):
        # A cluster may set these variables in every pod, so they must not stop the server.
        _log.warning("no_traces", extra={"fields": {"cure": "pip install 'ringmill[otel]'"}})
        return None
    from ringmill.server.telemetry.traces import Traces

    return Traces()
