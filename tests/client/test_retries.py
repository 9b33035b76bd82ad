"""Retries, through a proxy that loses a real server's replies."""

import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from ringmill import (
    AbortedError,
    DeadlineExceededError,
    InvalidArgumentError,
    OverloadedError,
    TooLargeError,
    UnavailableError,
)
from ringmill.client.attempts import Attempts

KEM = "ML-KEM-768"
LOST = (grpc.StatusCode.UNAVAILABLE, ())
CANCELLED = (grpc.StatusCode.CANCELLED, ())


def overloaded(milliseconds):
    trailers = (("ringmill-reason", "overloaded"), ("grpc-retry-pushback-ms", str(milliseconds)))
    return grpc.StatusCode.RESOURCE_EXHAUSTED, trailers


class LossyProxy(grpc.GenericRpcHandler):
    """Passes every call on, and answers with the next of `failures` while there are any."""

    def __init__(self, channel):
        self._channel = channel
        self.failures = []
        self.arrivals = []
        self.seconds_left = []
        self.request_ids = []

    def service(self, details):
        def relay(request, context):
            self.arrivals.append(time.monotonic())
            self.seconds_left.append(context.time_remaining())
            self.request_ids.append(dict(details.invocation_metadata).get("x-request-id"))
            try:
                response = self._channel.unary_unary(details.method)(request)
            except grpc.RpcError as refusal:
                context.abort(refusal.code(), refusal.details())
            if self.failures:
                code, trailers = self.failures.pop(0)
                context.set_trailing_metadata(trailers)
                context.abort(code, "the reply was lost")
            return response

        return grpc.unary_unary_rpc_method_handler(relay)


@pytest.fixture
def proxy(server):
    with grpc.insecure_channel(server.target, [("grpc.enable_http_proxy", 0)]) as channel:
        proxy = LossyProxy(channel)
        front = grpc.server(ThreadPoolExecutor(2), [proxy])
        proxy.target = f"127.0.0.1:{front.add_insecure_port('127.0.0.1:0')}"
        front.start()
        yield proxy
        front.stop(None).wait()


def test_nothing_is_retried_by_default(connect, proxy):
    proxy.failures = [LOST]
    with pytest.raises(UnavailableError):
        connect(proxy.target).modexp(4, 13, 497)
    assert len(proxy.arrivals) == 1


def test_an_operation_is_sent_again_whole_and_under_its_id(connect, proxy):
    proxy.failures = [LOST, CANCELLED]
    client = connect(proxy.target, retries=2)
    [power] = client.batch_modexp(iter([(4, 13, 497)]), request_id="order-7").results
    assert power.value == 445
    assert proxy.request_ids == ["order-7"] * 3


def test_the_last_error_is_raised_when_the_retries_are_spent(connect, proxy):
    proxy.failures = [LOST, overloaded(0), LOST]
    with pytest.raises(OverloadedError):
        connect(proxy.target, retries=1).engines()
    assert len(proxy.arrivals) == 2


def test_a_refusal_is_not_retried(connect, proxy):
    client = connect(proxy.target, retries=3)
    with pytest.raises(InvalidArgumentError):
        client.modexp(4, 13, 0)
    with pytest.raises(TooLargeError):
        client.modexp(2**16384, 1, 5)
    assert len(proxy.arrivals) == 2


def test_a_retry_waits_as_long_as_the_server_asks_and_keeps_the_deadline(connect, proxy):
    proxy.failures = [overloaded(600)]
    connect(proxy.target, retries=1, timeout=10).engines()
    assert proxy.arrivals[1] - proxy.arrivals[0] >= 0.6
    # gRPC may round a timeout up by 3% on the wire.
    assert proxy.seconds_left[1] < 1.03 * (10 - 0.6)


def test_a_wait_that_would_pass_the_deadline_is_not_begun(connect, proxy):
    proxy.failures = [overloaded(3_600_000)]
    with pytest.raises(OverloadedError) as refusal:
        connect(proxy.target, retries=5, timeout=60).engines()
    assert (refusal.value.retry_after, len(proxy.arrivals)) == (3600, 1)


def test_the_timeout_ends_the_retries_while_no_server_answers(connect, held):
    with pytest.raises((UnavailableError, DeadlineExceededError)):
        connect(held[1], retries=10**6, timeout=0.3).engines()


def test_a_change_that_is_not_safe_to_repeat_is_sent_once(connect, proxy, key_names):
    client, name = connect(proxy.target, retries=3), next(key_names)

    def lose(method, *args, **kwargs):
        proxy.failures, proxy.arrivals = [LOST], []
        with pytest.raises(UnavailableError):
            method(*args, **kwargs)
        assert len(proxy.arrivals) == 1

    lose(client.import_key, next(key_names), KEM, private_key=bytes(64))
    lose(client.create_key, name, KEM)
    lose(client.rotate_key, name)
    assert client.delete_key(name).version == 2
    lose(client.purge_key, name)


def test_a_change_that_is_safe_to_repeat_happens_once(connect, proxy, key_names):
    client, name = connect(proxy.target, retries=1), next(key_names)
    client.create_key(name, KEM)
    proxy.failures = [LOST]
    with pytest.raises(AbortedError, match="is at version 2"):
        client.rotate_key(name, expected_version=1)
    for method, state in [(client.delete_key, "disabled"), (client.restore_key, "enabled")]:
        proxy.failures = [LOST]
        assert method(name).state == state


def test_the_pauses_double_up_to_a_bound_and_differ_between_calls():
    def pauses():
        attempts = Attempts(None, 7)
        return [attempts.pause_after(UnavailableError("")) for _ in range(8)]

    *waits, last = first = pauses()
    for pause, longest in zip(waits, [0.2, 0.4, 0.8, 1.6, 3.2, 5, 5], strict=True):
        assert longest / 2 <= pause <= longest
    assert last is None
    assert pauses() != first
