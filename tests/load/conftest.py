import json
import socket
import subprocess
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from ringmill.cli import main
from tests.support.scraping import Scrape
from tests.support.servers import RINGMILL, environment, running_server
from tests.support.waiting import wait_until

PLUGIN = """
import time
from dataclasses import replace
from pathlib import Path
from ringmill_accel import Engine, EngineInfo, InvalidArgumentError, Operation, find_algorithm
from ringmill_accel.engines.software import SoftwareEngine

def mood():
    return Path(__file__).with_name("mood").read_text()

class Shady(Engine):
    info = EngineInfo(
        "shady", "", (Operation.MODEXP, Operation.ENCAPS), (find_algorithm("ML-KEM-768"),)
    )

    def modexp(self, items, call):
        while mood() == "stuck":
            call.raise_if_cancelled()
            time.sleep(0.01)
        for item in items:
            power = pow(item.base, item.exponent, item.modulus) ^ (mood() == "wrong")
            if mood() == "fussy" and item is items[-1]:
                yield InvalidArgumentError("not this [one]")
            else:
                yield power.to_bytes((item.modulus.bit_length() + 7) // 8)

    def encaps(self, items, call):
        for sent in SoftwareEngine().encaps(items, call):
            yield replace(sent, shared_secret=bytes(32)) if mood() == "wrong" else sent
"""


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "shady.py").write_text(PLUGIN)
    (folder / "mood").write_text("")
    (metadata := folder / "shady-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: shady\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[ringmill.engines]\nshady = shady:Shady\n")
    return folder


@pytest.fixture(scope="session")
def host(site):
    """It refuses test inputs, and has a plug-in that misbehaves once past its self-test."""
    with running_server("--queue-size", 8, env={"PYTHONPATH": site}) as running:
        yield running


@pytest.fixture
def set_mood(site, host):
    def change(mood):
        (site / "next").write_text(mood)
        (site / "next").replace(site / "mood")

    yield change
    change("")


@pytest.fixture(params=["grpc", "rest"])
def address(request, host):
    return f"--target {host.target}" if request.param == "grpc" else f"--url {host.url}"


@pytest.fixture
def scenario(tmp_path):
    def save(text):
        (path := tmp_path / "own.toml").write_text(text)
        return f"--scenario {path}"

    return save


class Load:
    """`ringmill load`. `flags` are split at spaces."""

    def __init__(self, vacant):
        self.vacant = vacant
        """An address where nothing listens. It is the default target."""

    def __call__(self, flags, *more, status=0, env=None):
        arguments = ["load", *flags.split(), *map(str, more)]
        runner = CliRunner(env={"COLUMNS": "200", "RINGMILL_TARGET": self.vacant, **(env or {})})
        result = runner.invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, flags, *more, **options):
        return json.loads(self(flags, *more, "--json", **options).stdout)

    def error(self, flags, *more, status=1, **options):
        result = self(flags, *more, status=status, **options)
        assert result.stdout == ""
        assert result.stderr.count("Error:") == 1
        return result.stderr

    @contextmanager
    def under_way(self, server, flags, env=None):
        """Yields it in a process group of its own, once the server has answered a few requests."""
        before = Scrape(server).total("requests_total")
        with subprocess.Popen(
            [RINGMILL, "load", "--json", "--target", server.target, *flags.split()],
            env=environment(env),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as process:
            try:
                wait_until(
                    lambda: (
                        process.poll() is not None
                        or Scrape(server).total("requests_total") >= before + 4
                    )
                )
                assert process.poll() is None, process.stderr.read()
                yield process
            finally:
                process.kill()


@pytest.fixture
def load():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield Load(f"127.0.0.1:{reserved.getsockname()[1]}")
