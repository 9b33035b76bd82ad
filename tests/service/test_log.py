"""A log that is stuck, full or gone stops nothing, and says afterwards what it missed."""

import json
import os
import resource
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import httpx
import pytest

from ringmill import Client, NotFoundError, Tls
from ringmill.server import ports
from ringmill.server.settings import Settings
from tests.support.access import request, token_table
from tests.support.certificates import Authority
from tests.support.scraping import Scrape, wait_for
from tests.support.servers import (
    ANY_PORTS,
    RINGMILL,
    environment,
    running_process,
    software_server,
)
from tests.support.waiting import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and limits")

KEM = "ML-KEM-512"
DENIED = [f"{number:0128}" for number in range(1024)]
"""A batch that names them logs about a megabyte."""
LIFE = ["key_created", "key_rotated", "key_used", "key_disabled", "key_purged"]


class StuckPipe:
    """It is full, and nobody reads it until `read_until`."""

    def __init__(self):
        self.reader, self.writer = os.pipe()
        os.set_blocking(self.writer, False)
        with suppress(BlockingIOError):
            while os.write(self.writer, b"\n" * 4096):
                pass
        os.set_blocking(self.writer, True)
        os.set_blocking(self.reader, False)
        self._content = bytearray()

    def read_until(self, condition):
        """Returns the whole lines so far, once they meet the condition."""

        def read():
            with suppress(BlockingIOError):
                while chunk := os.read(self.reader, 1000):  # Small reads invite interleaving.
                    self._content += chunk
            lines = self._content.rpartition(b"\n")[0].decode().lstrip().splitlines()
            return lines if condition(lines) else None

        return wait_until(read)


@pytest.fixture
def pipe():
    stuck = StuckPipe()
    yield stuck
    os.close(stuck.reader)
    os.close(stuck.writer)


def name_denied_keys(server):
    """On a connection of its own, and so in any worker. Each name is logged twice."""
    batch = {"algorithm": KEM, "items": [{"key": name} for name in DENIED]}
    assert request(server, "/v1/kem/encaps/batch", batch, token="app").status_code == 200


def live_a_keys_life(server, **options):
    with Client(server.target, timeout=20, **options) as client:
        client.create_key("k", KEM)
        client.rotate_key("k")
        assert client.encaps(key="k").key_version == 2
        client.delete_key("k")
        client.purge_key("k")
        with pytest.raises(NotFoundError):
            client.get_key("k")


def events_of(lines):
    return [json.loads(line)["event"] for line in lines]


@pytest.mark.parametrize("workers", [1, 2])
def test_every_line_is_written_whole_or_counted_as_lost(workers, pipe, tmp_path):
    (config := tmp_path / "ringmill.toml").write_text(token_table("app", "app", keys=[]))
    batches = 6 * workers

    def accounted(lines):
        return sum(json.loads(line).get("lines", 1) for line in lines)

    with software_server("--config", config, "--workers", workers, stderr=pipe.writer) as server:
        for _ in range(batches):
            name_denied_keys(server)
        wait_until(lambda: Scrape(server).total("log_stalled_seconds"))

        lines = pipe.read_until(lambda lines: accounted(lines) >= batches * 2 * len(DENIED))
        assert accounted(lines) == batches * 2 * len(DENIED)
        assert sum(map(len, lines)) <= workers * 4 * 2**20
        assert events_of(lines)[-1] == "log_lines_lost" or workers > 1
        lost = sum(json.loads(line).get("lines", 0) for line in lines)
        assert lost
        wait_for(server, lost, "log_lines_lost_total")
        wait_for(server, 0, "log_stalled_seconds")

        request(server, "/v1/engines", headers={"X-Request-Id": "afterwards"})
        pipe.read_until(lambda lines: "afterwards" in lines[-1])


@pytest.mark.parametrize("workers", [1, 2])
def test_grpcs_own_lines_wait_for_a_stuck_log_too(workers, pipe, tmp_path):
    authority = Authority(tmp_path, "authority")
    certificate, key = authority.issue("server")
    flags = ("--tls-cert", certificate, "--tls-key", key, "--workers", workers)
    with software_server(*flags, stderr=pipe.writer) as server:
        host, _, port = server.target.rpartition(":")
        for _ in range(40):
            with socket.create_connection((host, int(port)), timeout=20) as connection:
                connection.sendall(b"GET / HTTP/1.1\r\n\r\n")
                with suppress(ConnectionResetError):
                    while connection.recv(4096):
                        pass
        live_a_keys_life(server, tls=Tls(authority.path))
        pipe.read_until(lambda lines: sum("andshake failed" in line for line in lines) >= 40)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_stuck_log_does_not_hold_up_shutdown(workers, pipe):
    with software_server("--workers", workers, stderr=pipe.writer) as server:
        live_a_keys_life(server)
        server.process.terminate()
        assert server.process.wait(10) == 0


LAST_WORDS = """
import os
from ringmill.server.telemetry.logs import Log, audit

Log("info")
for _ in range(1000):
    audit("key_used", "app")
print("printed")
os.write(1, b"native\\n")
"""


def test_what_is_queued_is_written_at_exit():
    ended = subprocess.run([sys.executable, "-c", LAST_WORDS], capture_output=True, timeout=60)
    *audited, printed, native = ended.stderr.splitlines()
    assert events_of(audited) == ["key_used"] * 1000
    assert (printed, native, ended.stdout) == (b"printed", b"native", b"")


def test_a_crash_can_be_traced():
    with software_server(env={"PYTHONFAULTHANDLER": 1}) as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_CORE, (0, 0))
        server.process.send_signal(signal.SIGABRT)
        server.wait_for_log("Fatal Python error: Aborted")


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_changes_are_acknowledged_with_no_log_at_all(redirection, tmp_path):
    command = ["sh", "-c", f'exec "$0" serve --data-dir "$1" {redirection}', RINGMILL, tmp_path]
    with running_process(command, ANY_PORTS) as server:
        live_a_keys_life(server)
    assert server.process.returncode == 0


def test_a_file_that_filled_up_in_mid_line_goes_on_from_there(tmp_path):
    """The limit is far above the key store's size, and the log starts just short of it."""
    size, path = 2**24, tmp_path / "log"
    with path.open("ab") as log:
        log.truncate(size - 50)
        with software_server(stderr=log) as server:
            limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, limits[1]))
            live_a_keys_life(server)
            wait_until(lambda: path.stat().st_size == size)
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
    assert events_of(path.read_text().lstrip("\0").splitlines()) == LIFE


def test_the_banner_need_not_be_read(pipe, tmp_path):
    with ports.reserved(Settings(http_port=0, grpc_port=0, workers=2)) as free:
        port = free.http_port
    variables = environment(ANY_PORTS | {"RINGMILL_HTTP_PORT": port})
    command = [RINGMILL, "serve", "--data-dir", tmp_path]

    def is_ready():
        with suppress(httpx.ConnectError):
            return httpx.get(f"http://127.0.0.1:{port}/readyz", trust_env=False, timeout=20)

    with subprocess.Popen(command, env=variables, stdout=pipe.writer) as process:
        try:
            assert wait_until(is_ready).status_code == 200
            process.terminate()
            assert process.wait(10) == 0
        finally:
            process.kill()
