import time

import pytest

from ringmill import Client, KeyStateError
from ringmill.api.requests import Transport
from ringmill.server.telemetry.metrics import Metrics
from tests.support.builds import needs_rtl
from tests.support.offers import ENGINES, KEYLESS, SIMULATED, by_name, small_request
from tests.support.scraping import Scrape, wait_for
from tests.support.servers import running_server
from tests.support.wire import UNBATCHED, Grpc

WORK = {"operation", "algorithm", "engine"}
FAMILIES = {
    "requests": ("counter", WORK | {"transport", "status"}),
    "operations": ("counter", WORK),
    "request_duration_seconds": ("histogram", {"operation", "engine", "transport"}),
    "operation_seconds": ("counter", WORK),
    "overloads": ("counter", {"engine"}),
    "engine_queue_seconds": ("counter", {"engine"}),
    "engine_simulator_seconds": ("counter", WORK),
    "engine_host_seconds": ("counter", WORK),
    "engine_cycles": ("counter", WORK),
    "engine_unit_cycles": ("counter", {"engine", "unit"}),
    "engine_busy_seconds": ("counter", {"engine"}),
    "engine_queue_depth": ("gauge", {"engine"}),
    "engine_instances": ("gauge", {"engine"}),
    "engine_clock_hertz": ("gauge", {"engine"}),
    "build_info": ("gauge", {"version"}),
}
OF_CORES = {"engine_cycles", "engine_unit_cycles", "engine_clock_hertz"}
OF_CORES |= {"engine_simulator_seconds", "engine_host_seconds"}


def increases(server):
    """Calling the result gives what a total has gained between now and its first call."""
    scrapes = [Scrape(server)]

    def increase(name, **labels):
        if len(scrapes) == 1:
            scrapes.append(Scrape(server))
        before, after = (scrape.total(name, **labels) for scrape in scrapes)
        return after - before

    return increase


def test_every_family_is_there_from_the_start():
    with running_server() as server:
        scrape = Scrape(server)
    for name, (kind, labels) in FAMILIES.items():
        family = scrape.families[f"ringmill_{name}"]
        assert family.type == kind
        assert bool(family.samples) == (bool(SIMULATED) or name not in OF_CORES)
        assert all(sample.labels.keys() - {"le"} == labels for sample in family.samples)
        if kind != "gauge":
            assert not any(sample.value for sample in family.samples)
    for engine in ENGINES:
        assert scrape.total("engine_instances", engine=engine.name) >= 1
        assert scrape.total("engine_clock_hertz", engine=engine.name) == engine.clock_mhz * 1e6


@pytest.mark.parametrize("engine", ENGINES, ids=by_name)
def test_the_counts_are_those_of_the_replies(server, api, engine):
    operation = [name for name in engine.operations if name in set(KEYLESS) - UNBATCHED][-1]
    envelope, item = small_request(engine, operation)
    timed = {"operation": operation, "engine": engine.name, "transport": api.name}
    work = {"operation": operation, "engine": engine.name}
    work["algorithm"] = envelope.get("algorithm", "none")

    increase = increases(server)
    reports = [
        api.call(operation, **envelope, **item)["report"],
        api.call(operation, **envelope, items=[item, {}, item])["report"],
    ]
    api.refusal(operation, **envelope)

    assert increase("requests_total") == 3
    assert increase("requests_total", **work | timed, status="OK") == 2
    assert increase("requests_total", **work | timed, status="INVALID_ARGUMENT") == 1
    assert increase("request_duration_seconds_count", **timed) == 3
    assert increase("operations_total") == increase("operations_total", **work) == 3
    assert increase("engine_busy_seconds_total", engine=engine.name) > 0
    cycles = sum(report.get("cycles", 0) for report in reports)
    assert increase("engine_cycles_total", **work) == cycles
    for unit in engine.units:
        busy = sum(report["units"][unit] for report in reports)
        assert increase("engine_unit_cycles_total", engine=engine.name, unit=unit) == busy
    for step in {step["name"] for report in reports for step in report.get("steps", [])}:
        spent = sum(s["cycles"] for report in reports for s in report["steps"] if s["name"] == step)
        assert increase("engine_step_cycles_total", engine=engine.name, step=step) == spent

    def seconds(field):
        return pytest.approx(sum(report.get(field, 0) for report in reports) / 1e6, abs=1e-6)

    assert increase("operation_seconds_total", **work) == seconds("wall_us")
    assert increase("engine_host_seconds_total", **work) == seconds("host_us")
    assert increase("engine_queue_seconds_total", engine=engine.name) == seconds("queue_us")
    if cycles:
        parts = (f"engine_{part}_seconds_total" for part in ("host", "simulator"))
        assert sum(increase(part, **work) for part in parts) == seconds("wall_us")


