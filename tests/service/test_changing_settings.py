"""`serve --check`, and edits to the config file of a server that is running."""

import os
import secrets
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from ringmill.keys.startup import check_store, prepare_store
from ringmill_accel import RingmillError
from tests.support.access import events, request, save
from tests.support.builds import needs_rtl
from tests.support.certificates import Authority
from tests.support.scraping import Scrape, wait_for
from tests.support.servers import ANY_PORTS, RINGMILL, environment, software_server
from tests.support.waiting import wait_until

TO_PYCA = '[[routes]]\noperations = "encaps"\nengines = "pyca"\n'


def check(folder, *flags, **variables):
    variables |= ANY_PORTS | {"RINGMILL_CACHE_DIR": folder / "cache"}
    command = [RINGMILL, "serve", "--check", "--no-cores", "--data-dir", folder / "data", *flags]
    return subprocess.run(
        list(map(str, command)), env=environment(variables), capture_output=True, text=True
    )


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_sound_settings_pass_beside_the_server_that_runs_on_them(tmp_path):
    done = check(tmp_path)
    assert (done.returncode, "key store would be made" in done.stdout) == (0, True)
    assert snapshot(tmp_path) == {}

    with software_server("--data-dir", tmp_path / "data") as server:
        before = snapshot(tmp_path)
        done = check(tmp_path, "--grpc-port", server.target.rpartition(":")[2])
        assert (done.returncode, f"{server.target} is in use just now" in done.stdout) == (0, True)
        assert snapshot(tmp_path) == before
    wrong = check(tmp_path, RINGMILL_MASTER_KEY=secrets.token_hex(32))
    assert (wrong.returncode, "wrong master key" in wrong.stderr) == (1, True)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (TO_PYCA.replace("pyca", "pica"), "unknown engine 'pica'"),
        ('key_engines = "none"', "unknown engine 'none'"),
        ('host = "0.0.0.0"', "has no authentication"),
        ("require_store = true", "is lost or damaged"),
        ('tls_cert = "missing.pem"', "missing.pem"),
    ],
)
@pytest.mark.slow
def test_what_would_stop_a_server_fails_the_check(tmp_path, config, message):
    (tmp_path / "config.toml").write_text(config)
    done = check(tmp_path, "--config", tmp_path / "config.toml")
    assert (done.returncode, message in done.stderr) == (1, True), done.stderr
    assert [path.name for path in snapshot(tmp_path)] == ["config.toml"]


def test_ports_and_folders_that_cannot_be_had_fail_the_check(tmp_path):
    assert "is given twice" in check(tmp_path, "--http-port", 9, "--grpc-port", 9).stderr
    (tmp_path / "data").touch()
    assert "Not a directory" in check(tmp_path).stderr


@needs_rtl
@pytest.mark.slow
def test_a_variant_is_built_for_the_check_and_then_thrown_away(tmp_path):
    assert check(tmp_path, "--engine", "xnet:lanes=4").returncode == 0
    assert check(tmp_path, "--engine", "mlkem:lanes=3").returncode == 1
    assert snapshot(tmp_path) == {}


def test_the_check_makes_no_store(new_store):
    store = new_store()
    assert check_store(store.location)
    with pytest.raises(RingmillError, match="lost or damaged"):
        check_store(store.location, required=True)
    assert prepare_store(store.location)
    assert not check_store(store.location)


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_routes_and_shadows_are_reloaded_and_any_other_edit_asks_for_a_restart(tmp_path, workers):
    (config := tmp_path / "config.toml").write_text("queue_size = 5")
    with software_server("--config", config, "--workers", workers) as server:
        keys = request(server, "/v1/kem/keygen", {"algorithm": "ML-KEM-768"}).json()

        def engine():
            body = {"algorithm": "ML-KEM-768", "public_key": keys["public_key"]}
            return request(server, "/v1/kem/encaps", body).json()["report"]["engine"]

        assert engine() == "software"
        shadow = '[[shadows]]\nengine = "pyca"\nshare = 1\noperations = "modexp"'
        save(config, f"queue_size = 5\n{TO_PYCA}{shadow}")
        events(server, "reloaded", workers, what="routes")
        assert {engine() for _ in range(8)} == {"pyca"}
        request(server, "/v1/modexp", {"base": 2, "exponent": 3, "modulus": 5})
        wait_for(server, 1, "shadow_replays_total", engine="pyca")
        assert not events(server, "restart_needed")

        save(config, shadow.replace("pyca", "pica"))
        wait_for(server, 1, "reload_failing", what="routes")
        assert engine() == "pyca"

        save(config, "queue_size = 6\nLog-Level = 'debug'\nworkers = 7")
        wait_until(lambda: engine() == "software")
        assert events(server, "restart_needed", 1)[0]["settings"] == ["log_level", "queue_size"]
        assert events(server, "edit_overridden", 1)[0]["settings"] == ["workers"]


def test_the_certificates_expiry_is_exported(tmp_path):
    certificate, key = Authority(tmp_path, "authority").issue("server")
    with software_server("--tls-cert", certificate, "--tls-key", key) as server:
        expiry = wait_until(lambda: Scrape(server).total("certificate_expiry_timestamp_seconds"))
    assert expiry == pytest.approx((datetime.now(UTC) + timedelta(days=1)).timestamp(), abs=300)


def test_the_check_ends_even_if_nobody_reads_its_output(tmp_path):
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb"), os.fdopen(writer, "wb", buffering=0) as full:
        os.set_blocking(writer, False)
        while full.write(bytes(4096)):
            pass
        os.set_blocking(writer, True)
        command = [RINGMILL, "serve", "--check", "--no-cores", "--data-dir", tmp_path]
        subprocess.run(command, env=environment(ANY_PORTS), stdout=full, timeout=60, check=True)
