"""Whole runs against a real server."""

import json
import os
import signal
import socket

import pytest

from tests.support.certificates import Authority
from tests.support.offers import ENGINES, SIMULATED
from tests.support.scraping import Scrape
from tests.support.servers import running_server

pytestmark = [pytest.mark.xdist_group("load"), pytest.mark.builds]

EVERY_FORM = """
work = [
    {operation = "keygen", algorithm = "ML-KEM-512"},
    {operation = "encaps", algorithm = "Saber"},
    {operation = "decaps", algorithm = "ML-KEM-1024", from_seed = true},
    {operation = "modexp", bits = 513, exponent = "crt"},
    {operation = "field_multiply", field = "GF(2^163)"},
    {operation = "point_multiply", curve = "K-163", generator = true},
    {operation = "poly_multiply", ring = "cyclic", n = 7, q = 32, engine = "gone", optional = true},
    {operation = "poly_multiply", ring = "cyclic", n = 7, q = 32},
]
"""
SHADY = """
work = [
    {operation = "modexp", bits = 128, engine = "shady"},
    {operation = "encaps", algorithm = "ML-KEM-768", engine = "shady"},
    {operation = "modexp", bits = 128, engine = "software"},
]
"""


def test_mixed_reaches_every_engine_and_agrees_with_the_metrics(load, host, address):
    before = Scrape(host)
    report = load.json(f"{address} --scenario mixed --duration 1.5 --rate 20 --max-errors 0")
    after = Scrape(host)

    def counted(metric, **labels):
        return after.total(metric, **labels) - before.total(metric, **labels)

    assert report["requests"] == report["answered"] == 30 - report["unsent"]
    assert (report["errors"], report["wrong"], report["unchecked"]) == (0, 0, 0)
    assert counted("requests_total", transport=report["transport"]) == report["requests"]
    assert sum(point["answered"] for point in report["timeline"]) == report["requests"]
    rows = {row["engine"]: row for row in report["engines"]}
    assert rows.keys() == {engine.name for engine in ENGINES}
    for engine in SIMULATED:
        assert 0 < rows[engine.name]["cycles"] == counted("engine_cycles_total", engine=engine.name)


def test_batches_of_every_operation(load, host, address, scenario):
    before = Scrape(host).total("operations_total")
    report = load.json(f"{address} {scenario(EVERY_FORM)} --duration 0.3 --batch 3")
    assert (report["errors"], report["wrong"]) == (0, 0)
    assert report["operations"] == Scrape(host).total("operations_total") - before
    sizes = {row["work"]: row["operations"] / row["answered"] for row in report["work"]}
    assert sizes == {
        "keygen ML-KEM-512 ×3": 3,
        "encaps Saber ×3": 3,
        "decaps ML-KEM-1024 ×3": 3,
        "modexp 513 crt ×3": 3,
        "field_multiply GF(2^163) ×3": 3,
        "point_multiply sect163k1 generator ×3": 3,
        "poly_multiply cyclic 7/32": 1,
    }
    assert "unknown engine 'gone'" in report["left_out"][0]


def test_a_wrong_engine_fails_the_run(load, host, scenario, set_mood):
    set_mood("wrong")
    report = load.json(f"--target {host.target} {scenario(SHADY)} --duration 0.3", status=1)
    assert len(report["work"]) == 3
    for row in report["work"]:
        assert row["wrong"] == (row["answered"] if row["engine"] == "shady" else 0)
    assert report["failures"] == [f"{report['wrong']:,} answers were wrong, from shady"]


def test_overload_is_told_from_errors_and_timeouts_end_the_run(load, address, set_mood):
    set_mood("stuck")
    flags = "--scenario rsa --engine shady --duration 0.3 --concurrency 12 --timeout 1.5"
    report = load.json(f"{address} {flags} --max-refused 1 --max-errors 0", status=1)
    assert [row["code"] for row in report["error_codes"]] == ["DEADLINE_EXCEEDED"]
    assert 0 < report["errors"] <= 9  # One runs and eight wait.
    assert report["refused"] == report["requests"] - report["errors"] >= 3
    assert report["latency_ms"]["p50"] >= 1490
    unanswered, failed, refused = report["failures"]
    assert unanswered == "no request was answered"
    assert "failed, over the limit of 0%" in failed
    assert "were refused, over the limit of 1%" in refused


def test_tables_a_plot_and_missed_thresholds(load, host, scenario, set_mood, tmp_path):
    set_mood("fussy")
    flags = f"--target {host.target} {scenario(SHADY)} --duration 0.3 --batch 2"
    limits = "--max-latency p50=0.001 --max-latency max=60000ms --min-throughput 1e6"
    result = load(f"{flags} {limits} --plot", tmp_path / "run.SVG", status=1)
    assert "encaps ML-KEM-768 ×2" in result.stdout
    assert "not this [one]" in result.stdout
    latency, throughput = (line for line in result.stderr.splitlines() if "Failed" in line)
    assert "the p50 latency was" in latency
    assert "throughput was" in throughput
    assert ">shady</text>" in (tmp_path / "run.SVG").read_text()


def test_latency_counts_from_when_a_request_was_due(load, host):
    """Timed from their sending, the latencies of two in flight could add up to only two runs."""
    flags = "--scenario handshake --duration 1 --rate 20000 --concurrency 2 --processes 2"
    report = load.json(f"--target {host.target} {flags}")
    assert report["requests"] + report["unsent"] == 20000
    assert len(report["generator"]["cpu"]) == 2
    assert "--concurrency" in " ".join(report["warnings"])
    (served,) = (row for row in report["engines"] if row["answered"])
    least_total_seconds = served["latency_ms"]["p50"] / 1000 * served["answered"] / 2
    assert least_total_seconds > 2 * report["seconds"]


@pytest.mark.slow
def test_requests_that_a_stall_kept_back_to_the_end_still_count(load, host):
    flags = "--scenario handshake --duration 2 --rate 100 --concurrency 1 --timeout 3"
    with load.under_way(host, flags) as process:
        host.process.send_signal(signal.SIGSTOP)
        try:
            report = json.loads(process.communicate(timeout=60)[0])
        finally:
            host.process.send_signal(signal.SIGCONT)
    assert report["errors"] == 1
    assert report["unsent"] == 200 - report["requests"] > 20
    # Were the unsent left out, the one that timed out would be every percentile.
    assert report["latency_ms"]["p50"] < report["latency_ms"]["max"]


@pytest.mark.parametrize(
    "number", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.slow)]
)
def test_an_interruption_still_reports(load, host, scenario, set_mood, number):
    set_mood("stuck")
    flags = f"{scenario(SHADY)} --duration 1000 --timeout 1000 --rate 50"
    with load.under_way(host, flags) as process:
        os.killpg(process.pid, number)
        output, errors = process.communicate(timeout=30)
    report = json.loads(output)
    assert process.returncode == 128 + number
    assert "Traceback" not in errors
    assert report["interrupted"]
    assert min(report["answered"], report["abandoned"]) > 0
    assert report["errors"] == 0


def test_a_rate_beyond_the_generator_is_noticed(load, host):
    flags = "--scenario handshake --duration 0.2 --rate 1e7 --concurrency 100000 --timeout 1"
    report = load.json(f"--target {host.target} {flags} --min-throughput 1e6", status=1)
    assert report["generator"]["bottleneck"]
    assert "--processes" in report["warnings"][0]
    assert report["requests"] + report["unsent"] == 2_000_000


@pytest.mark.slow
def test_a_server_that_dies_gives_errors_and_an_end(load):
    flags = "--scenario handshake --duration 2 --max-errors 0"
    with running_server() as server, load.under_way(server, flags) as process:
        server.process.kill()
        report = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == 1
    assert report["error_codes"][0]["code"] == "UNAVAILABLE"


@pytest.mark.parametrize("flag", ["--target ", "--url http://"])
def test_no_server_is_one_message(load, flag):
    assert "no Ringmill server answers" in load.error(f"--duration 1000 {flag}{load.vacant}")


@pytest.mark.slow
def test_a_silent_server_is_one_message(load):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        message = load.error(f"--duration 1000 --target 127.0.0.1:{silent.getsockname()[1]}")
    assert "answered within 5 s" in message


def test_tokens_and_mutual_tls(load, tmp_path):
    authority = Authority(tmp_path, "ours")
    certificate, key = authority.issue("both")
    serving = ("--tls-cert", certificate, "--tls-key", key, "--tls-client-ca", authority.path)
    flags = (
        "--scenario handshake --duration 0.1 --max-errors 0 "
        f"--tls-ca {authority.path} --client-cert {certificate} --client-key {key}"
    )
    with running_server(*serving, env={"RINGMILL_TOKEN": "right"}) as server:
        for address in (f"--target {server.target}", f"--url {server.url}"):
            assert load.json(f"{address} {flags}", env={"RINGMILL_TOKEN": "right"})["answered"]
            assert "token" in load.error(f"{address} {flags}", env={"RINGMILL_TOKEN": "other"})
