"""What guards a server that has no authentication. Every request goes to loopback."""

import grpc
import pytest

from ringmill.server.access.authenticator import check_access
from ringmill.server.settings import load_settings
from ringmill_accel import InvalidArgumentError
from tests.support.access import MODEXP, request
from tests.support.servers import failure_to_start, software_server
from tests.support.wire import Grpc


@pytest.fixture(scope="module")
def named():
    with software_server("--allowed-host", "KMS.example:8080") as running:
        yield running


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "localhost:{port}", 200),
        ("Host", "LOCALHOST.", 200),
        ("Host", "[::1]:{port}", 200),
        ("Host", "kms.example", 200),
        ("Host", "page.example:{port}", 403),
        ("Host", "localhost.page.example", 403),
        ("Host", "127.0.0.1.page.example", 403),
        ("Host", "[::1", 403),
        ("Origin", "http://127.0.0.1:{port}", 200),
        ("Origin", "http://localhost:{port}", 200),
        ("Origin", "https://kms.example", 200),
        ("Origin", "http://localhost:1", 403),
        ("Origin", "http://page.example:{port}", 403),
        ("Origin", "https://kms.example.page.example", 403),
        ("Origin", "null", 403),
        ("Origin", "", 403),
    ],
)
def test_hosts_and_origins(named, header, value, status):
    headers = {header: value.format(port=named.url.rpartition(":")[2])}
    assert request(named, "/metrics", headers=headers).status_code == status
    response = request(named, "/v1/modexp", MODEXP, headers=headers)
    assert response.status_code == status
    if status == 403:
        assert "--allowed-host" in response.json()["error"]["message"]


def test_grpc_refuses_a_foreign_origin(named):
    with Grpc(named).channel as channel:
        method = channel.unary_unary("/ringmill.v1.EngineService/ListEngines")
        call = method.future(b"", metadata=[("origin", "https://page.example")])
        assert call.code() is grpc.StatusCode.PERMISSION_DENIED


def test_it_will_not_start_beyond_loopback():
    assert "--insecure" in failure_to_start("--host", "0.0.0.0")


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "0"])
def test_what_lets_it_start_there(host):
    """Only the check runs: nothing listens."""
    with pytest.raises(InvalidArgumentError, match="not loopback"):
        check_access(load_settings(None, {"host": host}), [])
    for remedy in ({"insecure": True}, {"token": "secret"}):
        check_access(load_settings(None, {"host": host, **remedy}), [])


def test_an_allowed_host_is_one_name():
    with pytest.raises(InvalidArgumentError, match="one whole name"):
        load_settings(None, {"allowed_host": ["*.example"]})
