"""What each caller may do to stored keys, and what the log then says of it."""

import sqlite3
from contextlib import closing
from functools import partial

import pytest

from ringmill import (
    Client,
    DeadlineExceededError,
    PermissionDeniedError,
    RingmillError,
    Tls,
)
from tests.support.access import events, request, token_table
from tests.support.builds import needs_rtl
from tests.support.certificates import Authority, client_context
from tests.support.scraping import wait_for
from tests.support.servers import running_server
from tests.support.wire import Grpc, Rest

KEM = "ML-KEM-768"


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("audit")


@pytest.fixture(scope="module")
def audited(data_dir):
    flags = ("--data-dir", data_dir, "--queue-size", 1, "--simulation-seconds", "inf")
    with running_server(*flags) as running:
        yield running


@pytest.fixture(scope="module")
def client(audited):
    with Client(audited.target) as connected:
        yield connected


def outcomes(server, name, count, *fields, **those):
    return [tuple(map(event.get, fields)) for event in events(server, name, count, **those)]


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

        def trail(name, count):
            logged = events(server, name, count)
            assert all(event["request_id"] for event in logged)
            return [(event["caller"], event.get("key")) for event in logged]

        assert trail("key_created", 2) == [("operator", "app-1"), ("operator", "payroll")]
        assert trail("key_used", 1) == [("app", "app-1")]
        assert trail("key_use_failed", 2) == [("app", "payroll")] * 2
        assert trail("key_change_failed", 5) == [("app", "app-1")] * 4 + [("app", "app-2")]
        assert trail("refused", 7) == [("app", None)] * 7


def test_a_certificate_names_its_holder_on_both_ports(tmp_path):
    authority = Authority(tmp_path, "authority")
    certificate, key = authority.issue("server")
    tls = Tls(authority.path, *authority.issue("alice"))
    flags = ("--tls-cert", certificate, "--tls-key", key, "--tls-client-ca", authority.path)
    with running_server(*flags) as server, Client(server.target, tls=tls) as client:
        client.create_key("shared", "ML-KEM-768")
        response = request(server, "/v1/kem/encaps", {"key": "shared"}, verify=client_context(tls))
        (created,), (used,) = events(server, "key_created", 1), events(server, "key_used", 1)
    assert created["caller"] == used["caller"] == "CN=alice"
    assert used["request_id"] == response.headers["X-Request-Id"]


def test_a_batch_is_logged_by_key_and_outcome(audited, client):
    for name in ("mixed", "disabled"):
        client.create_key(name, KEM)
    client.delete_key("disabled")
    good = client.encaps(key="mixed").ciphertext
    wanted = [("mixed", good)] * 3 + [("mixed", b"short")] * 2
    wanted += [("disabled", good), ("absent", good), ("Pasted Secret", good)]
    items = [{"key": key, "key_version": 1, "ciphertext": sent} for key, sent in wanted]
    Grpc(audited).call("decaps", items=items)

    fields = "key", "version", "items", "status"
    assert outcomes(audited, "key_use_failed", 3, *fields, operation="decaps") == [
        ("mixed", 1, 2, "INVALID_ARGUMENT"),
        ("disabled", 1, 1, "FAILED_PRECONDITION"),
        ("absent", 1, 1, "NOT_FOUND"),
    ]
    used = outcomes(audited, "key_used", 1, *fields, key="mixed", operation="decaps")
    assert used == [("mixed", 1, 3, None)]
    assert "is disabled" in events(audited, "key_use_failed", key="disabled")[0]["reason"]
    assert "Pasted" not in audited.log()


def test_a_tampered_ciphertext_is_a_use_and_a_refused_one_is_none(audited, client):
    client.create_key("single", KEM)
    good = client.encaps(key="single").ciphertext
    decaps = partial(client.decaps, key="single", key_version=1)
    for ciphertext in (good, bytes([good[0] ^ 1]) + good[1:]):
        decaps(ciphertext=ciphertext, request_id="same")
    for wrong in ({"ciphertext": b"short"}, {"ciphertext": good, "engine": "made-up"}):
        with pytest.raises(RingmillError):
            decaps(**wrong)

    assert len(events(audited, "key_use_failed", 2, key="single")) == 2
    honest, tampered = events(audited, "key_used", key="single", operation="decaps")
    assert honest | {"time": ""} == tampered | {"time": ""}


@needs_rtl
@pytest.mark.parametrize("transport", [Rest, Grpc])
def test_a_use_that_is_overloaded_or_abandoned_says_so(audited, client, transport):
    name = client.create_key(f"queued-{transport.name}", KEM).name
    api = transport(audited)
    long_work = {"engine": "xnet", "items": [{"key": name}] * 1024}
    running_and_waiting = [api.start("encaps", **long_work) for _ in range(2)]
    wait_for(audited, 1, "engine_queue_depth")
    assert api.refusal("encaps", **long_work).overloaded
    for pending in running_and_waiting:
        pending.abandon()

    logged = outcomes(audited, "key_use_failed", 3, "status", "items", "version", key=name)
    assert sorted(logged) == [("CANCELLED", 1024, 1)] * 2 + [("RESOURCE_EXHAUSTED", 1024, 1)]
    assert not events(audited, "key_used", key=name)


def test_a_refused_change_is_logged_once(audited, client):
    client.create_key("kept", KEM)
    for change in (
        partial(client.create_key, "kept", KEM),
        partial(client.import_key, "kept", KEM, private_key=b"short"),
        partial(client.rotate_key, "kept", expected_version=9),
        partial(client.purge_key, "kept"),
    ):
        with pytest.raises(RingmillError):
            change()
    assert outcomes(audited, "key_change_failed", 4, "operation", "status", key="kept") == [
        ("create_key", "ALREADY_EXISTS"),
        ("create_key", "INVALID_ARGUMENT"),
        ("rotate_key", "ABORTED"),
        ("purge_key", "FAILED_PRECONDITION"),
    ]


def test_an_abandoned_change_is_logged_as_it_really_ends(audited, client, data_dir):
    """The first waits inside the store, and the second behind it."""
    for name in ("begun", "not-begun"):
        client.create_key(name, KEM)
    with (
        closing(sqlite3.connect(data_dir / "keys.db")) as writer,
        Client(audited.target, timeout=1) as impatient,
    ):
        writer.execute("BEGIN IMMEDIATE")
        for name in ("begun", "not-begun"):
            with pytest.raises(DeadlineExceededError):
                impatient.delete_key(name)
        failed = outcomes(audited, "key_change_failed", 1, "key", "status", operation="delete_key")
    assert failed == [("not-begun", "CANCELLED")]
    assert outcomes(audited, "key_change_pending", 1, "key", "status") == [("begun", "CANCELLED")]
    assert events(audited, "key_disabled", 1, key="begun")
    assert [client.get_key(name).state for name in ("begun", "not-begun")] == [
        "disabled",
        "enabled",
    ]
