"""Every file that people write is read one way, and refused in the same words."""

from pathlib import Path

import pytest

from ringmill.credentials import read_token
from ringmill.keys.sealing import read_master_keys
from ringmill.server.settings import load_settings
from ringmill_accel import InvalidArgumentError, find_design
from ringmill_accel.toml import read_toml
from ringmill_accel.workloads import load_scenario

TOML_READERS = {
    "config": lambda path: load_settings(path, {}),
    "scenario": lambda path: load_scenario(str(path)),
    "manifest": lambda path: find_design(str(path)),
}
TEXT_READERS = {**TOML_READERS, "token": read_token, "master key": read_master_keys}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_toml_as_editors_save_it(path, encoding, line_end):
    path.write_text('# µs\na = 1\n[b]\nc = "é"\n', encoding, newline=line_end)
    assert read_toml(path) == {"a": 1, "b": {"c": "é"}}


@pytest.mark.parametrize("reader", TOML_READERS)
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('\na =\u00a0"hunter2"', "line 2, column 4.; retype the no-break space"),
        ("a = “hunter2”", "retype the left double quotation mark"),
        (r'a = "C:\Users\hunter2"', "backslashes in single quotes"),
        ('a = "hunter2', "not valid TOML: Unterminated string"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a = " + "9" * 5000, "too many digits"),
    ],
    ids=["space", "quotes", "backslash", "cut short", "nesting", "digits"],
)
def test_bad_toml_is_explained_and_not_quoted(path, reader, text, words):
    path.write_text(text, "utf-8")
    with pytest.raises(InvalidArgumentError, match=rf"file\.toml: .*{words}") as raised:
        TOML_READERS[reader](path)
    assert "hunter2" not in raised.value.message


@pytest.mark.parametrize("reader", TEXT_READERS)
def test_utf_16_is_named(path, reader):
    path.write_text("a = 1", "utf-16")
    with pytest.raises(InvalidArgumentError, match="save it as UTF-8"):
        TEXT_READERS[reader](path)


@pytest.mark.parametrize("reader", TEXT_READERS)
def test_an_endless_file_is_refused(path, reader):
    path.symlink_to(Path("/dev/zero"))
    with pytest.raises(InvalidArgumentError, match="over 1 MiB"):
        TEXT_READERS[reader](path)
