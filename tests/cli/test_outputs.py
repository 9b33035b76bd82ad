"""The files that commands write."""

import stat
import subprocess
from pathlib import Path

import pytest

from ringmill import InvalidArgumentError
from ringmill.cli.files.outputs import OutputFiles
from tests.support.servers import RINGMILL, environment

PRIVATE, PUBLIC = 0o600, 0o666
WRITES = {
    "keygen -o new": {"new.pub": PUBLIC, "new.key": PRIVATE},
    "encaps in/pub -o new": {"new.ct": PUBLIC, "new.secret": PRIVATE},
    "decaps in/key in/ct -o new": {"new.secret": PRIVATE},
    "modexp --base 4 --exponent 13 --modulus 497 -o new": {"new": PRIVATE},
    "field-multiply --a 2 --b 3 --field P-256 -o new": {"new": PRIVATE},
}


@pytest.fixture(autouse=True)
def inputs(ringmill, exchange):
    keys, sent = exchange
    Path("in").mkdir()
    Path("in/pub").write_bytes(keys.public_key)
    Path("in/key").write_bytes(keys.private_key)
    Path("in/ct").write_bytes(sent.ciphertext)


def modes():
    files = (path for path in Path().iterdir() if not path.is_dir())
    return {path.name: stat.S_IMODE(path.lstat().st_mode) for path in files}


@pytest.mark.parametrize("command", WRITES)
def test_only_public_files_can_be_read_by_others(ringmill, command):
    ringmill(command)
    assert modes() == WRITES[command]


@pytest.mark.parametrize(
    ("command", "name"), [(command, name) for command in WRITES for name in WRITES[command]]
)
def test_a_file_is_replaced_only_when_asked(ringmill, command, name):
    Path(name).write_bytes(b"precious")
    assert f"{name} exists; choose another --out, or add --force" in ringmill.error(command)
    assert modes() == {name: PUBLIC}
    assert Path(name).read_bytes() == b"precious"

    ringmill(command, "--force")
    assert modes() == WRITES[command]
    assert Path(name).read_bytes() != b"precious"


def test_a_link_is_never_followed(ringmill):
    Path("new.key").symlink_to("elsewhere")
    assert "new.key exists" in ringmill.error("keygen -o new")
    ringmill("keygen -o new --force")
    assert modes() == WRITES["keygen -o new"]


def test_a_file_that_appears_during_the_request_is_kept():
    files = OutputFiles.with_stem("new", False, public_key=".pub", private_key=".key")
    Path("new.key").write_bytes(b"precious")
    with pytest.raises(InvalidArgumentError, match=r"cannot write new\.key: File exists"):
        files.write(public_key=b"public", private_key=b"private")
    assert modes().keys() == {"new.key"}
    assert Path("new.key").read_bytes() == b"precious"


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("gone/new", "there is no folder gone"),
        ("in/", "such as in/alice"),
        ("", "--out needs a name"),
        (".", "such as ./alice"),
        ("in/..", "such as in/../alice"),
        ("folder", "folder.key: it is not a regular file"),
        pytest.param("n" * 300, "File name too long", id="long"),
    ],
)
def test_a_place_that_cannot_be_written(ringmill, out, message):
    Path("folder.key").mkdir()
    assert message in ringmill.error("keygen --force -o", out)
    assert modes() == {}


def test_a_result_in_a_file_is_not_printed_and_can_be_read_back(ringmill):
    printed = ringmill("modexp --base 4 --exponent 13 --modulus 497 -o power").stdout
    assert Path("power").read_text() == "0x01bd\n"
    assert "01bd" not in printed
    product = ringmill.json("field-multiply --a @power --b 2 --modulus 1009")
    assert int(product["result"], 16) == 2 * 0x1BD


@pytest.mark.parametrize("command", WRITES)
def test_a_dash_is_not_taken_for_a_files_name(ringmill, command):
    assert "--out" in ringmill.error(command.replace("-o new", "-o -"))
    assert modes() == {}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_standard_output_is_one_line(server):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [RINGMILL, "encrypt", "--public-key", "in/pub", "in/ct"],
            env=environment({"RINGMILL_TARGET": server.target, "PYTHONUNBUFFERED": None}),
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert (done.returncode, done.stderr) == (1, "Error: [Errno 28] No space left on device\n")
