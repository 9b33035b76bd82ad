"""Rules, spills, shadows and self-tests, with a plug-in whose faults the tests switch on."""

import subprocess

import pytest

from ringmill import (
    Client,
    DeadlineExceededError,
    EngineFaultError,
    OverloadedError,
    UnavailableError,
    UnsupportedError,
)
from tests.support.builds import needs_rtl
from tests.support.scraping import Scrape, wait_for
from tests.support.servers import RINGMILL, environment, running_server
from tests.support.wire import Grpc

pytestmark = [needs_rtl, pytest.mark.xdist_group("routing")]

PLUGIN = """
import time
from pathlib import Path
from ringmill_accel import Engine, EngineFaultError, EngineInfo, Operation

def mood():
    return Path(__file__).with_name("mood").read_text()

class Moody(Engine):
    info = EngineInfo("moody", "", (Operation.MODEXP, Operation.FIELD_MULTIPLY))

    def modexp(self, items, call):
        return self.answer(items, call, lambda item: pow(item.base, item.exponent, item.modulus))

    def field_multiply(self, items, call):
        return self.answer(items, call, lambda item: item.a * item.b % item.modulus)

    def check(self, item):
        super().check(item)
        if getattr(item, "binary", False):
            self._cannot("binary fields")

    def answer(self, items, call, compute):
        while mood() == "stuck":
            call.raise_if_cancelled()
            time.sleep(0.01)
        if mood() == "faulty":
            raise EngineFaultError("it is in a bad mood")
        for item in items:
            size = (item.modulus.bit_length() + 7) // 8
            yield (compute(item) ^ (mood() == "wrong")).to_bytes(size)
"""
CONFIG = """
queue_size = 2
queue_seconds = 50
simulation_seconds = inf
instances = { Moody = 2 }

[[routes]]
operations = "ModExp"
engines = ["moody", "software"]

[[routes]]
operations = ["keygen", "decaps"]
algorithms = ["saber", "ml_kem_512"]
engines = ["ntt", "xnet"]

[[shadows]]
engine = "xnet"
share = 1
algorithms = "sntrup653"

[[shadows]]
engine = "moody"
share = 1.0
operations = "field-multiply"
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "moody.py").write_text(PLUGIN)
    (metadata := folder / "moody-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: moody\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[ringmill.engines]\nmoody = moody:Moody\n")
    (folder / "config.toml").write_text(CONFIG)
    return folder


def set_mood(site, mood):
    (site / "next").write_text(mood)
    (site / "next").replace(site / "mood")


@pytest.fixture(scope="module")
def host(site):
    """The plug-in starts out wrong, and must be kept out of service until it mends."""
    set_mood(site, "wrong")
    with running_server("--config", site / "config.toml", env={"PYTHONPATH": site}) as server:
        with Client(server.target) as client:
            (listed,) = (engine for engine in client.engines() if engine.name == "moody")
            assert not listed.healthy
            assert "wrong answer in its self-test" in listed.reason
            assert client.modexp(2, 3, 11).report.engine == "software"
        scrape = Scrape(server)
        assert scrape.total("spills_total", engine="moody", reason="unhealthy") == 1
        assert (scrape.total("requests_total"), scrape.total("operations_total")) == (1, 1)
        yield server


@pytest.fixture
def client(host, site):
    set_mood(site, "")
    wait_for(host, 1, "engine_healthy", engine="moody")
    with Client(host.target) as connected:
        yield connected


def increase_of(server, name, **labels):
    before = Scrape(server).total(name, **labels)
    return lambda: Scrape(server).total(name, **labels) - before


def test_the_first_matching_rule_gives_the_first_engine_that_can(host, client):
    passed_over = increase_of(host, "spills_total", engine="ntt", reason="unable")
    assert client.modexp(2, 3, 11).report.engine == "moody"
    assert client.keygen("ML-KEM-512").report.engine == "ntt"
    keys = client.keygen("Saber")
    assert (keys.report.engine, passed_over()) == ("xnet", 1)
    assert client.encaps("Saber", keys.public_key).report.engine == "software"
    assert client.keygen("ML-KEM-768").report.engine == "software"


def test_a_named_engine_is_not_routed(client):
    assert client.modexp(2, 3, 11, engine="software").report.engine == "software"
    with pytest.raises(UnsupportedError, match="engine ntt cannot do Saber"):
        client.keygen("Saber", engine="ntt")


def test_a_faulty_engine_is_taken_out_and_comes_back(host, site, client):
    spills = {
        r: increase_of(host, "spills_total", engine="moody", reason=r)
        for r in ("fault", "unhealthy")
    }
    set_mood(site, "faulty")
    for _ in range(2):
        reply = client.modexp(2, 3, 11)
        assert (reply.value, reply.report.engine) == (8, "software")
    assert (spills["fault"](), spills["unhealthy"]()) == (1, 1)
    with pytest.raises(UnavailableError, match=r"out of service .* bad mood"):
        client.modexp(2, 3, 11, engine="moody")
    assert Scrape(host).total("engine_healthy", engine="moody") == 0

    set_mood(site, "")
    wait_for(host, 1, "engine_healthy", engine="moody")
    assert client.modexp(2, 3, 11).report.engine == "moody"
    set_mood(site, "faulty")
    with pytest.raises(EngineFaultError, match="bad mood"):
        client.modexp(2, 3, 11, engine="moody")


def test_a_full_queue_spills_and_a_named_request_is_told_when_to_retry(host, site, client):
    spilt = increase_of(host, "spills_total", engine="moody", reason="queue_full")
    set_mood(site, "stuck")
    api = Grpc(host)
    held = [api.start("modexp", base=2, exponent=3, modulus=11) for _ in range(4)]
    wait_for(host, 2, "engine_queue_depth", engine="moody")
    assert Scrape(host).total("engine_instances", engine="moody") == 2

    assert (client.modexp(2, 3, 11).report.engine, spilt()) == ("software", 1)
    with pytest.raises(OverloadedError, match="retry in 1 s"):
        client.modexp(2, 3, 11, engine="moody")
    set_mood(site, "")
    assert {request.result()["report"]["engine"] for request in held} == {"moody"}


def test_a_queue_is_bounded_in_work_and_a_deadline_frees_it(host, client):
    item = {"base": 3, "exponent": 2**4096 - 1, "modulus": 2**4096 - 3}
    api = Grpc(host)
    hours = [api.start("modexp", engine="mont-compact", items=[item] * 64) for _ in range(2)]
    wait_for(host, 1, "engine_queue_depth", engine="mont-compact")
    with pytest.raises(OverloadedError, match="with 1 requests") as refused:
        client.batch_modexp([tuple(item.values())] * 64, engine="mont-compact")
    assert refused.value.retry_after == 60
    for request in hours:
        request.abandon()
    wait_for(host, 0, "engine_queue_depth", engine="mont-compact")

    with Client(host.target, timeout=0.2) as hasty, pytest.raises(DeadlineExceededError):
        hasty.modexp(*item.values(), engine="mont-compact")
    assert client.modexp(2, 3, 11, engine="mont-compact").value == 8


def test_a_shadow_replays_the_same_randomness_and_is_no_request(host, client):
    shadow = {"engine": "xnet", "algorithm": "sntrup653"}
    counted = increase_of(host, "operations_total", engine="xnet")
    keys = client.batch_keygen("sntrup653", 2).results[1]
    wait_for(host, 1, "shadow_replays_total", result="match", **shadow)
    sent = client.encaps("sntrup653", keys.public_key)
    wait_for(host, 2, "shadow_replays_total", result="match", **shadow)
    received = client.decaps("sntrup653", keys.private_key, sent.ciphertext)
    wait_for(host, 3, "shadow_replays_total", result="match", **shadow)

    assert (received.shared_secret, received.report.engine) == (sent.shared_secret, "software")
    assert Scrape(host).total("shadow_cycles_total", **shadow) == 2 * 874 + 874 + 2616
    assert (counted(), Scrape(host).total("shadow_mismatches_total", engine="xnet")) == (0, 0)


def test_a_shadow_neither_delays_nor_spoils_the_answer(host, site, client):
    def settle(result, count=1):
        wait_for(host, count, "shadow_replays_total", engine="moody", result=result)

    set_mood(site, "wrong")
    assert client.field_multiply(3, 4, modulus=101).value == 12
    settle("mismatch")
    assert Scrape(host).total("shadow_mismatches_total", engine="moody") == 1
    assert client.field_multiply(0x57, 0x83, polynomial=0x11B).value == 0xC1
    settle("unable")

    set_mood(site, "stuck")
    assert [client.field_multiply(3, 4, modulus=101).value for _ in range(3)] == [12] * 3
    settle("dropped", 2)
    set_mood(site, "faulty")
    settle("fault")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[routes]]\nengines = ["xnett"]', "nearest known name is xnet"),
        ('[[routes]]\nengines = "xnet"\noperations = "encap"', "nearest known name is encaps"),
        ("[[routes]]\nengines = []", "routes.0.engines"),
        ('[[shadows]]\nengine = "xnet"\nshare = 10', "shadows.0.share"),
    ],
)
def test_a_bad_rule_stops_start_up(tmp_path, text, message):
    (tmp_path / "config.toml").write_text(text)
    ports = ["--http-port", "0", "--grpc-port", "0"]
    command = [RINGMILL, "serve", "--config", tmp_path / "config.toml", *ports]
    done = subprocess.run(
        command,
        env=environment({"RINGMILL_DATA_DIR": tmp_path}),
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr
