"""What each caller may do to stored keys, and what the log then says of it."""

import pytest

from ringmill import Client, PermissionDeniedError, Tls
from tests.support.access import events, request, token_table
from tests.support.certificates import Authority, client_context
from tests.support.servers import running_server


def test_roles_and_key_names(tmp_path):
    config = tmp_path / "ringmill.toml"
    config.write_text(
        token_table("operator", "1", role="manage") + token_table("app", "2", keys="app-*")
    )
    with (
        running_server("--config", config) as server,
        Client(server.target, token="1") as operator,
        Client(server.target, token="2") as app,
    ):
        operator.create_key("app-1", "ML-KEM-768")
        operator.create_key("payroll", "ML-KEM-768")
        assert [key.name for key in app.list_keys()] == ["app-1"]
        for change in (app.rotate_key, app.delete_key, app.restore_key, app.purge_key):
            with pytest.raises(PermissionDeniedError, match="not manage"):
                change("app-1")
        new_key = {"name": "app-2", "algorithm": "ML-KEM-768"}
        assert request(server, "/v1/keys", new_key, token="2").status_code == 403
        assert request(server, "/v1/kem/encaps", {"key": "payroll"}, token="2").status_code == 403
        own, other = app.batch_encaps_by_key(["app-1", "payroll"]).results
        assert own.shared_secret
        assert isinstance(other, PermissionDeniedError)
        app.list_keys()  # A use may be logged just after its reply.

        def trail(name):
            assert all(event["request_id"] for event in events(server, name))
            return [(event["caller"], event.get("key")) for event in events(server, name)]

        assert trail("key_created") == [("operator", "app-1"), ("operator", "payroll")]
        assert trail("key_used") == [("app", "app-1")]
        assert trail("refused") == [("app", None)] * 7


def test_a_certificate_names_its_holder_on_both_ports(tmp_path):
    authority = Authority(tmp_path, "authority")
    certificate, key = authority.issue("server")
    tls = Tls(authority.path, *authority.issue("alice"))
    flags = ("--tls-cert", certificate, "--tls-key", key, "--tls-client-ca", authority.path)
    with running_server(*flags) as server, Client(server.target, tls=tls) as client:
        client.create_key("shared", "ML-KEM-768")
        response = request(server, "/v1/kem/encaps", {"key": "shared"}, verify=client_context(tls))
        client.get_key("shared")  # A use may be logged just after its reply.
        (created,), (used,) = events(server, "key_created"), events(server, "key_used")
    assert created["caller"] == used["caller"] == "CN=alice"
    assert used["request_id"] == response.headers["X-Request-Id"]
