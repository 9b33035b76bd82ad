"""Each way of installing gives a `ringmill` that serves, far from the source tree."""

import json
import os
import subprocess
from contextlib import contextmanager

import pytest

from ringmill import Client
from ringmill_accel import default_engine_names
from tests.support import ROOT
from tests.support.installs import built_wheel, floors, install, needs_clone
from tests.support.scraping import get
from tests.support.servers import environment, running_server
from tests.support.smoke import check_service
from tests.support.stores import find_postgresql, running_postgresql

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(900)]

NEWEST_PYTHON = "3.15"


@contextmanager
def serving(programs, folder, **more):
    """Yields the server and its engines. Its PATH is `programs` alone: no compiler or Verilator."""
    folder.mkdir()
    variables = {"PATH": programs, "HOME": folder, "PYTHONPATH": None, "XDG_CACHE_HOME": None}
    variables |= more
    with running_server(executable=programs / "ringmill", env=variables, cwd=folder) as server:
        listing = subprocess.check_output(
            [programs / "ringmill", "engines", "--json", "--target", server.target],
            env=environment(variables),
            cwd=folder,
        )
        yield server, json.loads(listing)["engines"]


def check_keys_and_pages(server):
    with Client(server.target) as client:
        client.create_key("orders", "X-Wing")
        assert (
            client.decrypt("orders", client.encrypt("orders", b"hi").ciphertext).plaintext == b"hi"
        )
    for path in ("/", "/docs/swagger-ui.js", "/openapi.json", "/metrics"):
        assert get(server, path).status_code == 200


def test_the_wheel_needs_no_tools_for_default_engines_and_builds_others(tmp_path):
    programs = install(tmp_path / "venv", built_wheel("ringmill"))
    with serving(programs, tmp_path / "elsewhere") as (server, engines):
        assert [engine["name"] for engine in engines] == default_engine_names()
        check_service(server, engines)

    variables = {"PYTHONPATH": None, "RINGMILL_CACHE_DIR": tmp_path / "cache"}
    options = {"executable": programs / "ringmill", "env": variables, "cwd": tmp_path}
    new = [programs / "ringmill", "lab", "new", "my core"]
    subprocess.run(new, env=environment(variables), cwd=tmp_path, check=True)
    subprocess.run(
        [*new[:-1], "driven", "--template", "ntt-pins"],
        env=environment(variables),
        cwd=tmp_path,
        check=True,
    )
    added = ["--engine", "xnet:lanes=4", "--engine", "my core/manifest.toml"]
    added += ["--engine", "driven/manifest.toml"]
    variables["OTEL_TRACES_EXPORTER"] = "console"
    with running_server(*added, **options) as server, Client(server.target) as client:
        assert "xnet:lanes=4: built in" in server.log()
        product = client.poly_multiply("cyclic", 7, [1, 2, 3], [0, 1, 0], engine="xnet:lanes=4")
        assert product.result == [3, 1, 2]
        assert client.field_multiply(20, 30, modulus=251, engine="my-core").value == 600 % 251
        assert client.keygen("ML-KEM-512", engine="driven").report.cycles
        assert "pip install 'ringmill[otel]'" in server.log()

    export = [programs / "ringmill", "lab", "export", "mont-wide", "--out", "exported"]
    subprocess.run(export, env=environment(variables), cwd=tmp_path, check=True)
    assert (tmp_path / "exported/docs/mont-wide.md").exists()


def test_the_wheel_works_with_every_dependency_at_its_floor(tmp_path):
    pins = floors(ROOT / "pyproject.toml", ["lab", "otel", "plot"])
    programs = install(
        tmp_path / "venv", f"{built_wheel('ringmill')}[lab,otel,plot]", *pins, locked=False
    )
    with serving(programs, tmp_path / "elsewhere", OTEL_TRACES_EXPORTER="console") as (
        server,
        engines,
    ):
        check_service(server, engines)
        check_keys_and_pages(server)
        load = f"load --scenario handshake --duration 1 --plot load.png --target {server.target}"
        subprocess.run(
            [programs / "ringmill", *load.split()], env=environment(), cwd=tmp_path, check=True
        )
        server.wait_for_log('"ringmill.engine": "software"')
    for command in ("compare modexp --bits 64 --no-area --plot times.png", "area mont-compact"):
        lab = [programs / "ringmill", "lab", *command.split()]
        subprocess.run(
            lab, env=environment({"RINGMILL_CACHE_DIR": tmp_path}), cwd=tmp_path, check=True
        )

    with running_postgresql(find_postgresql()) as cluster:
        store = {"RINGMILL_DATABASE_URL": cluster.url("postgres"), "RINGMILL_MASTER_KEY": "ab" * 32}
        with serving(programs, tmp_path / "shared", RINGMILL_WORKERS=2, **store) as (server, _):
            check_keys_and_pages(server)


@needs_clone
def test_the_last_commit_installs_by_url_on_the_newest_python_and_serves(tmp_path):
    create = ["micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix"]
    subprocess.run([*create, tmp_path / "python", f"python={NEWEST_PYTHON}"], check=True)
    # With the same folder and flags as `make build`, ccache has most of the objects.
    settings = "build-dir=build/native", f"cmake.define.RINGMILL_WERROR={os.getenv('WERROR', 0)}"
    options = (f"--config-settings={setting}" for setting in settings)
    source, python = f"git+{ROOT.as_uri()}", tmp_path / "python/bin/python"
    programs = install(tmp_path / "venv", *options, source, python=python, locked=False, RTL="0")
    with serving(programs, tmp_path / "elsewhere") as (server, engines):
        assert [engine["name"] for engine in engines] == ["software", "pyca"]
        check_service(server, engines)
        check_keys_and_pages(server)
