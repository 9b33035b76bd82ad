"""Everything that a release offered is still there (docs/applications/compatibility.md)."""

import tomllib

import pytest
import yaml

from ringmill import Client, UnauthenticatedError
from tests.released.comparison import breaks, proto_breaks
from tests.released.record import describe_interfaces
from tests.released.service import SETTINGS, server_with_settings
from tests.support import ROOT
from tests.support.servers import running_server

pytestmark = pytest.mark.xdist_group("released")

# Wrong results that were corrected. docs/operators/upgrading.md explains each.
CORRECTED = {
    f"commands > ringmill lab {command} > --clock-mhz: default is gone"
    for command in ("compare", "size", "sweep")
}


@pytest.fixture(scope="module")
def today():
    return describe_interfaces()


def recorded(release, interface):
    return yaml.safe_load((release / f"{interface}.yaml").read_text())


@pytest.mark.parametrize("interface", ["python", "commands", "rest", "grpc", "metrics"])
def test_nothing_released_is_gone(release, interface, today):
    found = breaks(recorded(release, interface), today[interface], (interface,))
    assert [problem for problem in found if problem not in CORRECTED] == []


def test_buf_finds_no_breaking_change(release):
    assert proto_breaks(release / "proto", ROOT / "proto", ROOT / "proto" / "buf.yaml") == []


def test_a_server_accepts_every_released_setting():
    with server_with_settings(SETTINGS.read_text()) as server:
        assert server.url.startswith("https://")


def test_a_setting_that_is_gone_would_stop_that_server():
    with (
        pytest.raises(RuntimeError, match="former_setting"),
        server_with_settings("former_setting = 1\n" + SETTINGS.read_text()),
    ):
        pass


def test_that_file_has_a_key_for_each_released_flag(release):
    flags = recorded(release, "commands")["ringmill serve"]
    keys = {
        variable.removeprefix("RINGMILL_").lower()
        for flag, option in flags.items()
        if flag.startswith("--")
        for variable in option.get("variables", [])
    }
    assert keys - set(tomllib.loads(SETTINGS.read_text())) == {"config", "database_url"}


def test_the_variables_that_no_flag_stands_for(tmp_path, monkeypatch):
    """RINGMILL_MASTER_KEY is in test_key_store.py, and RINGMILL_CACHE_DIR in test_variants.py."""
    (token_file := tmp_path / "token").write_text("a-token")
    with running_server(env={"RINGMILL_TOKEN": "a-token", "RINGMILL_ISA": "portable"}) as server:
        with Client(server.target, token="") as client, pytest.raises(UnauthenticatedError):
            client.engines()
        for variable, value in ("RINGMILL_TOKEN", "a-token"), ("RINGMILL_TOKEN_FILE", token_file):
            with monkeypatch.context() as patch:
                patch.setenv(variable, str(value))
                with Client(server.target) as client:
                    assert "portable" in client.engines()[0].description
