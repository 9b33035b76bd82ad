"""An engine does what it declares, refuses the rest, and accounts for what it did."""

import pytest

from ringmill_accel import ALGORITHMS
from tests.support.offers import ENGINES, KEYLESS, SIMULATED, by_name, small_request
from tests.support.wire import UNBATCHED

PAIRS = [(engine, operation.value) for engine in ENGINES for operation in KEYLESS]
OFFERED = [(engine, operation) for engine, operation in PAIRS if operation in engine.operations]
LACKING = [pair for pair in PAIRS if pair not in OFFERED]


def forms(operation, item):
    return [item] if operation in UNBATCHED else [item, {"items": [item] * 3}]


@pytest.mark.parametrize(("engine", "operation"), OFFERED, ids=by_name)
def test_a_report_adds_up(api, engine, operation):
    envelope, item = small_request(engine, operation)
    reports = [api.call(operation, **envelope, **form)["report"] for form in forms(operation, item)]

    for report in reports:
        assert report["engine"] == engine.name
        assert report["wall_us"] > 0
        if engine in SIMULATED:
            check_hardware(report, engine)
        else:
            assert report.keys() <= {"engine", "queue_us", "wall_us"}
    if engine in SIMULATED and operation not in UNBATCHED:
        assert reports[1]["cycles"] > reports[0]["cycles"]


def check_hardware(report, engine):
    cycles = report["cycles"]
    steps = {step["name"]: step for step in report["steps"]}
    assert len(steps) == len(report["steps"])
    assert "wipe" in steps
    assert sum(step["cycles"] for step in steps.values()) == cycles
    assert all(0 < step["count"] <= step["cycles"] for step in steps.values())
    assert report["units"].keys() == set(engine.units)
    assert 0 < max(report["units"].values()) <= cycles
    assert report["clock_mhz"] == engine.clock_mhz
    assert report["device_us"] == pytest.approx(cycles / engine.clock_mhz)
    assert 0 < report["host_us"] < report["wall_us"]


@pytest.mark.parametrize(("engine", "operation"), LACKING, ids=by_name)
def test_a_named_engine_is_never_replaced(api, engine, operation):
    envelope, item = small_request(engine, operation)
    for request in forms(operation, item):
        refused = api.refusal(operation, **envelope, **request)
        assert (refused.code, refused.field) == ("FAILED_PRECONDITION", "engine")
        assert "engines that can do it: software" in refused.message


def test_the_listing_has_what_each_engine_declares(api):
    for listed, engine in zip(api.listing("engines"), ENGINES, strict=True):
        assert (listed["name"], listed["kind"]) == (engine.name, engine.kind)
        assert listed["operations"] == list(engine.operations)
        assert listed.get("algorithms", []) == [kem.name for kem in engine.algorithms]
        assert listed.get("clock_mhz", 0) == engine.clock_mhz
        assert listed.get("clock_timed", False) == engine.clock_timed
        assert listed["healthy"]


def test_the_listing_of_algorithms(api):
    listed = {kem["name"]: kem for kem in api.listing("algorithms")}
    assert listed.keys() == {kem.name for kem in ALGORITHMS}
    assert listed["ML-KEM-768"] == {
        "name": "ML-KEM-768",
        "nist_level": 3,
        "standardised": True,
        "standard": "FIPS 203",
        "public_key_size": 1184,
        "private_key_size": 2400,
        "seed_size": 64,
        "ciphertext_size": 1088,
        "shared_secret_size": 32,
        "note": "Standardised. It does not interoperate with Kyber.",
    }
    standardised = [name for name, kem in listed.items() if kem.get("standardised")]
    assert standardised == ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"]
    assert "does not interoperate with ML-KEM" in listed["Kyber768"]["note"]
    assert "research and comparison" in listed["Saber"]["note"]
