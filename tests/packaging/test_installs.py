"""Each way of installing gives a `ringmill` that serves, far from the source tree."""

import json
import os
import subprocess
from contextlib import contextmanager

import pytest

from ringmill import Client
from ringmill_accel import default_engine_names
from tests.support import ROOT
from tests.support.installs import built_wheel, install, needs_clone
from tests.support.servers import environment, running_server
from tests.support.smoke import check_service

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(900)]


@contextmanager
def serving(programs, folder):
    """Yields the server and its engines. Its PATH is `programs` alone: no compiler or Verilator."""
    folder.mkdir()
    variables = {"PATH": programs, "HOME": folder, "PYTHONPATH": None, "XDG_CACHE_HOME": None}
    with running_server(executable=programs / "ringmill", env=variables, cwd=folder) as server:
        listing = subprocess.check_output(
            [programs / "ringmill", "engines", "--json", "--target", server.target],
            env=environment(variables),
            cwd=folder,
        )
        yield server, json.loads(listing)["engines"]


def test_the_wheel_needs_no_tools_for_default_engines_and_builds_others(tmp_path):
    programs = install(tmp_path / "venv", built_wheel("ringmill"))
    with serving(programs, tmp_path / "elsewhere") as (server, engines):
        assert [engine["name"] for engine in engines] == default_engine_names()
        check_service(server, engines)

    variables = {"PYTHONPATH": None, "RINGMILL_CACHE_DIR": tmp_path / "cache"}
    options = {"executable": programs / "ringmill", "env": variables, "cwd": tmp_path}
    new = [programs / "ringmill", "lab", "new", "my core"]
    subprocess.run(new, env=environment(variables), cwd=tmp_path, check=True)
    added = ["--engine", "xnet:lanes=4", "--engine", "my core/manifest.toml"]
    with running_server(*added, **options) as server, Client(server.target) as client:
        assert "xnet:lanes=4: built in" in server.log()
        product = client.poly_multiply("cyclic", 7, [1, 2, 3], [0, 1, 0], engine="xnet:lanes=4")
        assert product.result == [3, 1, 2]
        assert client.field_multiply(20, 30, modulus=251, engine="my-core").value == 600 % 251


@needs_clone
def test_the_last_commit_installs_by_url_and_serves(tmp_path):
    # With the same folder and flags as `make build`, ccache has most of the objects.
    settings = "build-dir=build/native", f"cmake.define.RINGMILL_WERROR={os.getenv('WERROR', 0)}"
    options = (f"--config-settings={setting}" for setting in settings)
    programs = install(tmp_path / "venv", *options, f"git+{ROOT.as_uri()}", RTL="0")
    with serving(programs, tmp_path / "elsewhere") as (server, engines):
        assert [engine["name"] for engine in engines] == ["software", "pyca"]
        check_service(server, engines)
