"""Tokens, certificates and master keys follow their files, whatever goes wrong on the way."""

import os
import resource
import secrets
import signal
import sys
from contextlib import contextmanager

import httpx
import pytest

from ringmill.watched import Watched
from tests.support.access import events, let_files_be_noticed, request, save, token_table
from tests.support.certificates import Authority
from tests.support.scraping import wait_for
from tests.support.servers import software_server
from tests.support.waiting import wait_until


@contextmanager
def no_free_descriptors(pid):
    limits = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_NOFILE, limits)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits another process")
def test_a_revocation_that_could_not_be_read_at_first_takes_effect(tmp_path):
    (token := tmp_path / "token").write_text("old")
    with software_server("--token-file", token) as server, httpx.Client(trust_env=False) as http:

        def admits(token):
            headers = {"Authorization": f"Bearer {token}"}
            return http.get(server.url + "/v1/engines", headers=headers).status_code == 200

        assert admits("old")
        with no_free_descriptors(server.process.pid):
            save(token, "new")
            for _ in range(2):
                let_files_be_noticed()
                assert admits("old")
        wait_until(lambda: not admits("old"))
        assert admits("new")
        assert events(server, "reloaded", 1)
        (failure,) = events(server, "reload_failed")
    assert "Too many open files" in failure["reason"]


def test_one_broken_file_holds_back_no_revocation_in_the_other(tmp_path):
    (token := tmp_path / "token").write_text("owner")
    (config := tmp_path / "ringmill.toml").write_text(token_table("app", "app"))
    with software_server("--token-file", token, "--config", config) as server:

        def admits(token):
            return request(server, "/v1/engines", token=token).status_code == 200

        assert admits("owner")
        assert admits("app")
        token.unlink()
        save(config, "")
        wait_until(lambda: not admits("app"))
        save(config, "[[tokens")
        save(token, "heir")
        wait_until(lambda: not admits("owner"))
        assert admits("heir")


def test_any_exception_is_retried_and_its_text_is_not_logged(tmp_path, caplog):
    (path := tmp_path / "value").write_text("1")
    divisor = 1
    watched = Watched("number", [path], lambda: int(path.read_text()) // divisor)
    save(path, "hunter2")
    assert (watched.refresh(), watched.failure) == (1, "reading it raised ValueError")
    divisor = 0
    save(path, "2")
    assert watched.refresh() == 1
    divisor = 1
    wait_until(lambda: watched.current() == 2)
    assert not watched.failure
    assert "hunter2" not in repr([vars(record) for record in caplog.records])


@pytest.fixture(scope="module", params=[1, 2], ids="{} workers".format)
def following(request, tmp_path_factory):
    """A server, its number of workers, and a file of each kind that it follows."""
    folder = tmp_path_factory.mktemp("following")
    certificate, key = Authority(folder, "authority").issue("server")
    (token := folder / "token").write_text("token")
    (master := folder / "given.key").write_text(secrets.token_hex(32))
    flags = ("--token-file", token, "--tls-cert", certificate, "--tls-key", key)
    with software_server(*flags, "--master-key-file", master, "--workers", request.param) as server:
        yield (
            server,
            request.param,
            {"token_file": token, "certificates": key, "master_keys": master},
        )


def test_an_idle_server_shows_which_reloads_fail_and_logs_each_once(following):
    server, workers, files = following
    for what, path in files.items():
        path.rename(path.with_suffix(".away"))
        os.mkfifo(path)  # Whoever opened it would wait for ever.
        wait_for(server, 1, "reload_failing", what=what)
    let_files_be_noticed()
    let_files_be_noticed()
    for path in files.values():
        path.with_suffix(".away").replace(path)
    wait_for(server, 0, "reload_failing")
    for what, path in files.items():
        assert len(events(server, "reloaded", workers, what=what)) == workers
        reason = f"{path} must be a regular file, since it is read again"
        assert len(events(server, "reload_failed", what=what, reason=reason)) == workers


def test_sighup_has_every_worker_read_its_files_again(following):
    server, workers, files = following
    before = {what: len(events(server, "reloaded", what=what)) for what in files}
    server.process.send_signal(signal.SIGHUP)
    for what, earlier in before.items():
        reloads = events(server, "reloaded", earlier + workers, what=what)[earlier:]
        assert len({event["pid"] for event in reloads}) == workers
    assert server.process.poll() is None
