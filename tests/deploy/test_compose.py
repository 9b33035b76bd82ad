"""What can be known of the Compose files without Docker."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from ringmill import Client, UnauthenticatedError
from tests.deploy.compose import (
    CLUSTER,
    REPLICAS,
    ROOT,
    SINGLE,
    local_variables,
    make_secrets,
    mounts,
    services,
)
from tests.support.servers import running_server

pytestmark = pytest.mark.deploy

DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text()
IMAGE_VARIABLES = dict(re.findall(r"(RINGMILL_\w+)=(\S+)", DOCKERFILE))
[IMAGE_USER] = re.findall(r"^USER (.+)", DOCKERFILE, re.MULTILINE)

each_file = pytest.mark.parametrize("file", [SINGLE, CLUSTER])


def user_id(service):
    return int(service.get("user", IMAGE_USER if "build" in service else "0").split(":")[0])


def secrets_read(service):
    values = service.get("environment", {}).values()
    return [Path(value).name for value in values if value.startswith("/secrets/")]


def waits_for(file, name):
    direct = services(file)[name].get("depends_on", {})
    assert all(need["condition"] != "service_started" for need in direct.values())
    return set(direct).union(*(waits_for(file, other) for other in direct))


@each_file
def test_the_demo_runs_only_when_asked_for(file):
    assert set(services(file)) - set(services(file, profile="")) == {"demo"}


@each_file
def test_ports_are_published_on_loopback_alone(file):
    ports = [port for service in services(file).values() for port in service.get("ports", [])]
    assert sorted((port["host_ip"], int(port["published"])) for port in ports) == [
        ("127.0.0.1", number) for number in (3000, 8080, 9090, 50051)
    ]


@each_file
def test_every_service_is_pinned_and_confined(file):
    for name, service in services(file).items():
        assert "build" in service or re.search(r":v?\d+\.\d+", service["image"]), name
        assert service["read_only"], name
        assert service["cap_drop"] == ["ALL"], name
        assert (user_id(service) == 0) == (name == "init"), name


@each_file
def test_what_is_mounted_from_the_repository_exists(file):
    """Docker would make an empty folder in its place."""
    for service in services(file).values():
        for volume in service["volumes"]:
            if volume["type"] == "bind":
                assert Path(volume["source"]).exists()
                assert volume["read_only"]
    home = local_variables(services(file)["grafana"], ROOT)
    assert Path(home["GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH"]).is_file()


@each_file
def test_each_secret_is_a_file_that_is_ready_for_its_reader(file, tmp_path):
    make_secrets(tmp_path)
    for name, service in services(file).items():
        for variable, value in service.get("environment", {}).items():
            if re.search("PASS|TOKEN|KEY|SECRET", variable):
                assert value.startswith("/secrets/"), variable
        for secret in secrets_read(service):
            assert "init" in waits_for(file, name)
            assert mounts(service)["/secrets"]["read_only"]
            # Only root can give a file away.
            assert (tmp_path / secret).stat().st_uid == (os.geteuid() or user_id(service))


@pytest.mark.parametrize("page", ["README.md", "docs/operators/docker.md"])
def test_the_manual_reads_each_secret_in_a_container_that_may(page):
    reads = re.findall(r"exec -T (\S+) cat /secrets/([\w-]+)", (ROOT / page).read_text())
    assert {"token", "grafana-password"} <= {secret for _, secret in reads}
    for name, secret in reads:
        assert secret in secrets_read((services(SINGLE) | services(CLUSTER))[name])


@pytest.mark.parametrize(("file", "servers"), [(SINGLE, ["ringmill"]), (CLUSTER, REPLICAS)])
def test_prometheus_is_given_every_server(file, servers):
    files = mounts(services(file)["prometheus"])
    [group] = yaml.safe_load(Path(files["/etc/prometheus/targets.yml"]["source"]).read_text())
    port = IMAGE_VARIABLES["RINGMILL_ADMIN_PORT"]
    assert group["targets"] == [f"{name}:{port}" for name in servers]
    assert set(servers) <= waits_for(file, "demo")
    settings = files["/etc/prometheus/prometheus.yml"]["source"]
    subprocess.run(["promtool", "check", "config", settings], check=True)


def test_the_single_server_needs_its_token_and_keeps_keys_across_a_restart(tmp_path):
    service = services(SINGLE)["ringmill"]
    keys = tmp_path / mounts(service)[IMAGE_VARIABLES["RINGMILL_DATA_DIR"]]["source"]
    variables = local_variables(service, tmp_path) | {"RINGMILL_DATA_DIR": keys}
    (tmp_path / "secrets").mkdir()
    make_secrets(tmp_path / "secrets")
    token = (tmp_path / "secrets/token").read_text()

    with running_server(env=variables) as server, Client(server.target, token=token) as client:
        client.create_key("orders", "ML-KEM-768")
        sent = client.encaps(key="orders")
        with Client(server.target, token="") as stranger, pytest.raises(UnauthenticatedError):
            stranger.engines()

    make_secrets(tmp_path / "secrets")
    with running_server(env=variables) as server, Client(server.target, token=token) as client:
        received = client.decaps(key="orders", key_version=1, ciphertext=sent.ciphertext)
    assert received.shared_secret == sent.shared_secret
    kept = {path.name for path in keys.iterdir()}
    assert kept == {"keys.db", "store.marker"}, "the master key stays apart"
