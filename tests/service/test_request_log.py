"""The log's lines about slow and failed requests, its level, and the traces."""

import queue
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import grpc
import pytest
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc

from ringmill import Client, DeadlineExceededError, EngineFaultError
from tests.deploy import homemade
from tests.support.access import MODEXP, events, request
from tests.support.scraping import wait_for
from tests.support.servers import software_server

TRACE, PARENT = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"


@pytest.fixture
def plugin(tmp_path):
    """The variables under which a server has an engine that takes 50 ms for an item."""
    return {"PYTHONPATH": homemade.install(tmp_path)}


def fail(server):
    with Client(server.target) as client, pytest.raises(EngineFaultError):
        client.modexp(homemade.FAULTS_ON, 3, 2**61 - 1, engine="homemade", request_id="broken")


def test_by_default_only_a_slow_or_a_failed_request_is_logged(plugin):
    with software_server(
        env=plugin | {"RINGMILL_TOKEN": "sesame", "RINGMILL_SLOW_SECONDS": None}
    ) as server:
        request(server, "/v1/modexp", MODEXP, token="sesame")
        request(server, "/v1/modexp", MODEXP | {"modulus": 0}, token="sesame")
        with ThreadPoolExecutor() as threads:
            batch = {"engine": "homemade", "items": [MODEXP] * 30}
            named = {"token": "sesame", "headers": {"X-Request-Id": "long"}}
            threads.submit(request, server, "/v1/modexp/batch", batch, **named)
        (slow,) = events(server, "request_slow", 1)
        assert not events(server, "request")
    assert slow["total_ms"] >= slow["engine_ms"] + slow["queue_ms"] >= 30 * 50
    expected = {"level": "warning", "request_id": "long", "caller": "owner", "status": "OK"}
    expected |= {"operation": "modexp", "engine": "homemade", "transport": "rest"}
    assert expected.items() <= slow.items()


def test_time_in_the_queue_is_told_from_time_in_the_engine_even_if_the_caller_leaves(plugin):
    with (
        software_server("--slow-seconds", 0.1, env=plugin) as server,
        Client(server.target, timeout=0.5) as api,
    ):
        body = {"engine": "homemade", "items": [MODEXP] * 25}
        with ThreadPoolExecutor() as threads:
            for _ in range(2):
                threads.submit(request, server, "/v1/modexp/batch", body)
            wait_for(server, 1, "engine_queue_depth")
        first, second = events(server, "request_slow", 2)
        assert first["queue_ms"] < first["engine_ms"] / 2 < second["queue_ms"]

        with pytest.raises(DeadlineExceededError):
            api.batch_modexp([(2, 3, 5)] * 100, engine="homemade")
        (left,) = events(server, "request_slow", 1, status="CANCELLED")
        assert left["engine_ms"] > left["queue_ms"]


def test_a_level_silences_all_but_errors_and_the_audit_log(plugin):
    with software_server("--log-level", "ERROR", "--slow-seconds", 1e-6, env=plugin) as server:
        request(server, "/v1/keys", {"name": "orders", "algorithm": "X-Wing"})
        fail(server)
        (failed,) = events(server, "request_failed", 1)
        assert events(server, "key_created")
        assert not events(server, "request_slow")
    assert (failed["level"], failed["request_id"]) == ("error", "broken")
    assert (failed["status"], failed["engine"]) == ("INTERNAL", "homemade")
    assert failed["reason"]


def test_every_request_can_be_logged_and_no_line_has_a_secret():
    flags = ("--log-requests", "--log-level", "debug")
    with software_server(*flags, env={"RINGMILL_TOKEN": "sesame"}) as server:
        request(server, "/v1/modexp", MODEXP, token="sesame")
        request(server, "/v1/kem/keygen", {"algorithm": "hunter2"}, token="sesame")
        request(server, "/v1/engines")
        statuses = [line["status"] for line in events(server, "request", 3)]
        assert events(server, "settings")[0]["settings"]["log_requests"]
        assert "sesame" not in server.log()
        assert "hunter2" not in server.log()
    assert statuses == ["OK", "INVALID_ARGUMENT", "UNAUTHENTICATED"]


