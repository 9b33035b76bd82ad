"""Long work: it blocks nothing else, waits in a bounded queue, and can be stopped."""

import signal
from contextlib import contextmanager

import pytest

from tests.support.offers import ENGINES, by_name, small_request
from tests.support.scraping import Scrape, get, wait_for
from tests.support.servers import running_server
from tests.support.wire import Grpc, RefusedError, Rest

# Nothing that pyca does lasts long enough to watch.
OCCUPIABLE = [engine for engine in ENGINES if engine.name != "pyca"]

every_engine = pytest.mark.parametrize("engine", OCCUPIABLE, ids=by_name)
every_transport = pytest.mark.parametrize("transport", [Rest, Grpc], ids=by_name)


def start_long_work(api, engine):
    """Many seconds of it, unless it is stopped."""
    if "modexp" in engine.operations:
        item = {"base": 3, "exponent": 2**4096 - 1, "modulus": 2**4096 - 3}
        return api.start("modexp", engine=engine.name, items=[item] * 1024)
    kem = max(engine.algorithms, key=lambda kem: kem.public_key_size)
    return api.start("keygen", engine=engine.name, algorithm=kem.name, items=[{}] * 1024)


def occupy(server, api, engine):
    """Leaves one request running and one waiting."""
    requests = [start_long_work(api, engine) for _ in range(2)]
    wait_for(server, 1, "engine_queue_depth", engine=engine.name)
    return requests


@contextmanager
def occupied(server, api, engine):
    cancelled = {"name": "requests_total", "engine": engine.name, "status": "CANCELLED"}
    before = Scrape(server).total(**cancelled)
    requests = occupy(server, api, engine)
    try:
        yield
    finally:
        for request in requests:
            request.abandon()
        wait_for(server, before + 2, **cancelled)


def call_small(api, engine, count=1):
    operation = engine.operations[0]
    envelope, item = small_request(engine, operation)
    return api.call(operation, **envelope, items=[item] * count)


@every_engine
@every_transport
def test_a_full_queue_refuses_until_its_clients_leave(strict_server, transport, engine):
    api = transport(strict_server)
    with occupied(strict_server, api, engine), pytest.raises(RefusedError) as refused:
        call_small(api, engine, count=16)
    assert (refused.value.code, refused.value.overloaded) == ("RESOURCE_EXHAUSTED", True)
    assert f"engine {engine.name} is busy" in refused.value.message

    assert Scrape(strict_server).total("engine_queue_depth") == 0
    assert all("error" not in result for result in call_small(api, engine, count=16)["results"])
    assert strict_server.log() == ""


@every_engine
def test_a_busy_engine_holds_up_nothing_else(strict_server, engine):
    with occupied(strict_server, Grpc(strict_server), engine):
        assert get(strict_server, "/readyz").status_code == 200
        for api in (Rest(strict_server), Grpc(strict_server)):
            assert api.call("modexp", base=2, exponent=3, modulus=11)["result"] == b"\x08"
            for other in ENGINES:
                if other is not engine:
                    assert call_small(api, other)["report"]["engine"] == other.name
        assert Scrape(strict_server).total("engine_queue_depth", engine=engine.name) == 1


def test_http_says_when_to_retry(strict_server, http):
    body = {"algorithm": "ML-KEM-512", "items": [{}] * 16}
    with occupied(strict_server, Grpc(strict_server), ENGINES[0]):
        response = http.post(f"{strict_server.url}/v1/kem/keygen/batch", json=body)
    assert response.status_code == 429
    assert f"retry in {response.headers['retry-after']} s" in response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("transport", "number"), [(Rest, signal.SIGTERM), (Grpc, signal.SIGINT)], ids=by_name
)
def test_shutdown_answers_the_work_in_flight(transport, number):
    with running_server("--simulation-seconds", "inf", "--drain-seconds", 0) as server:
        api = transport(server)
        # The quickest work starts last, so that none of it ends before the signal.
        engines = sorted(OCCUPIABLE, key=lambda engine: "modexp" not in engine.operations)
        requests = [request for engine in engines for request in occupy(server, api, engine)]
        server.process.send_signal(number)
        for request in requests:
            with pytest.raises(RefusedError, match="UNAVAILABLE: the server is shutting down"):
                request.result()
        assert server.process.wait(20) == 0
        assert server.log_besides_requests() == ""
