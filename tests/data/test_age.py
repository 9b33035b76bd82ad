"""The real age, and its plug-in, against a real server."""

import os
import shutil
import subprocess
from random import Random

import pytest

from ringmill import Client
from tests.support.access import token_table
from tests.support.manual import DOCS, blocks
from tests.support.servers import RINGMILL, environment, software_server

pytestmark = [pytest.mark.deploy, pytest.mark.xdist_group("age")]

CONTENT = Random(0).randbytes(20 * 2**20)
"""More than a request may hold."""


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    config = tmp_path_factory.mktemp("age") / "ringmill.toml"
    config.write_text(
        token_table("opener", "opener", operations=["hpke_open"])
        + token_table("writer", "writer", operations=["encrypt"])
    )
    with software_server("--config", config, env={"RINGMILL_TOKEN": "owner"}) as server:
        yield server


@pytest.fixture
def owner(guarded):
    with Client(guarded.target, token="owner") as client:
        yield client


@pytest.fixture
def shell(guarded, tmp_path):
    (tmp_path / "backup.tar").write_bytes(CONTENT)

    def run(script, fails=False, **variables):
        usual = {"RINGMILL_TARGET": guarded.target, "RINGMILL_TOKEN": "owner"}
        usual["PATH"] = f"{RINGMILL.parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            ["/bin/sh", "-ec", script],
            cwd=tmp_path,
            env=environment(usual | variables),
            capture_output=True,
        )
        assert (done.returncode != 0) == fails, done.stderr
        return done.stderr.decode() if fails else done.stdout

    return run


def test_the_manuals_commands(shell, tmp_path):
    prepare, encrypt, decrypt = blocks(DOCS / "applications/files.md", "sh")
    shell(prepare)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "age").symlink_to(shutil.which("age"))
    shell(encrypt, PATH=tmp_path / "bin", RINGMILL_TARGET=None, RINGMILL_TOKEN=None)
    shell(decrypt, RINGMILL_TOKEN="opener")
    assert (tmp_path / "restored.tar").read_bytes() == CONTENT

    assert "may not run hpke_open" in shell(decrypt, fails=True, RINGMILL_TOKEN="writer")
    assert "token" in shell(decrypt, fails=True, RINGMILL_TOKEN="wrong")


def test_one_identity_opens_every_enabled_version(shell, owner):
    owner.create_key("rotating", "X-Wing")
    shell("ringmill keys age-identity rotating --out identity")
    for version in (1, 2, 3):
        shell(f"ringmill keys export rotating --age --out {version}.recipient")
        shell(f"echo {version} | age -R {version}.recipient --armor > {version}.age")
        owner.rotate_key("rotating")
    assert shell("for n in 1 2 3; do age -d -i identity $n.age; done") == b"1\n2\n3\n"

    owner.disable_key_version("rotating", 2)
    assert "no identity matched" in shell("age -d -i identity 2.age", fails=True)
    assert shell("age -d -i identity 1.age") == b"1\n"
    owner.delete_key("rotating")
    assert "is disabled" in shell("age -d -i identity 1.age", fails=True)


def test_other_recipients_and_identities_are_passed_over(shell, owner):
    owner.create_key("among-others", "X-Wing")
    shell(
        "ringmill keys export among-others --age --out ours\n"
        "ringmill keys age-identity among-others --out identity\n"
        "age-keygen -pq -o other.key && age-keygen -y other.key > other\n"
        "age-keygen -o classic.key && age-keygen -y classic.key > classic"
    )
    assert shell("echo both | age -R other -R ours | age -d -i identity") == b"both\n"
    for theirs in ("other", "classic"):
        assert shell(f"echo no | age -R {theirs} | age -d -i identity -i {theirs}.key") == b"no\n"


def test_a_key_that_cannot_be_used_does_not_hide_the_next_identity(shell, owner):
    for name in ("retired", "current"):
        owner.create_key(name, "X-Wing")
        shell(f"ringmill keys age-identity {name} --out {name}")
    owner.delete_key("retired")
    shell("ringmill keys export current --age --out recipient && cat retired current > both")
    assert shell("echo text | age -R recipient | age -d -i both") == b"text\n"


def test_a_key_that_age_made_is_imported(shell, tmp_path):
    shell(
        "age-keygen -pq -o made.key\n"
        "ringmill keys import made made.key\n"
        "ringmill keys export made --age --out recipient"
    )
    assert shell("age-keygen -y made.key") == (tmp_path / "recipient").read_bytes()
