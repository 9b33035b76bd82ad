"""Runs a real `ringmill serve` on loopback, on ports that the system picks."""

import os
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from tests.support.waiting import wait_until

RINGMILL = Path(sys.executable).with_name("ringmill")
ANY_PORTS = {"RINGMILL_HTTP_PORT": "0", "RINGMILL_GRPC_PORT": "0"}
_STOP_SECONDS = 20


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen
    url: str
    """Of the HTTP port, with no slash at its end."""
    target: str
    """The gRPC port, as HOST:PORT."""
    banner: str
    """What it printed while it started."""
    stderr: IO[str]

    def log(self):
        """So far: a line may follow its reply."""
        return Path(self.stderr.name).read_text()

    def log_besides_requests(self):
        """Without the lines about requests that were slow or failed."""
        lines = self.log().splitlines(keepends=True)
        return "".join(line for line in lines if '"ringmill.requests"' not in line)

    def wait_for_log(self, words):
        wait_until(lambda: words in self.log())


def free_ports(count):
    """For programs that cannot pick their own."""
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


def _is_setting(variable):
    return variable.startswith("RINGMILL_") and variable != "RINGMILL_CACHE_DIR"


def environment(variables=None):
    """This process's variables without its Ringmill settings, plus `variables`. None unsets."""
    inherited = {key: value for key, value in os.environ.items() if not _is_setting(key)}
    merged = inherited | (variables or {})
    return {key: str(value) for key, value in merged.items() if value is not None}


@contextmanager
def running_server(*flags, executable=RINGMILL, env=None, cwd=None, stderr=None):
    """Yields a `Server` that is ready for requests, and stops it afterwards.

    With `stderr`, its log goes there instead.
    """
    with tempfile.TemporaryDirectory() as data_dir:
        # On a busy machine any request may be slow, which would put a line in the log.
        usual = {"RINGMILL_DATA_DIR": data_dir, "RINGMILL_SLOW_SECONDS": 3600}
        variables = ANY_PORTS | usual | (env or {})
        command = [executable, "serve", *map(str, flags)]
        with running_process(command, variables, cwd, stderr) as server:
            yield server


def software_server(*flags, **options):
    """Starts in half the time, for a test that needs no core but those it adds with `--engine`."""
    return running_server("--no-cores", *flags, **options)


@contextmanager
def running_process(command, env=None, cwd=None, stderr=None):
    """The same for any command that prints its addresses as Ringmill does."""
    with (
        tempfile.NamedTemporaryFile("w+") as log,
        subprocess.Popen(
            command,
            env=environment(env),
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr or log,
            text=True,
        ) as process,
    ):
        try:
            yield _wait_until_ready(process, log)
        finally:
            process.terminate()
            try:
                process.wait(_STOP_SECONDS)
            finally:
                process.kill()


def _wait_until_ready(process, stderr):
    banner = ""
    for line in process.stdout:
        banner += line
        if addresses := re.search(r"REST +(\S+)\n +gRPC +(\S+)\n", banner):
            return Server(process, *addresses.groups(), banner, stderr)
    raise RuntimeError(f"the server did not start:\n{banner}{Path(stderr.name).read_text()}")


def failure_to_start(*flags):
    """What a server that cannot start says."""
    command = [RINGMILL, "serve", *map(str, flags)]
    ended = subprocess.run(
        command, env=environment(ANY_PORTS), capture_output=True, text=True, timeout=60
    )
    assert ended.returncode != 0
    assert "Traceback" not in ended.stderr
    return ended.stderr
