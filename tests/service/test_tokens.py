"""Bearer tokens on both ports, in the clients, and as their files change."""

import hashlib
import json

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from ringmill import Client, InvalidArgumentError, PermissionDeniedError, UnauthenticatedError
from ringmill.server.access.authenticator import Authenticator, check_access
from ringmill.server.access.caller import Caller
from ringmill.server.settings import load_settings
from tests.support.access import (
    MODEXP,
    admin_status,
    command_line,
    events,
    let_files_be_noticed,
    request,
    save,
    token_table,
)
from tests.support.servers import failure_to_start, running_server
from tests.support.wire import Grpc

OWNER, APP = "the-owners-secret", "the-apps-secret"
ENGINES = ["software", "pyca"]


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    config = tmp_path_factory.mktemp("tokens") / "ringmill.toml"
    config.write_text(token_table("app", APP, engines=["SoftWare"], keys=["app-*"]))
    flags = ("--config", config, "--admin-port", 0)
    with running_server(*flags, env={"RINGMILL_TOKEN": OWNER + "\n"}) as running:
        yield running


def test_every_described_path_needs_a_token(guarded):
    paths = request(guarded, "/openapi.json", token=OWNER).json()["paths"]
    assert "/v1/engines" in paths
    for path in [*paths, "/docs/more", "/console/", "/metrics/", "/nowhere"]:
        for body in (None, MODEXP):
            response = request(guarded, path, body)
            assert response.status_code == 401, path
            assert response.headers["WWW-Authenticate"] == "Bearer"
            assert response.json()["error"]["code"] == "UNAUTHENTICATED"


def test_every_method_needs_a_token_but_reflection_and_health(guarded):
    with Grpc(guarded).channel as channel:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert health.status == health.SERVING
        database = ProtoReflectionDescriptorDatabase(channel)
        methods = [
            f"/ringmill.v1.{service.name}/{method.name}"
            for name in database.get_services()
            if name.startswith("ringmill.")
            for service in database.FindFileContainingSymbol(name).service
            for method in service.method
        ]
        assert "/ringmill.v1.KemService/Decaps" in methods
        for method in methods:
            error = channel.unary_unary(method).future(b"").exception()
            assert error.code() is grpc.StatusCode.UNAUTHENTICATED, method


def test_probes_need_no_token_and_the_admin_port_has_nothing_else(guarded):
    for path in ("/healthz", "/readyz", "/metrics"):
        assert request(guarded, path).status_code == admin_status(guarded, path) == 200
    for path in ("/v1/engines", "/v1/keys", "/openapi.json", "/docs"):
        assert admin_status(guarded, path) == 404


def test_private_metrics_are_on_the_admin_port_alone():
    flags = ("--private-metrics", "--admin-port", 0)
    with running_server(*flags, env={"RINGMILL_TOKEN": OWNER}) as server:
        assert admin_status(server, "/metrics") == request(server, "/readyz").status_code == 200
        assert request(server, "/metrics").status_code == 401
        assert request(server, "/metrics", token=OWNER).status_code == 404
    assert "needs --admin-port" in failure_to_start("--private-metrics")


@pytest.mark.parametrize(
    ("header", "status"),
    [
        (f"Bearer {OWNER}", 200),
        (f"bearer   {APP}", 200),
        (f"Bearer {OWNER[:-1]}", 401),
        (f"Bearer {OWNER.upper()}", 401),
        (f"Bearer {hashlib.sha256(APP.encode()).hexdigest()}", 401),
        (f"Basic {OWNER}", 401),
        (OWNER, 401),
        ("Bearer", 401),
        (b"Bearer \xff\xfe", 401),
    ],
)
def test_the_header(guarded, header, status):
    response = request(guarded, "/v1/modexp", MODEXP, headers={"Authorization": header})
    assert response.status_code == status


def test_with_a_token_any_host_and_origin_pass(guarded):
    headers = {"Host": "kms.example", "Origin": "https://app.example"}
    assert request(guarded, "/v1/modexp", MODEXP, token=APP, headers=headers).status_code == 200


def test_a_token_keeps_to_its_engines_and_the_log_says_who_tried(guarded):
    with Client(guarded.target, token=APP) as client:
        public_key = client.keygen("ML-KEM-768").public_key
        with pytest.raises(PermissionDeniedError, match="pyca"):
            client.encaps("ML-KEM-768", public_key, engine="pyca")
    with Client(guarded.target, token=OWNER) as client:
        assert client.encaps("ML-KEM-768", public_key, engine="pyca").report.engine == "pyca"
    response = request(guarded, "/v1/modexp", MODEXP | {"engine": "pyca"}, token=APP)
    assert response.status_code == 403
    over_grpc, over_rest = events(guarded, "refused", 2, caller="app")
    assert over_rest["request_id"] == response.headers["X-Request-Id"] != over_grpc["request_id"]


