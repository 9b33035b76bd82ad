"""Reading a user's manifest. Nothing is built."""

import re

import pytest

from ringmill_accel import InvalidArgumentError, find_design, installed
from ringmill_accel.engines import find_shipped_design
from ringmill_accel.lab.new import write_example
from ringmill_accel.simulation.manifest import COMMAND_SET_NAMES

REQUIRED = {
    "sources": '["my core.v"]',
    "top": '"mine"',
    "command_set": '"montgomery"',
    "clock_mhz": "100",
}
VERILOG = """
// module commented #(parameter Not = 1) ();
module mine #(parameter W = 16, P = (W == 8) ? 1 : 2, localparam Fixed = 3) (input clk_i);
  parameter [7:0] Late = 4;
endmodule
"""


@pytest.fixture
def write(tmp_path):
    (tmp_path / "my core.v").write_text(VERILOG)

    def write_manifest(**changes):
        entries = (REQUIRED | changes).items()
        path = tmp_path / "my core.toml"
        path.write_text("".join(f"{key} = {value}\n" for key, value in entries if value))
        return str(path)

    return write_manifest


def test_four_keys_are_enough(write, tmp_path):
    design = find_design(write())
    assert (design.name, design.sources) == ("mine", (tmp_path / "my core.v",))
    assert (design.parameters, design.tunable) == ({}, ("W", "P", "Late"))
    assert (design.watchdog_cycles, design.include_folders) == (10_000_000, (tmp_path,))


def test_a_manifest_is_read_as_people_save_it(write, tmp_path, monkeypatch):
    clean = find_design(write(parameters="{ W = 8 }"))
    lines = ["Sources = '.\\my core.v'", 'TOP = "Mine"', 'command-set = "Montgomery"']
    lines += ["Clock_MHz = 100.0", "[Parameters]", "w = 8"]
    clean.path.write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert find_design(str(clean.path)) == clean
    clean.path.rename(tmp_path / "A:B.TOML")
    monkeypatch.chdir(tmp_path)
    assert find_design("A:B.TOML").parameters == {"W": 8}


def test_a_path_takes_a_variant(write):
    path = write(variants="{ narrow = { parameters = { w = 4, P = 1 } } }")
    assert find_design(f"{path}:w=8").name == "mine:w=8"
    design = find_design(f"{path}:p=3,Narrow")
    assert (design.name, design.parameters) == ("mine:narrow,p=3", {"W": 4, "P": 3})


def test_a_source_may_be_a_shipped_file(write):
    design = find_design(write(sources='["Ringmill:port_pkg.sv", "my core.v"]'))
    assert design.sources[0] == installed.RTL / "common" / "port_pkg.sv"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        *(({key: None}, f"{key} is missing; for example, {key} = ") for key in REQUIRED),
        ({"clok_mhz": "1"}, "unknown key 'clok_mhz'; the nearest known name is clock_mhz"),
        ({"TOP": '"mine"'}, "key 'TOP' is given twice"),
        ({"top": "mine"}, "not valid TOML: Invalid value (at line 2"),
        ({"top": '"--exe"'}, "top must be the name of a module"),
        ({"sources": "[]"}, "sources is empty"),
        ({"sources": "[1]"}, "sources must be a list of names in quotes"),
        ({"sources": '["gone.v"]'}, "sources lists gone.v, and there is no file"),
        ({"sources": '["ringmill:rom.sv"]'}, "the nearest known name is ram.sv"),
        ({"sources": '["ringmill:../xnet/xnet.sv"]'}, "unknown shipped file in sources"),
        ({"include_folders": '["gone"]'}, "which is not a folder"),
        ({"command_set": '"rsa"'}, f"choose from {', '.join(COMMAND_SET_NAMES)}"),
        *(({"clock_mhz": bad}, "clock_mhz must be") for bad in ("0", "nan", "inf", "true", '"1"')),
        ({"clock_timed": '"yes"'}, "clock_timed must be true or false"),
        ({"variants": "{ a = { clock_mhz = 0 } }"}, "variants.a.clock_mhz must be"),
        ({"watchdog_cycles": "-1"}, "watchdog_cycles must be a number above 0"),
        ({"name": '"a:b"'}, "name may hold only"),
        ({"name": '"a.toml"'}, "name may hold only"),
        *(({"name": f'"{name}"'}, "already named") for name in ("X-Net", "Software", "pyca")),
        ({"units": '["a", "A"]'}, "units: the name 'A' is given twice"),
        ({"units": '["a\\"b"]'}, "units must list at most 32 names"),
        ({"parameters": "3"}, "parameters must be a table"),
        ({"parameters": '{ W = "8" }'}, "parameters must give W a signed 32-bit integer"),
        ({"parameters": "{ W = 8, w = 4 }"}, "is repeated"),
        ({"variants": "{ a = 1 }"}, "variants must hold tables"),
        ({"variants": "{ a = { W = 1 } }"}, "unknown key in variants.a 'W'"),
    ],
)
def test_a_bad_manifest_is_explained(write, changes, message):
    with pytest.raises(InvalidArgumentError, match=f"my core.toml: .*{re.escape(message)}"):
        find_design(write(**changes))


def test_a_file_that_cannot_be_read_is_explained(tmp_path):
    with pytest.raises(InvalidArgumentError, match="No such file"):
        find_design(str(tmp_path / "gone.toml"))
    (tmp_path / "wide.toml").write_text('top = "mine"', encoding="utf-16")
    with pytest.raises(InvalidArgumentError, match="save it as UTF-8"):
        find_design(str(tmp_path / "wide.toml"))


def test_the_search_among_shipped_designs_opens_no_file(write):
    with pytest.raises(InvalidArgumentError, match="unknown core"):
        find_shipped_design(f"{write()}:w=8")


@pytest.mark.parametrize(
    ("key", "value"), [("top", '"multiplier"'), ("command_set", '"ring"')], ids=["top", "commands"]
)
def test_a_key_that_would_undo_the_wrapper_is_refused(write, key, value):
    keys = {"top": "", "command_set": "", "wrapper": '"start-done"', key: value}
    with pytest.raises(InvalidArgumentError, match=f"leave {key} out"):
        find_design(write(**keys))


def test_a_new_core_does_not_take_a_shipped_ones_name(tmp_path):
    write_example(tmp_path / "ntt", "ntt-pins")
    assert find_design(str(tmp_path / "ntt/manifest.toml")).name == "my-ntt"
