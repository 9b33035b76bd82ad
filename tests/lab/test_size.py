"""`ringmill lab size`. Slow clocks make the host's time, which is measured, too small to matter."""

import re

import pytest

from tests.support.builds import needs_rtl
from tests.support.lab_commands import lab, lab_json

PRODUCTS = '[[work]]\noperation = "field_multiply"\nfield = "P-256"\n'
# One product is 646 cycles on mont-scalable, so this makes it 100 ms.
ON_A_SLOW_CORE = "--engine mont-scalable --clock-mhz 0.00646"


@pytest.fixture
def size(tmp_path):
    def run(flags, scenario=PRODUCTS, status=0, read=lab_json):
        path = tmp_path / "traffic.toml"
        path.write_text(scenario)
        return read(f"size --no-area --requests 50000 {flags} --scenario", path, status=status)

    return run


def instances(report):
    return {row["name"]: row["instances"] for row in report["resources"]}


@needs_rtl
def test_one_core_at_half_load_is_an_md1_queue(size):
    """There the mean wait is half a service, and 99% wait under 3.34 services."""
    report = size(f"{ON_A_SLOW_CORE} --rate 5 --p99 0.5s")
    assert instances(report) == {"mont-scalable": 1, "host cores": 1}
    assert (report["bottleneck"], report["warnings"]) == ("mont-scalable", [])
    assert report["resources"][0]["utilisation"] == 0.5
    assert report["resources"][0]["mean_wait_us"] == pytest.approx(50_000, rel=0.05)
    assert report["latency_us"]["p99"] == pytest.approx(434_000, rel=0.05)


@needs_rtl
def test_a_tighter_target_takes_a_second_core(size):
    printed = size(f"{ON_A_SLOW_CORE} --rate 5 --p99 350", read=lab).stdout
    assert re.search(r"^mont-scalable +2 +25\.0% ", printed, re.MULTILINE)
    assert "Bottleneck: mont-scalable." in printed


@needs_rtl
def test_a_nearly_full_queue_asks_for_a_longer_run(size):
    [warning] = size(f"{ON_A_SLOW_CORE} --rate 9.4 --p99 60s")["warnings"]
    assert "few for a pool of 1 that is 94% busy" in warning


@needs_rtl
def test_a_target_below_the_service_time_cannot_be_met(size):
    result = size(f"{ON_A_SLOW_CORE} --rate 5 --p99 99000µs", status=1, read=lab)
    assert "no number of cores can meet a p99 of 99,000 µs" in result.stderr
    assert "100,000.0 µs on mont-scalable" in result.stderr
    assert "instances" not in result.stdout


@needs_rtl
def test_the_host_can_be_the_bottleneck(size):
    flags = "--engine mont-scalable --clock-mhz 100000 --rate 2e6 --p99 1s"
    report = size(flags)
    assert report["bottleneck"] == "host cores"
    assert instances(report)["host cores"] > 2 * report["work"][0]["host_us"]

    report = size(f"{flags} --host-cores 1", status=1)
    assert (report["met"], report["resources"]) == (False, [])
    assert "--host-cores must be at least" in report["reason"]


@needs_rtl
def test_where_each_kind_of_work_goes(size):
    scenario = "".join(
        [
            PRODUCTS,
            PRODUCTS + 'engine = "mont-compact"\nbatch = 2\n',
            PRODUCTS + 'engine = "xnet"\noptional = true\n',
            '[[work]]\noperation = "modexp"\nbits = 4160\nexponent = "public"\n',
        ]
    )
    report = size("--clock-mhz 0.1 --rate 1 --p99 10s", scenario)
    assert [(row["work"], row["engine"]) for row in report["work"]] == [
        ("field_multiply P-256", "mont-wide"),
        ("field_multiply P-256 ×2", "mont-compact"),
        ("modexp 4160 public", "software"),
    ]
    left_out, in_software = report["warnings"]
    assert "left out: engine xnet cannot do field_multiply" in left_out
    assert "modexp 4160 public runs in software" in in_software
    assert report["resources"][0]["utilisation"] == pytest.approx(146 / 100_000 / 3, abs=1e-4)


@needs_rtl
def test_one_operation_shows_who_lost_and_what_software_would_need():
    flags = "field_multiply --field p256 --no-area --requests 5000 --clock-mhz 1 --rate 1 --p99 1s"
    report = lab_json(f"size {flags}")
    [work] = report["work"]
    assert (report["scenario"], work["engine"]) == ("field_multiply P-256", "mont-wide")
    assert {beaten["engine"] for beaten in work["beaten"]} == {"mont-compact", "mont-scalable"}
    for beaten in work["beaten"]:
        assert beaten["device_us"] == beaten["cycles"] > work["cycles"]
    assert (report["software_alone"]["met"], report["software_alone"]["host_cores"]) == (True, 1)

    printed = lab(f"size {flags}").stdout
    assert re.search(r"^ +mont-compact +1 given .* lost$", printed, re.MULTILINE)
    assert "Host cores for software alone: 1," in printed


def test_software_alone_may_miss_the_target():
    flags = "modexp --engine software --no-area --requests 5000 --rate 1 --p99 1us"
    software = lab_json(f"size {flags}", status=1)["software_alone"]
    assert (software["met"], software["host_cores"]) == (False, None)
    assert "even with no waiting" in software["reason"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("encaps --scenario rsa", "an OPERATION or --scenario, and not both"),
        ("--bits 2048", "--bits describes an OPERATION"),
    ],
)
def test_traffic_that_is_named_in_two_ways_is_refused(arguments, message):
    assert message in lab(f"size {arguments} --rate 1 --p99 1", status=2).stderr


def test_work_that_its_engine_cannot_do_is_an_error(size):
    result = size("--rate 1 --p99 1", PRODUCTS + 'engine = "pyca"\n', status=1, read=lab)
    assert "cannot size field_multiply P-256: engine pyca cannot do" in result.stderr


@pytest.mark.parametrize("target", ["0", "-1ms", "fast", "1h", "nan"])
def test_a_bad_target_is_explained(target):
    assert "such as 200us" in lab("size --rate 1 --p99", target, status=2).stderr
