"""The image that `make test-image` built, started as docker-compose.yml starts it."""

import json
import os
import re
import shlex
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from ringmill import Client
from ringmill_accel import default_engine_names
from tests.deploy.compose import SINGLE
from tests.support import ROOT
from tests.support.servers import ANY_PORTS, environment, running_server
from tests.support.smoke import check_service

pytestmark = pytest.mark.image

STORE = ROOT / "build/image"
BUILDAH = ["buildah", f"--root={STORE}/storage", f"--runroot={STORE}/run", "--storage-driver=vfs"]
IMAGE = "localhost/ringmill"
SERVICES = yaml.safe_load((ROOT / SINGLE).read_text())["services"]

# buildah has no --read-only, so the places that anyone may write to are covered instead.
COVERED = ["/var/tmp", "/run/lock"]
# Nor can it drop all capabilities and add one back. These are the ones that bear on files.
FILE_CAPABILITIES = {"CHOWN", "DAC_OVERRIDE", "DAC_READ_SEARCH", "FOWNER", "FSETID"}


def buildah(*arguments):
    return subprocess.check_output([*BUILDAH, *arguments], text=True).strip()


class Container:
    def __init__(self, name, volumes):
        self.config = json.loads(buildah("inspect", "--type=image", IMAGE))["Docker"]["config"]
        self.volumes = volumes
        self._name = name
        for volume in "secrets", "keys", "tmp", "empty":
            (volumes / volume).mkdir()
        (volumes / "tmp").chmod(0o1777)
        # As Docker does, a new volume takes after the folder that it covers.
        covered = Path(buildah("mount", name), "var/lib/ringmill").stat()
        os.chown(volumes / "keys", covered.st_uid, covered.st_gid)
        (volumes / "keys").chmod(covered.st_mode)
        # Otherwise buildah mounts a folder of its own there, in place of the one that is given.
        buildah("config", "--volume=/var/lib/ringmill-", name)

    def run(self, service, *arguments, **variables):
        command = [*self._buildah_run(service, variables), *arguments]
        return subprocess.run(command, capture_output=True, text=True, env=environment())

    @contextmanager
    def serving(self):
        """It shares this machine's network, so it keeps to loopback and to free ports."""
        variables = ANY_PORTS | {"RINGMILL_ADMIN_PORT": 0, "RINGMILL_HOST": "127.0.0.1"}
        # buildah passes no SIGTERM on, so the server leaves its process id.
        entrypoint = ["sh", "-c", 'echo $$ >/tmp/pid && exec "$@"', "-", *self.config["Entrypoint"]]
        command = [*self._buildah_run("ringmill", variables), *entrypoint]
        launcher = self.volumes / "launcher"
        launcher.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        launcher.chmod(0o700)
        with running_server(executable=launcher) as server:
            try:
                yield server
            finally:
                os.kill(int((self.volumes / "tmp/pid").read_text()), signal.SIGTERM)
                server.process.wait(30)

    def follow(self, script):
        """Runs commands of the manual, with buildah in the place of Compose."""

        def translate(found):
            entrypoint, service = found.groups()
            return f"{shlex.join(self._buildah_run(service, {}))} {entrypoint or ''}"

        compose = r"docker compose (?:exec -T|run --rm -T --entrypoint (\w+)) (\w+)"
        subprocess.run(
            ["sh", "-ec", re.sub(compose, translate, script)], cwd=self.volumes, check=True
        )

    def token(self):
        return self.run("ringmill", "cat", "/secrets/token").stdout.strip()

    def is_healthy(self, server):
        [port] = re.findall(r"Admin +\S+:(\d+)", server.banner)
        _, *check = self.config["Healthcheck"]["Test"]
        return self.run("ringmill", *check, RINGMILL_ADMIN_PORT=port).returncode == 0

    def _buildah_run(self, name, variables):
        service = SERVICES[name]
        options = ["--isolation=chroot", f"--volume={self.volumes}/tmp:/tmp"]
        options += [f"--volume={self.volumes}/empty:{path}:ro" for path in COVERED]
        for volume in service["volumes"]:
            options.append(f"--volume={ROOT if volume.startswith('.') else self.volumes}/{volume}")
        for variable, value in (service.get("environment", {}) | variables).items():
            options.append(f"--env={variable}={value}")
        if "user" in service:
            options.append(f"--user={service['user']}")
        dropped = FILE_CAPABILITIES.difference(service.get("cap_add", []))
        options += [f"--cap-drop=CAP_{capability}" for capability in dropped]
        return [*BUILDAH, "run", *options, self._name, "--"]


