"""Tokens, certificates and master keys follow their files, whatever goes wrong on the way."""

import resource
import sys
from contextlib import contextmanager

import httpx
import pytest

from ringmill.watched import Watched
from tests.support.access import events, let_files_be_noticed, save
from tests.support.servers import running_server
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
    with running_server("--token-file", token) as server, httpx.Client(trust_env=False) as http:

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
        wait_until(lambda: events(server, "reloaded"))
        (failure,) = events(server, "reload_failed")
    assert "Too many open files" in failure["reason"]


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
