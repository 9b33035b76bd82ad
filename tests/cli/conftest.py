import json
import os

import pytest
from click.testing import CliRunner

from ringmill import Client
from ringmill.cli import main


class CommandLine:
    def __init__(self, target):
        self._runner = CliRunner(env={"RINGMILL_TARGET": target, "COLUMNS": "80"})

    def __call__(self, command, *more, status=0, stdin=None):
        """`command` is split at spaces; each of `more` is one argument."""
        arguments = [*command.split(), *more]
        result = self._runner.invoke(main, arguments, stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, command, *more):
        return json.loads(self(command, *more, "--json").stdout)

    def error(self, command, *more, status=1):
        result = self(command, *more, status=status)
        assert result.stdout == ""
        return result.stderr


@pytest.fixture
def ringmill(server, tmp_path, monkeypatch):
    """The command line, in an empty folder, with a umask that hides nothing."""
    monkeypatch.chdir(tmp_path)
    umask = os.umask(0)
    yield CommandLine(server.target)
    os.umask(umask)


@pytest.fixture(scope="session")
def exchange(server):
    """An ML-KEM-768 key pair, and an encapsulation to it."""
    with Client(server.target) as client:
        keys = client.keygen("ML-KEM-768")
        return keys, client.encaps("ML-KEM-768", keys.public_key)