@pytest.fixture(scope="module")
def container(tmp_path_factory):
    name = buildah("from", "--pull-never", IMAGE)
    try:
        container = Container(name, tmp_path_factory.mktemp("volumes"))
        for expected in "Made", "Kept":
            result = container.run("init", *SERVICES["init"]["entrypoint"])
            assert result.returncode == 0, result.stderr
            assert {line.split()[0] for line in result.stdout.splitlines()} == {expected}
        yield container
    finally:
        buildah("rm", name)


def test_it_is_not_root_and_has_no_compiler(container):
    assert container.run("ringmill", "id", "--user").stdout == "65534\n"
    script = "for name in python3 cc c++ gcc g++ as ld make verilator; do command -v $name; done"
    assert container.run("ringmill", "sh", "-c", script).stdout == "/opt/ringmill/bin/python3\n"


def test_it_has_no_settings_of_the_machine_that_built_it(container):
    mounted = "/etc/pip.conf", "/etc/apt/apt.conf.d/99host", "/run/authorities.pem"
    assert not container.run("ringmill", "cat", *mounted).stdout


def test_the_server_can_write_only_to_its_volume_and_its_temporary_folder(container):
    script = "find / -regex '/\\(dev\\|proc\\|sys\\)' -prune -o ! -type l -writable -print -prune"
    assert sorted(container.run("ringmill", "sh", "-c", script).stdout.split()) == [
        "/tmp",
        "/var/lib/ringmill",
    ]


def test_the_server_reads_only_its_own_secrets(container):
    readable = container.run("ringmill", "find", "/secrets", "-type", "f", "-readable").stdout
    assert {Path(path).name for path in readable.split()} == {"token", "master-key", "pgpass"}


def test_with_no_token_it_refuses_to_listen(container):
    result = container.run("ringmill", "env", "--unset=RINGMILL_TOKEN_FILE", "ringmill", "serve")
    assert result.returncode != 0
    assert "--insecure" in result.stderr


def test_it_serves_on_every_default_engine_and_is_healthy_until_it_stops(container):
    with container.serving() as server:
        assert container.is_healthy(server)
        listing = container.run(
            "ringmill", "ringmill", "engines", "--json", "--target", server.target
        )
        engines = json.loads(listing.stdout)["engines"]
        assert [engine["name"] for engine in engines] == default_engine_names()
        check_service(server, engines, container.token())
        command = [*SERVICES["demo"]["command"], "--duration=3"]
        demo = container.run("demo", "ringmill", *command, RINGMILL_TARGET=server.target)
        assert demo.returncode == 0, demo.stderr
    assert server.process.returncode == 0
    assert not container.is_healthy(server)


def test_a_key_outlives_the_server_and_then_its_volumes_by_the_manuals_backup(container):
    with container.serving() as server, Client(server.target, token=container.token()) as client:
        client.create_key("orders", "ML-KEM-768")
        sent = client.encaps(key="orders")

    def check_key():
        with (
            container.serving() as server,
            Client(server.target, token=container.token()) as client,
        ):
            received = client.decaps(key="orders", key_version=1, ciphertext=sent.ciphertext)
        assert received.shared_secret == sent.shared_secret

    check_key()
    manual = (ROOT / "docs/operators/docker.md").read_text().partition("### Backups")[2]
    back_up, restore, *_ = re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)
    container.follow(back_up)
    (container.volumes / "secrets/master-key").unlink()
    (container.volumes / "keys/keys.db").unlink()
    container.run("init", *SERVICES["init"]["entrypoint"])
    container.follow(restore)
    check_key()
