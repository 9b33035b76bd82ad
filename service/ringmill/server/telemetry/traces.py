"""OpenTelemetry's spans. This is imported only if the standard variables ask for traces."""

import os
import threading
import time
from collections.abc import Mapping
from importlib.metadata import entry_points, version

from opentelemetry import trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from ringmill.server.telemetry.summaries import Headers, Summary
from ringmill_accel import InvalidArgumentError
from ringmill_accel.names import Names

_OTLP_EXPORTERS = {"http/protobuf": "otlp_proto_http", "grpc": "otlp_proto_grpc"}
_FLUSH_SECONDS = 1


class Traces:
    """A span is made when its request has ended, and leaves from a bounded queue."""

    def __init__(self) -> None:
        resource = Resource.create({"service.version": version("ringmill")})
        if str(resource.attributes["service.name"]).startswith("unknown_service"):
            resource = resource.merge(Resource({"service.name": "ringmill"}))
        # It is not the global provider, so that no library's own spans come with ours.
        self._provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        for name in (os.environ.get("OTEL_TRACES_EXPORTER") or "otlp").split(","):
            self._provider.add_span_processor(BatchSpanProcessor(_open_exporter(name.strip())))
        self._tracer = self._provider.get_tracer("ringmill")
        self._propagator = TraceContextTextMapPropagator()

    def add(self, request: Summary, headers: Headers) -> str:
        """Returns the trace's id, or nothing if the request was not sampled."""
        end = time.time_ns()
        span = self._tracer.start_span(
            request.operation,
            self._propagator.extract(_as_text(headers)),
            trace.SpanKind.SERVER,
            start_time=end - round(request.seconds * 1e9),
        )
        if not span.is_recording():
            return ""
        span.set_attributes({f"ringmill.{name}": value for name, value in request.fields().items()})
        for name, cycles in request.progress.steps.items():
            span.set_attribute(f"ringmill.step.{name}.cycles", cycles)
        if request.failed_here:
            span.set_status(trace.StatusCode.ERROR, request.reason)
        span.end(end)
        return trace.format_trace_id(span.get_span_context().trace_id)

    def flush(self) -> None:
        """The SDK ignores its own timeout, so a silent collector would hold up the exit."""
        flushing = threading.Thread(target=self._provider.force_flush, daemon=True)
        flushing.start()
        flushing.join(_FLUSH_SECONDS)


def _open_exporter(name: str) -> SpanExporter:
    if name.lower() == "otlp":
        variables = ("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "OTEL_EXPORTER_OTLP_PROTOCOL")
        protocol = next(filter(None, map(os.environ.get, variables)), "http/protobuf")
        name = Names("OTEL_EXPORTER_OTLP_PROTOCOL", _OTLP_EXPORTERS).find(protocol)
    installed = {point.name: point for point in entry_points(group="opentelemetry_traces_exporter")}
    exporter = Names("OTEL_TRACES_EXPORTER", installed).find(name).load()
    try:
        opened: SpanExporter = exporter()
    except Exception as error:  # Its text is left out, since a header may hold a secret.
        raise InvalidArgumentError(
            f"the OTEL_* variables cannot be used: the exporter raised {type(error).__name__}"
        ) from None
    return opened


def _as_text(headers: Headers) -> Mapping[str, str]:
    if isinstance(headers, Mapping):
        return headers
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in headers}
