"""Slow clients, old connections, and the end of a server."""

import http.client
import json
import re
import select
import signal
import socket
import threading
from contextlib import closing, suppress
from dataclasses import replace

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from ringmill.channel import CHANNEL_OPTIONS
from tests.support.scraping import Scrape, get, wait_for
from tests.support.servers import software_server
from tests.support.waiting import wait_until
from tests.support.wire import Grpc, RefusedError, Rest

HEAD = b"POST /v1/kem/keygen/batch HTTP/1.1\r\nHost: localhost\r\n"
HTTP2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes([0, 0, 0, 4, 0, 0, 0, 0, 0])
MODEXP = {"base": 3, "exponent": 2**4096 - 1, "modulus": 2**4096 - 3}


@pytest.fixture(scope="module")
def impatient():
    with software_server("--client-timeout-seconds", 1, "--connection-age-seconds", 2) as running:
        yield running


def connect(address):
    host, _, port = address.removeprefix("http://").rpartition(":")
    return socket.create_connection((host, int(port)), timeout=20)


def read_to_end(connection):
    """Raises `TimeoutError` if the server keeps the connection."""
    received = b""
    with suppress(ConnectionResetError):
        while chunk := connection.recv(2**20):
            received += chunk
    return received


def arrivals(server):
    """It grows when a large request has been read, and when one has been answered."""
    scrape = Scrape(server)
    return scrape.total("requests_total"), scrape.total("in_flight_bytes")


def items_lasting(api, seconds):
    """A batch that takes about so long on this machine."""
    microseconds = min(api.call("modexp", **MODEXP)["report"]["wall_us"] for _ in range(8))
    return [MODEXP] * min(1024, round(seconds * 1e6 / microseconds))