@pytest.fixture(params=["http/protobuf", "grpc"])
def receiver(request):
    """An OTLP receiver on loopback: the variables that name it, and a queue of what it is sent."""
    exports = queue.SimpleQueue()

    class OverHttp(BaseHTTPRequestHandler):
        def do_POST(self):
            assert self.path == "/v1/traces"
            body = self.rfile.read(int(self.headers["Content-Length"]))
            exports.put(trace_service_pb2.ExportTraceServiceRequest.FromString(body))
            self.send_response(200)
            self.end_headers()

    class OverGrpc(trace_service_pb2_grpc.TraceServiceServicer):
        def Export(self, export, context):  # noqa: N802
            exports.put(export)
            return trace_service_pb2.ExportTraceServiceResponse()

    if request.param == "grpc":
        service = grpc.server(ThreadPoolExecutor(1))
        trace_service_pb2_grpc.add_TraceServiceServicer_to_server(OverGrpc(), service)
        port = service.add_insecure_port("127.0.0.1:0")
        service.start()
    else:
        service = HTTPServer(("127.0.0.1", 0), OverHttp)
        port = service.server_port
        threading.Thread(target=service.serve_forever).start()
    variables = {"ENDPOINT": f"http://127.0.0.1:{port}", "PROTOCOL": request.param}
    yield {f"OTEL_EXPORTER_OTLP_{name}": value for name, value in variables.items()}, exports
    service.stop(0) if request.param == "grpc" else service.shutdown()


def attributes(owner):
    return {
        each.key: getattr(each.value, each.value.WhichOneof("value")) for each in owner.attributes
    }


def test_a_span_continues_the_callers_trace_and_has_the_cycles(plugin, receiver):
    variables, exports = receiver
    body = MODEXP | {"engine": "homemade"}
    with software_server("--log-requests", env=plugin | variables | {"no_proxy": "*"}) as server:
        for flags in ("00", "01"):  # The caller has not sampled the first.
            headers = {"traceparent": f"00-{TRACE}-{PARENT}-{flags}"}
            report = request(server, "/v1/modexp", body, headers=headers).json()["report"]
        with grpc.insecure_channel(server.target) as channel:
            call = channel.unary_unary("/ringmill.v1.EngineService/ListEngines")
            call(b"", metadata=headers.items())
        fail(server)
        assert len(events(server, "request", 2, trace_id=TRACE)) == 2

    spans = []  # A server that stops sends what it still has.
    while not exports.empty():
        (of_service,) = exports.get().resource_spans
        assert attributes(of_service.resource)["service.name"] == "ringmill"
        spans += [span for scope in of_service.scope_spans for span in scope.spans]
    power, listing, failure = spans
    for span in (power, listing):
        assert (span.trace_id.hex(), span.parent_span_id.hex()) == (TRACE, PARENT)
    assert (power.name, power.kind) == ("modexp", power.SPAN_KIND_SERVER)
    assert power.end_time_unix_nano - power.start_time_unix_nano >= 1000 * report["wall_us"]
    assert attributes(power)["ringmill.cycles"] == report["cycles"]
    for step in report["steps"]:
        assert attributes(power)[f"ringmill.step.{step['name']}.cycles"] == step["cycles"]
    assert (failure.parent_span_id, failure.status.code) == (b"", failure.status.STATUS_CODE_ERROR)


def test_a_silent_collector_does_not_hold_up_the_exit():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        variables = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}",
            "OTEL_EXPORTER_OTLP_TIMEOUT": 3600,
        }
        with software_server(env=variables) as server:
            request(server, "/v1/modexp", MODEXP)
            server.process.terminate()
            assert server.process.wait(30) == 0


def test_without_the_variables_none_of_the_sdk_is_loaded():
    with software_server(env={"PYTHONVERBOSE": 1}) as server:
        request(server, "/v1/modexp", MODEXP)
        server.wait_for_log("import 'ringmill.server.telemetry.journal'")
        assert "import 'opentelemetry.sdk" not in server.log()