@needs_rtl
def test_a_long_job_counts_as_busy_while_it_runs(server):
    def counts():
        scrape = Scrape(server)
        names = ("engine_busy_seconds_total", "requests_total")
        return [scrape.total(name, engine="mont-compact") for name in names]

    busy, requests = now = counts()
    item = {"base": 3, "exponent": 2**1024 - 107, "modulus": 2**1024 - 105}
    job = Grpc(server).start("modexp", engine="mont-compact", items=[item] * 2)
    while now[0] < busy + 0.15 and now[1] == requests:
        time.sleep(0.02)
        now = counts()
    job.abandon()
    assert now[1] == requests
    wait_for(server, requests + 1, "requests_total", engine="mont-compact")


@pytest.mark.parametrize("seconds", [20e-6, 20])
def test_the_histogram_resolves(seconds):
    metrics = Metrics()
    metrics.count_request("encaps", "Saber", "software", Transport.GRPC, "OK", seconds)
    counts = {
        float(sample.labels["le"]): sample.value
        for family in metrics.registry.collect()
        for sample in family.samples
        if sample.name == "ringmill_request_duration_seconds_bucket"
    }
    below = max(edge for edge, count in counts.items() if not count)
    above = min(edge for edge, count in counts.items() if count)
    assert below < seconds <= above <= 2.5 * below


def test_no_label_comes_from_a_requests_text(server, api):
    increase = increases(server)
    api.refusal("keygen", algorithm="made-up")
    api.refusal("keygen", algorithm="ML-KEM-512", engine="made-up")
    api.refusal("field_multiply", a=1, b=1, field="made-up")
    api.call("keygen", algorithm="mlkem512", engine="SOFTWARE")

    assert increase("requests_total", algorithm="unknown") == 2
    assert increase("requests_total", engine="unknown") == 1
    assert increase("requests_total", algorithm="ML-KEM-512", engine="software") == 1
    values = {value for sample in Scrape(server).samples for value in sample.labels.values()}
    assert not values & {"made-up", "mlkem512", "SOFTWARE"}


def test_each_call_on_a_key_is_counted_once(server, http):
    increase = increases(server)
    with Client(server.target) as client:
        client.create_key("counted", "ML-KEM-512")
        client.rotate_key("counted")
        client.list_keys()
        with pytest.raises(KeyStateError):
            client.purge_key("counted")
    assert http.delete("/v1/keys/counted").status_code == 200
    assert http.post("/v1/keys/counted/purge").status_code == 200
    assert http.get("/v1/keys/counted").status_code == 404

    calls = [
        ("create_key", "grpc", "OK"),
        ("rotate_key", "grpc", "OK"),
        ("list_keys", "grpc", "OK"),
        ("purge_key", "grpc", "FAILED_PRECONDITION"),
        ("delete_key", "rest", "OK"),
        ("purge_key", "rest", "OK"),
        ("get_key", "rest", "NOT_FOUND"),
    ]
    for operation, transport, status in calls:
        timed = {"operation": operation, "transport": transport, "engine": "none"}
        assert increase("requests_total", **timed, status=status) == 1
        assert increase("request_duration_seconds_count", **timed) == 1
    assert increase("requests_total") == len(calls)
    assert increase("operations_total", operation="keygen", engine="software") == 2


def test_pages_and_listings_are_not_counted(server, api, http):
    increase = increases(server)
    for path in ("/healthz", "/readyz"):
        assert http.get(path).json() == {"status": "ok"}
    assert http.get("/openapi.json").status_code == 200
    api.listing("engines")
    assert increase("requests_total") == increase("operations_total") == 0