def test_refusals_are_counted_and_logged_without_the_token(guarded):
    request(guarded, "/v1/modexp", MODEXP, token=OWNER + "?", headers={"X-Request-Id": "rest-1"})
    with Grpc(guarded).channel as channel:
        metadata = [("authorization", f"Bearer {OWNER}?"), ("x-request-id", "grpc-1")]
        call = channel.unary_unary("/ringmill.v1.KemService/KeyGen").future(b"", metadata=metadata)
        assert dict(call.trailing_metadata())["x-request-id"] == "grpc-1"
    for request_id in ("rest-1", "grpc-1"):
        assert len(events(guarded, "refused", 1, request_id=request_id)) == 1
    assert OWNER not in guarded.log()
    lines = request(guarded, "/metrics").text.splitlines()
    for transport in ("rest", "grpc"):
        assert any(f'status="UNAUTHENTICATED",transport="{transport}"' in line for line in lines)


def test_a_request_id_that_is_not_a_plain_word_is_replaced(guarded):
    response = request(guarded, "/healthz", headers={"X-Request-Id": 'a", "caller": "b'})
    assert len(bytes.fromhex(response.headers["X-Request-Id"])) == 8


def test_the_python_client_sends_the_variable(guarded, monkeypatch):
    monkeypatch.setenv("RINGMILL_TOKEN", OWNER)
    with Client(guarded.target) as client:
        assert client.engines()
    with Client(guarded.target, token="") as client, pytest.raises(UnauthenticatedError):
        client.engines()


def test_the_command_line(guarded, tmp_path):
    path = tmp_path / "token"
    path.write_text(APP + "\r\n", encoding="utf-8-sig")
    assert "set RINGMILL_TOKEN" in command_line(guarded, "engines").stderr
    assert command_line(guarded, "engines", RINGMILL_TOKEN=APP).exit_code == 0
    assert command_line(guarded, "engines", RINGMILL_TOKEN_FILE=str(path)).exit_code == 0
    assert command_line(guarded, "engines", "--token-file", path, RINGMILL_TOKEN="x").exit_code == 0
    assert "one line" in command_line(guarded, "engines", RINGMILL_TOKEN="a\nb").stderr
    made = json.loads(command_line(guarded, "token", "--json").stdout)
    assert made["sha256"] == hashlib.sha256(made["token"].encode()).hexdigest()


def test_tokens_change_in_every_worker_without_a_restart(tmp_path):
    config = tmp_path / "ringmill.toml"
    config.write_text(token_table("old", "old"))

    def admitted_after(text):
        save(config, text)
        let_files_be_noticed()
        # The system picks a worker for each connection.
        answers = [
            (token, request(server, "/v1/engines", token=token).status_code == 200)
            for token in ("old", "new", None) * 10
        ]
        assert len(set(answers)) == 3
        return [token for token, admitted in set(answers) if admitted]

    with running_server("--config", config, "--workers", 2) as server:
        assert admitted_after(token_table("new", "new")) == ["new"]
        assert admitted_after("[[tokens]\n") == ["new"]
        assert events(server, "reload_failed", 1)[0]["what"] == "tokens"
        assert admitted_after("") == []
        assert len({event["pid"] for event in events(server, "reloaded", 4)}) == 2


def test_a_token_file_is_read_again(tmp_path):
    path = tmp_path / "token"
    path.write_text("old\n")
    access = Authenticator(load_settings(None, {"token_file": path}), ENGINES)
    assert access.identify("Bearer old", None) == Caller("owner")
    save(path, "new\n")
    let_files_be_noticed()
    assert access.identify("Bearer new", None) == Caller("owner")
    with pytest.raises(UnauthenticatedError):
        access.identify("Bearer old", None)


def test_a_table_becomes_a_caller(tmp_path):
    config = tmp_path / "ringmill.toml"
    config.write_text(
        token_table("a", "1") + token_table("b", "2", role="Manage", keys="b-*", engines=[])
    )
    access = Authenticator(load_settings(config, {}), ENGINES)
    assert access.identify("Bearer 1", None) == Caller("a", False, ("*",), None)
    assert access.identify("Bearer 2", None) == Caller("b", True, ("b-*",), frozenset())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('token = "hunter2"', "must not hold a token"),
        ('[[tokens]]\nname = "a"\nsha256 = "hunter2"', "64 hex digits"),
        (token_table("a", ""), "empty token"),
        (token_table("a", "1") + token_table("b", "1"), "a and b have the same token"),
        (token_table("a", "1", role="admin"), "'use' or 'manage'"),
        (token_table("a", "1", engine=["pyca"]), r"tokens\.0\.engine: is not a known key"),
        (token_table("a", "1", engines=["pica"]), "token a: .* nearest known name is pyca"),
        (token_table("a", "1", keys=["App-*"]), "no key can match"),
        ('token_file = "no-such-file"', "cannot read no-such-file"),
    ],
)
def test_bad_tokens(tmp_path, text, words):
    config = tmp_path / "ringmill.toml"
    config.write_text(text)
    with pytest.raises(InvalidArgumentError, match=words) as refusal:
        check_access(load_settings(config, {}), ENGINES)
    assert "hunter2" not in refusal.value.message


def test_an_empty_token_stops_start_up(tmp_path):
    with pytest.raises(RuntimeError, match="RINGMILL_TOKEN is empty"):
        running_server(env={"RINGMILL_TOKEN": ""}).__enter__()
    with pytest.raises(InvalidArgumentError, match="RINGMILL_TOKEN is empty"):
        check_access(load_settings(None, {"token": " \n"}), ENGINES)
    (tmp_path / "token").write_text("\n")
    assert "is empty" in failure_to_start("--token-file", tmp_path / "token")
