"""`ringmill-client` installs with no compiler, brings only gRPC and protobuf, and works."""

import json
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support import ROOT
from tests.support.certificates import Authority
from tests.support.installs import built_wheel, floors, install, needs_clone, pip_install
from tests.support.servers import environment, running_server

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(900)]

PROGRAM = Path(__file__).with_name("client_program.py")


@pytest.fixture
def no_tools(tmp_path):
    """Variables under which git is the only program."""
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools" / "git").symlink_to(shutil.which("git"))
    return {"PATH": tmp_path / "tools", "CC": "no-compiler", "CXX": "no-compiler"}


def run(programs, name, *arguments):
    variables = environment({"PATH": programs, "PYTHONPATH": None})
    command = [programs / name, *arguments]
    return subprocess.check_output(command, env=variables, cwd=programs.parent, text=True)


def check_client(programs, **server_options):
    authority = Authority(programs.parent, "authority")
    certificate, key = authority.issue("server")
    flags = "--tls-cert", certificate, "--tls-key", key, "--tls-client-ca", authority.path
    with running_server(*flags, **server_options) as server:
        files = authority.path, *authority.issue("application")
        printed = run(programs, "python", PROGRAM, server.target, *files)
    assert printed == "445\nTrue\nringmill.v1.KeyGenRequest ArithmeticServiceStub\n"


def check_only_the_client_is_installed(programs):
    listed = json.loads(run(programs, "pip", "list", "--format=json"))
    versions = {each["name"].replace("_", "-"): each["version"] for each in listed}
    # gRPC needs typing-extensions, and every environment starts with pip and setuptools.
    expected = {"ringmill-client", "grpcio", "protobuf"}
    assert set(versions) - {"pip", "setuptools", "typing-extensions"} == expected
    assert versions["ringmill-client"] == version("ringmill")


def test_the_wheel_with_each_dependency_at_its_floor(tmp_path, no_tools):
    wheel = built_wheel("ringmill_client")
    assert wheel.name.endswith("-py3-none-any.whl")
    pins = floors(ROOT / "client/pyproject.toml")
    programs = install(tmp_path / "venv", wheel, *pins, locked=False, **no_tools)
    check_only_the_client_is_installed(programs)
    check_client(programs)


@needs_clone
def test_the_last_commit_by_url(tmp_path, no_tools):
    programs = install(tmp_path / "venv", f"git+{ROOT.as_uri()}#subdirectory=client", **no_tools)
    check_only_the_client_is_installed(programs)
    check_client(programs)


def test_each_of_its_files_is_the_full_packages_own():
    """So the order in which the two are installed makes no difference."""
    with ZipFile(built_wheel("ringmill_client")) as part, ZipFile(built_wheel("ringmill")) as whole:
        names = [name for name in part.namelist() if ".dist-info/" not in name]
        assert {"ringmill/py.typed", "ringmill/v1/kem_pb2.pyi"} <= set(names)
        assert [name for name in names if part.read(name) != whole.read(name)] == []


def test_beside_the_full_package_and_after_leaving_it(tmp_path):
    programs = install(tmp_path / "venv", built_wheel("ringmill"))
    own_server = {"executable": programs / "ringmill", "env": {"PYTHONPATH": None}, "cwd": tmp_path}
    pip_install(programs, built_wheel("ringmill_client"))
    check_client(programs, **own_server)

    run(programs, "pip", "uninstall", "--yes", "ringmill-client")
    pip_install(programs, "--force-reinstall", "--no-deps", built_wheel("ringmill"))
    check_client(programs, **own_server)
