"""Flags, variables and the file, through the real command."""

import pytest

from ringmill.server.settings import load_settings
from ringmill_accel import InvalidArgumentError
from tests.support.builds import needs_rtl
from tests.support.offers import SIMULATED, small_request
from tests.support.servers import failure_to_start, running_server
from tests.support.wire import Rest

TEST_INPUTS = "Test inputs are allowed"


@pytest.fixture
def config(tmp_path):
    return tmp_path / "ringmill.toml"


def test_the_defaults():
    settings = load_settings(None, {})
    assert (settings.host, settings.http_port, settings.grpc_port) == ("127.0.0.1", 8080, 50051)
    assert not settings.allow_test_inputs


@pytest.mark.parametrize(
    ("in_file", "variable", "flags", "allowed"),
    [
        ("true", None, [], True),
        ("true", "0", [], False),
        ("false", "TRUE", [], True),
        ("true", "1", ["--no-allow-test-inputs"], False),
    ],
)
def test_a_flag_beats_a_variable_which_beats_the_file(config, in_file, variable, flags, allowed):
    config.write_text(f"allow_test_inputs = {in_file}")
    variables = {"RINGMILL_CONFIG": config, "RINGMILL_ALLOW_TEST_INPUTS": variable}
    with running_server(*flags, env=variables) as server:
        assert (TEST_INPUTS in server.banner) == allowed
        item = {"randomness": bytes(64)}
        (result,) = Rest(server).call("keygen", algorithm="ML-KEM-512", items=[item])["results"]
        assert ("seed" in result) == allowed


def test_a_file_as_people_save_it(config):
    config.write_text('HTTP-Port = 81\r\nengine = "software"\r\n', encoding="utf-8-sig")
    settings = load_settings(config, {})
    assert (settings.http_port, settings.engine) == (81, ["software"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("http_prot = 1", "nearest known name is http_port"),
        ("http_port = 70000", "setting http_port: .* 65535"),
        ('allow_test_inputs = "no"', "setting allow_test_inputs: .* boolean"),
        ("queue_size = -1", "setting queue_size"),
        ("clock_mhz = {xnet = nan}", "setting clock_mhz.xnet"),
        ("http_port = 1\nhttp-port = 2", "two spellings"),
        ('http_port = "81"', "setting http_port: should be a valid integer, with no quotes"),
        ('shadows = [{engine = "xnet"}]', r"setting shadows\.0\.share: is missing"),
        ('routes = [{engines = "ntt", share = 1}]', r"routes\.0\.share: is not a known key"),
        ("host = ", r"ringmill\.toml"),
    ],
)
def test_a_bad_file(config, text, words):
    config.write_text(text)
    with pytest.raises(InvalidArgumentError, match=words):
        load_settings(config, {})


@needs_rtl
def test_a_clock_can_be_set():
    engine = SIMULATED[0]
    with running_server("--clock-mhz", f"{engine.name.upper()}=12.5") as server:
        api = Rest(server)
        envelope, item = small_request(engine, engine.operations[0])
        report = api.call(engine.operations[0], **envelope, **item)["report"]
    assert report["device_us"] == pytest.approx(report["cycles"] / 12.5)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--engine", "sofware"], "nearest known name is software"),
        (["--clock-mhz", "software=100"], "has no clock"),
        (["--clock-mhz", "100"], "ENGINE=MHZ"),
        (["--config", "no-such-file.toml"], "cannot read no-such-file.toml"),
    ],
)
def test_a_bad_flag(flags, words):
    assert words in failure_to_start(*flags)


@pytest.mark.parametrize(("flag", "address"), [("--http-port", "url"), ("--grpc-port", "target")])
def test_a_port_that_another_server_has(server, flag, address):
    port = getattr(server, address).rpartition(":")[2]
    assert f"{port}: address already in use; choose another {flag}" in failure_to_start(flag, port)
