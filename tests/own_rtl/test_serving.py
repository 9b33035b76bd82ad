"""`serve --engine PATH`."""

import subprocess

import pytest

from ringmill import Client, InvalidArgumentError, RingmillError, UnsupportedError
from tests.support.builds import needs_rtl
from tests.support.designs import CRASH, FINISH, PRIME, copy_fickle, edit
from tests.support.scraping import Scrape, wait_for
from tests.support.servers import ANY_PORTS, RINGMILL, environment, running_server

pytestmark = [needs_rtl, pytest.mark.builds, pytest.mark.xdist_group("own-rtl")]

RULES = """
[[routes]]
operations = ["field_multiply"]
engines = ["fickle", "software"]

[[shadows]]
engine = "fickle"
share = 1
operations = ["modexp"]
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="module")
def own_server(folder):
    copy_fickle(folder / "my core", 'units = ["multiplier", "rest"]')
    broken = copy_fickle(folder / "broken", 'name = "broken"')
    edit(broken.with_name("faults.sv"), "int   turns;", "int confidential confidential;")
    copy_fickle(folder / "unserved", 'name = "unserved"')
    (folder / "rules.toml").write_text(RULES)
    flags = ["--engine", "my core/core.toml", "--engine", broken, "--config", "rules.toml"]
    with running_server(*flags, "--clock-mhz", "Fickle=50", "--workers", 2, cwd=folder) as server:
        yield server


@pytest.fixture
def client(own_server):
    with Client(own_server.target) as connected:
        yield connected


def test_it_is_routed_to_and_metered_under_its_name(own_server, client):
    before = Scrape(own_server).total("engine_cycles_total", engine="fickle")
    reply = client.field_multiply(3**30, 5**20, modulus=PRIME)
    assert reply.value == 3**30 * 5**20 % PRIME
    assert (reply.report.engine, reply.report.clock_mhz) == ("fickle", 50)
    scrape = Scrape(own_server)
    assert scrape.total("engine_cycles_total", engine="fickle") == before + reply.report.cycles
    assert scrape.total("engine_unit_cycles_total", engine="fickle", unit="multiplier") > 0


def test_it_can_be_a_shadow(own_server, client):
    assert client.modexp(3, 2**40, PRIME).report.engine == "software"
    wait_for(own_server, 1, "shadow_replays_total", engine="fickle", result="match")


def test_its_faults_reach_only_their_requests(own_server, client):
    with pytest.raises(RingmillError, match=r"called \$finish at faults.sv"):
        client.field_multiply(2, 3, modulus=FINISH, engine="fickle")
    spilled = client.field_multiply(2, 3, modulus=CRASH)
    assert (spilled.value, spilled.report.engine) == (6, "software")
    assert client.field_multiply(2, 3, modulus=PRIME, engine="fickle").value == 6
    assert "the operand is" not in own_server.banner + own_server.log()


def test_rtl_that_does_not_compile_is_listed_as_out_of_service(own_server, client):
    listed = client.engines()[-1]
    assert (listed.name, listed.healthy) == ("broken", False)
    assert listed.reason == "broken does not compile; the server's log says why"
    assert "broken/faults.sv:8:" in own_server.log()


def test_it_sees_no_stored_key(client):
    client.create_key("payroll", "ML-KEM-768")
    with pytest.raises(UnsupportedError, match="stored keys do not run on engine fickle"):
        client.encaps(key="payroll", engine="fickle")


@pytest.mark.parametrize(
    "name", ["unserved/core.toml", "unserved/core.toml:slots=64", "gone.toml:x", "fickle:slots=64"]
)
def test_a_request_cannot_name_a_file_or_start_a_build(client, name):
    with pytest.raises(InvalidArgumentError, match=r"^unknown (engine|core) "):
        client.field_multiply(2, 3, modulus=PRIME, engine=name)


def test_two_manifests_cannot_share_a_name(tmp_path):
    one, other = copy_fickle(tmp_path / "one"), copy_fickle(tmp_path / "two", 'name = "FICKLE"')
    command = [RINGMILL, "serve", "--engine", one, "--engine", other, "--data-dir", tmp_path]
    done = subprocess.run(
        command, env=environment(ANY_PORTS), capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 1
    assert "both name an engine FICKLE" in done.stderr


@pytest.mark.slow
def test_a_variant_is_served_under_any_spelling_and_may_be_given_keys(manifest):
    spelling = "Fickle: slots=32,MaxBits=32"
    flags = ["--engine", f"{manifest}:maxbits=32,slots=32", "--instances", f"{spelling}=2"]
    with running_server(*flags, "--key-engines", spelling) as server, Client(server.target) as api:
        reply = api.field_multiply(20, 30, modulus=251, engine=spelling)
        assert (reply.value, reply.report.engine) == (98, "fickle:maxbits=32,slots=32")
        with pytest.raises(UnsupportedError, match="key_engines are: fickle:maxbits=32,slots=32"):
            api.create_key("payroll", "ML-KEM-768", engine="software")
