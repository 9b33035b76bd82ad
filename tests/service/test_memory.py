"""However many large requests arrive, and however they end, a worker's memory stays bounded."""

import json
import socket
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from threading import Event

import grpc
import pytest

from ringmill.v1 import arithmetic_pb2
from tests.support.processes import cpu_seconds, peak_bytes, resident_bytes
from tests.support.scraping import wait_for
from tests.support.servers import software_server
from tests.support.wire import Grpc, Rest

MIB = 2**20
LARGE = 16 * MIB - 100
POWER = {"base": 2, "exponent": 10, "modulus": 1001}
# The large requests are padded, which is legal, and slow enough to pile up.
ODD = 2**8192 - 3


def post(server, path, body):
    connection = HTTPConnection(server.url.removeprefix("http://"))
    connection.request("POST", path, body)
    response = connection.getresponse()
    response.read()
    connection.close()
    return response.status


def call(server, method, payload):
    """The status's name, its reason and its message."""
    with Grpc(server).channel as channel:
        error = (
            channel.unary_unary(method if method[0] == "/" else f"/ringmill.v1.{method}")
            .future(payload)
            .exception()
        )
    if not error:
        return "OK", "", ""
    reason = dict(error.trailing_metadata()).get("ringmill-reason", "")
    return error.code().name, reason, error.details()


def large_over_rest(server):
    request = json.dumps({"base": 3, "exponent": hex(ODD), "modulus": hex(ODD)})
    body = request.encode().ljust(LARGE)
    return lambda _: {200: "answered", 429: "refused"}[post(server, "/v1/modexp", body)]


def large_over_grpc(server):
    odd = ODD.to_bytes(1024)
    request = arithmetic_pb2.ModExpRequest(
        base=bytes(LARGE - 4000) + b"\3", exponent=odd, modulus=odd
    )
    payload = request.SerializeToString()
    endings = {("OK", ""): "answered", ("RESOURCE_EXHAUSTED", "overloaded"): "refused"}
    return lambda _: endings[call(server, "ArithmeticService/ModExp", payload)[:2]]


@pytest.mark.slow
@pytest.mark.parametrize("sender", [large_over_rest, large_over_grpc])
def test_two_hundred_of_the_largest_requests_at_once(sender):
    with software_server() as server, ThreadPoolExecutor(200) as clients:
        send = sender(server)
        endings = clients.map(send, range(200))
        assert Grpc(server).call("modexp", **POWER)["result"] == b"\x00\x17"
        endings = Counter(endings)
        print(endings, peak_bytes(server.process.pid) // MIB, "MiB")
        assert endings["answered"]
        assert peak_bytes(server.process.pid) < 10**9
        assert send(None) == "answered"


@pytest.mark.slow
@pytest.mark.parametrize(
    "method",
    [
        "/grpc.health.v1.Health/Check",
        "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
    ],
)
def test_the_services_that_need_no_token_are_bounded_too(method):
    payload = with_length(1, bytes(LARGE))
    with software_server() as server, ThreadPoolExecutor(100) as clients:
        endings = clients.map(lambda _: call(server, method, payload)[0], range(100))
        assert set(endings) == {"RESOURCE_EXHAUSTED"}
        assert peak_bytes(server.process.pid) < 500 * MIB


@pytest.fixture(scope="module")
def cramped():
    with software_server("--in-flight-mib", 64) as server:
        yield server


@pytest.mark.parametrize("transport", [Rest, Grpc])
def test_a_full_budget_refuses_large_requests_and_takes_small_ones(cramped, transport):
    api, batch = transport(cramped), {"algorithm": "ML-KEM-512", "items": [{}] * 1024}
    host, _, port = cramped.url.removeprefix("http://").rpartition(":")
    with ExitStack() as uploads:
        sent = 0
        for size in (15 * MIB, 15 * MIB, 12 * MIB, 6 * MIB):
            upload = uploads.enter_context(socket.create_connection((host, int(port))))
            upload.sendall(b"POST /v1/modexp HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % (size + 1))
            upload.sendall(bytes(size))
            wait_for(cramped, sent := sent + size, "in_flight_bytes")
        refused = api.refusal("keygen", **batch)
        assert refused.overloaded
        assert "--in-flight-mib is 64" in refused.message
        assert api.call("modexp", **POWER)["result"] == b"\x00\x17"
    wait_for(cramped, 0, "in_flight_bytes")
    assert len(api.call("keygen", **batch)["results"]) == 1024
    wait_for(cramped, 0, "in_flight_bytes")


def test_a_reply_counts_until_its_client_has_taken_it(cramped):
    body = json.dumps({"algorithm": "ML-KEM-1024", "items": [{}] * 1024})
    connection = HTTPConnection(cramped.url.removeprefix("http://"))
    connection.connect()
    connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    connection.request("POST", "/v1/kem/keygen/batch", body)
    response = connection.getresponse()
    wait_for(cramped, response.length, "in_flight_bytes")
    connection.close()
    response.close()
    wait_for(cramped, 0, "in_flight_bytes")


def test_calls_that_never_send_their_message_do_not_shut_others_out(cramped):
    over = Event()

    def never():
        over.wait()
        yield b""

    with Grpc(cramped).channel as channel:
        stall = channel.stream_unary("/ringmill.v1.ArithmeticService/ModExp")
        stalled = [stall.future(never()) for _ in range(100)]
        try:
            assert stalled[0].exception(20).code() is grpc.StatusCode.RESOURCE_EXHAUSTED
            assert Grpc(cramped).call("modexp", **POWER)["result"] == b"\x00\x17"
            assert not all(each.done() for each in stalled)
        finally:
            over.set()


def with_length(number, content):
    size, digits = len(content), b""
    while size >= 128:
        size, digits = size >> 7, digits + bytes([size & 127 | 128])
    return bytes([number << 3 | 2]) + digits + bytes([size]) + content


UNKNOWN = b"\x78\x01"
FLOODS = {
    "unknown fields": ("KeyService/GetKey", lambda: UNKNOWN * 8_000_000),
    "a known field of another type": ("KeyService/GetKey", lambda: b"\x08\x01" * 8_000_000),
    "one field again and again": ("KeyService/GetKey", lambda: b"\x0a\x00" * 8_000_000),
    "empty items": ("ArithmeticService/BatchModExp", lambda: b"\x12\x00" * 8_000_000),
    "factors": ("ArithmeticService/ModExp", lambda: b"\x2a\x00" * 8_000_000),
    "coefficients": ("ArithmeticService/PolyMultiply", lambda: with_length(4, bytes(LARGE))),
    "unknown fields in items": (
        "ArithmeticService/BatchModExp",
        lambda: with_length(2, UNKNOWN * 8000) * 1000,
    ),
    "unknown fields in a small item": (
        "ArithmeticService/BatchModExp",
        lambda: with_length(2, UNKNOWN * 250_000),
    ),
}


@pytest.mark.parametrize("flood", FLOODS)
def test_millions_of_fields_are_refused_unparsed(cramped, flood):
    method, make = FLOODS[flood]
    payload, pid = make(), cramped.process.pid
    before = cpu_seconds(pid)
    status, _, message = call(cramped, method, payload)
    print(f"{cpu_seconds(pid) - before:.3f} s of CPU")
    if flood == "unknown fields":
        assert (status, "no field number 15" in message) == ("INVALID_ARGUMENT", True)
    else:
        assert (status, "65536 values" in message) == ("RESOURCE_EXHAUSTED", True)
    assert peak_bytes(pid) < 400 * MIB


def huge_base():
    request = arithmetic_pb2.ModExpRequest(base=b"\1" * LARGE, exponent=b"\1", modulus=b"\7")
    return request.SerializeToString()


def huge_key():
    item = {"public_key": "*" * (LARGE - 100)}
    return json.dumps({"algorithm": "Saber", "items": [item]}).encode()


@pytest.mark.parametrize(
    ("send", "where", "make", "ending"),
    [
        (call, "ArithmeticService/PolyMultiply", FLOODS["coefficients"][1], "RESOURCE_EXHAUSTED"),
        (call, "ArithmeticService/ModExp", huge_base, "RESOURCE_EXHAUSTED"),
        (post, "/v1/kem/encaps", huge_key, "400"),
        (post, "/v1/kem/encaps/batch", huge_key, "200"),
    ],
    ids=["unparsed", "when it is checked", "when it is read", "as an item"],
)
def test_a_refused_request_leaves_nothing_behind(cramped, send, where, make, ending):
    payload, resident = make(), []
    for _ in range(30):
        assert ending in str(send(cramped, where, payload))
        resident.append(resident_bytes(cramped.process.pid))
    print([size // MIB for size in resident])
    assert max(resident) - resident[0] < 10 * LARGE