def test_clients_that_stall_are_dropped(impatient):
    stalls = [
        (impatient.url, b"", False),
        (impatient.url, HEAD, True),
        (impatient.url, HEAD + b"Content-Length: 100\r\n\r\n{", True),
        (impatient.target, b"", False),
        (impatient.target, HTTP2_PREFACE, False),
    ]
    connections = [connect(address) for address, *_ in stalls]
    for connection, (_, sent, _) in zip(connections, stalls, strict=True):
        connection.sendall(sent)
    for connection, (*_, is_told) in zip(connections, stalls, strict=True):
        with connection:
            head, _, body = read_to_end(connection).partition(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 408") == is_told
        if is_told:
            assert "--client-timeout-seconds of 1" in json.loads(body)["error"]["message"]
    assert impatient.log() == ""


def test_a_trickle_does_not_keep_a_request_alive(impatient):
    with connect(impatient.url) as connection:
        connection.sendall(HEAD + b"Content-Length: 100000\r\n\r\n")
        with pytest.raises(ConnectionError):
            wait_until(lambda: connection.sendall(b" "))


def test_a_client_that_does_not_read_loses_its_replies(impatient):
    body = json.dumps({"algorithm": "ML-KEM-1024", "items": [{}] * 1024}).encode()
    with connect(impatient.url) as connection:
        connection.sendall((HEAD + b"Content-Length: %d\r\n\r\n" % len(body) + body) * 3)
        wait_for(impatient, 1, "requests_total", algorithm="ML-KEM-1024", status="OK")
        wait_for(impatient, 0, "in_flight_bytes")
        assert 0 < len(read_to_end(connection)) < 1024 * (1568 + 3168) * 4 // 3
    assert impatient.log() == ""


def test_a_grpc_call_whose_message_never_comes(impatient):
    released = threading.Event()
    api = Grpc(impatient)
    call = api.channel.stream_unary("/ringmill.v1.KemService/KeyGen")
    try:
        stalled = call.future(iter(released.wait, True), timeout=20)
        assert stalled.code() == grpc.StatusCode.DEADLINE_EXCEEDED
        assert "--client-timeout-seconds of 1" in stalled.details()
    finally:
        released.set()
    assert call.future(iter([]), timeout=20).code() == grpc.StatusCode.INVALID_ARGUMENT
    assert impatient.log() == ""


def test_long_work_outlasts_both_limits(impatient):
    """The second request waits as long as the first runs."""
    items = items_lasting(Rest(impatient), 1.5)
    for request in [api(impatient).start("modexp", items=items) for api in (Rest, Grpc)]:
        assert len(request.result()["results"]) == len(items)


def test_an_idle_http_connection_has_its_own_time_out():
    """It outlasts the client timeout. A blank line, which starts no request, does not renew it."""
    with software_server("--client-timeout-seconds", 1, "--http-idle-seconds", 4) as server:
        connections = [connect(server.url) for _ in range(2)]
        for connection in connections:
            connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
            with http.client.HTTPResponse(connection) as response:
                response.begin()
                assert json.load(response) == {"status": "ok"}
        connections[1].sendall(b"\r\n")
        with connect(server.url) as silent:
            read_to_end(silent)  # The client timeout has now passed for all three.
        assert select.select(connections, [], [], 0)[0] == []
        for connection in connections:
            with connection:
                assert read_to_end(connection) == b""


def test_an_idle_grpc_client_may_ping_as_often_as_it_likes(server):
    with connect(server.target) as connection:
        connection.sendall(HTTP2_PREFACE)
        received = b""
        for number in range(20):
            connection.sendall(bytes([0, 0, 8, 6, 0, 0, 0, 0, 0]) + number.to_bytes(8))
            while bytes([0, 0, 8, 6, 1, 0, 0, 0, 0]) + number.to_bytes(8) not in received:
                chunk = connection.recv(4096)
                assert chunk, received
                received += chunk
    assert b"too_many_pings" not in received


@pytest.mark.slow
def test_pings_do_not_cut_off_a_long_call(server):
    """A server with gRPC's defaults would end it after about three seconds."""
    api = Grpc(server)
    items = items_lasting(api, 6)
    pings = [("grpc.keepalive_time_ms", 100), ("grpc.http2.max_pings_without_data", 0)]
    with grpc.insecure_channel(server.target, [*CHANNEL_OPTIONS, *pings]) as api.channel:
        assert len(api.call("modexp", items=items)["results"]) == len(items)


def test_an_old_http_connection_is_closed_after_a_reply(impatient):
    def is_last_reply(connection):
        connection.request("GET", "/healthz")
        response = connection.getresponse()
        assert json.load(response) == {"status": "ok"}
        return response.getheader("connection") == "close"

    with closing(http.client.HTTPConnection(impatient.url.removeprefix("http://"))) as connection:
        assert not is_last_reply(connection)
        wait_until(lambda: is_last_reply(connection))


def test_an_old_grpc_connection_is_replaced_without_a_failed_call(impatient):
    api, states = Grpc(impatient), []
    api.call("keygen", algorithm="ML-KEM-512")
    api.channel.subscribe(states.append)

    def has_reconnected():
        api.call("keygen", algorithm="ML-KEM-512")
        return set(states) - {grpc.ChannelConnectivity.READY}

    wait_until(has_reconnected)
    api.channel.unsubscribe(states.append)
    api.call("keygen", algorithm="ML-KEM-512")


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_refuses_new_work_and_finishes_the_old(workers):
    flags = ("--drain-seconds", 60, "--workers", workers, "--admin-port", 0)
    with software_server(*flags) as server:
        admin = replace(server, url=re.search(r"Admin (\S+)", server.banner)[1])
        apis = [Rest(server), Grpc(server)]
        health = HealthStub(apis[1].channel).Watch(HealthCheckRequest())
        assert next(health).status == HealthCheckResponse.SERVING
        items = items_lasting(apis[0], 0.7)
        requests = []
        for api in apis:
            before = arrivals(admin)
            requests.append(api.start("modexp", items=items))
            wait_until(lambda before=before: arrivals(admin) > before)

        server.process.terminate()
        assert next(health).status == HealthCheckResponse.NOT_SERVING
        health.cancel()
        if workers == 1:  # Of several, an idle one would be closing its share of the port.
            assert get(admin, "/readyz").status_code == 503
        expected = pow(*MODEXP.values()).to_bytes(512)
        for request in requests:
            assert request.result()["results"] == [{"result": expected}] * len(items)
        for address in (server.url, server.target):
            with pytest.raises(ConnectionRefusedError):
                connect(address)
        assert server.process.wait(20) == 0
        assert server.log() == ""


@pytest.mark.parametrize(("seconds", "then"), [(0.5, signal.SIGTERM), (600, signal.SIGINT)])
def test_a_drain_ends_at_its_limit_or_on_an_interrupt(seconds, then):
    with software_server("--drain-seconds", seconds) as server, connect(server.url) as stalled:
        stalled.sendall(HEAD + b"Content-Length: 100\r\n\r\n")
        requests = [api(server).start("modexp", items=[MODEXP] * 1024) for api in (Rest, Grpc)]
        wait_for(server, 1, "engine_queue_depth")
        health = HealthStub(Grpc(server).channel).Watch(HealthCheckRequest())
        assert next(health).status == HealthCheckResponse.SERVING
        server.process.terminate()
        assert next(health).status == HealthCheckResponse.NOT_SERVING
        health.cancel()
        server.process.send_signal(then)
        for request in requests:
            with pytest.raises(RefusedError, match="UNAVAILABLE: the server is shutting down"):
                request.result()
        assert server.process.wait(20) == 0
        assert server.log_besides_requests() == ""
