"""Manifests for whole projects: patterns, file lists, defines, memory files and bare modules."""

import re
import subprocess

import pytest

from ringmill_accel import (
    EngineFaultError,
    FieldMultiply,
    InvalidArgumentError,
    ModExp,
    find_design,
    open_engine,
)
from ringmill_accel.lab.new import write_example
from tests.support.builds import needs_rtl
from tests.support.designs import edit
from tests.support.lab_commands import lab, lab_json
from tests.support.servers import RINGMILL

PORT = 'top = "chip"\ncommand_set = "ring"\nclock_mhz = 100\n'
DRIVEN = 'top = "chip"\ndriver = "driver.py"\nclock = "clk"\nclock_mhz = 100\n'
ROM = {
    "rtl/chip.sv": """
        `include "sizes.svh"
        module chip (input logic clk, input logic [3:0] address, output logic [`BITS-1:0] data);
          rom #(.File("../tables/squares.hex")) u_rom (.*);
        endmodule
    """,
    "rtl/rom/rom.sv": """
        module rom #(parameter File = "")
            (input logic clk, input logic [3:0] address, output logic [7:0] data);
          logic [7:0] words[16];
          initial $readmemh(File, words);
          always_ff @(posedge clk) data <= words[address] + `OFFSET;
        endmodule
    """,
    "headers/sizes.svh": "`define BITS 8\n",
    "tables/squares.hex": "".join(f"{n * n:x}\n" for n in range(16)),
    "lists/chip.f": "+incdir+${ROOT}/headers\n$ROOT/rtl/chip.sv\n-y ../rtl/rom\n",
    "driver.py": (
        "from ringmill_driver import Driver\n"
        "class Rom(Driver):\n"
        "    max_bits = 64\n"
        "    def modexp(self, base, *rest):\n"
        "        return self.collect('data', 1, inputs={'address': base}, latency=1)[0]\n"
    ),
    "core.toml": DRIVEN
    + 'sources = "lists/chip.f"\nvariables = { ROOT = "." }\ndefines = { OFFSET = "8\'d1" }',
}


@pytest.fixture
def project(tmp_path):
    """Writes the files, and gives the path of the one named core.toml."""

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        return str(tmp_path / "core.toml")

    return write


def names(paths, root):
    return [path.relative_to(root).as_posix() for path in paths]


def test_a_pattern_finds_files_and_puts_each_package_before_its_users(project, tmp_path):
    files = {
        "rtl/a.sv": "module a; import b_pkg::*; endmodule",
        "rtl/b_pkg.sv": "package b_pkg; localparam N = z_pkg::N; endpackage",
        "rtl/deep/z_pkg.sv": "package z_pkg; localparam N = 1; endpackage",
        "rtl/notes.txt": "",
        "odd [1].v": "",
        "core.toml": PORT + "sources = ['rtl\\**\\*.sv', 'odd [1].v']",
    }
    found = names(find_design(project(files)).sources, tmp_path)
    assert found == ["rtl/deep/z_pkg.sv", "rtl/b_pkg.sv", "rtl/a.sv", "odd [1].v"]


def test_a_file_list_is_read_as_simulators_read_it(project, tmp_path, monkeypatch):
    monkeypatch.setenv("VENDOR", str(tmp_path / "vendor"))
    lines = [
        "\ufeff// the chip",
        "+incdir+../one+$(VENDOR) -sv  # and more",
        "+define+FAST+DEPTH=16 -DSLOW",
        '/* gone.v\n gone.v */ "../my top.v"',
        "-f inner.F -v ${VENDOR}/cell.v",
        "+libext+.vlib -y $VENDOR",
    ]
    files = dict.fromkeys(["one/x.vh", "my top.v", "from_home.v", "vendor/cell.v"], "")
    files |= {"vendor/pad.vlib": "", "lists/inner.F": "from_home.v"}
    files["lists/all.f"] = "\r\n".join(lines)
    files["core.toml"] = PORT + "sources = ['lists/all.f']\ndefines = { SLOW = false, DEPTH = 4 }"
    design = find_design(project(files))
    found = ["my top.v", "from_home.v", "vendor/cell.v", "vendor/pad.vlib"]
    assert names(design.sources, tmp_path) == found
    assert names(design.include_folders, tmp_path) == ["one", "vendor", "."]
    assert design.defines == {"FAST": "1", "DEPTH": "4"}


@pytest.mark.parametrize(
    ("keys", "listed", "message"),
    [
        (PORT + "sources = '*.sv'", "", "no file matches it"),
        (PORT + "sources = 'a.f'", "gone.v", "a.f names gone.v, which is neither beside"),
        (PORT + "sources = 'a.f'", "-f a.f", "includes itself"),
        (PORT + "sources = 'a.f'", "$NO_SUCH_ROOT/a.v", "the variable NO_SUCH_ROOT is not set"),
        (PORT + "sources = 'a.f'", "a.v --exe", "has the option --exe"),
        (PORT + "sources = 'a.f'", "a.VHD", "is VHDL, which Verilator cannot simulate; convert"),
        (PORT + "sources = 'a.v'\ndefines = ['A B']", "", "defines must give 'A B' a number"),
        (PORT + "sources = 'a.v'\nreset = 'rst'", "", "reset is for a core with a driver"),
        (DRIVEN + "sources = 'a.v'\nwrapper = 'start-done'", "", "is for a core with no driver"),
        (DRIVEN + "sources = 'a.v'\nreset = 'rst'", "", "reset_active is missing"),
        (DRIVEN + "sources = 'a.v'\nreset_cycles = 2", "", "needs the key reset"),
        (DRIVEN + "sources = 'a.v'\nunits = ['busy']", "", 'units = { multiplier = "busy_o" }'),
        (DRIVEN + "sources = 'a.v'\nbus.kind = 'ahb'", "", "unknown kind of bus 'ahb'"),
        (DRIVEN + "sources = 'a.v'\nbus = { kind = 'apb', read_latency = 1 }", "", "only for"),
        (DRIVEN + "sources = 'a.v'\nbus = { kind = 'apb', signals.pdata = 'd' }", "", "'pdata'"),
    ],
)
def test_a_bad_project_is_explained(project, keys, listed, message):
    files = {"a.f": listed, "a.v": "", "a.VHD": "", "driver.py": "", "core.toml": keys}
    with pytest.raises(InvalidArgumentError, match=re.escape(message)):
        find_design(project(files))


@needs_rtl
@pytest.mark.builds
def test_a_memory_file_is_found_beside_its_source_and_a_missing_one_is_named(project, tmp_path):
    manifest = project(ROM)
    assert open_engine(manifest).run([ModExp(9, 1, 255)]).only() == bytes([82])
    (tmp_path / "tables/squares.hex").unlink()
    with pytest.raises(EngineFaultError, match=r"cannot read \.\./tables/squares.hex with \$read"):
        open_engine(manifest)


def test_one_name_for_two_memory_files_is_refused(project):
    manifest = project(
        {**ROM, "rtl/tables/squares.hex": "0", "rtl/rom/more.v": '"../tables/squares.hex"'}
    )
    assert "has two files named" in lab("area", manifest, status=1).stderr


def test_synthesis_sees_the_same_defines_and_memory_files(project):
    (memory,) = lab_json("area", project(ROM))["memories"]
    assert (memory["words"], memory["write_ports"]) == (16, 0)


@needs_rtl
@pytest.mark.builds
def test_a_parameter_reaches_the_module_inside_the_wrapper(tmp_path):
    manifest, multiplier = write_example(tmp_path)
    edit(manifest, "Width = 1024", "Width = 64")
    edit(multiplier, "parameter Width = 256", "parameter Width = 256, parameter Fewer = 0")
    edit(multiplier, "Width[CountBits-1:0]", "Width - Fewer")
    assert find_design(str(manifest)).tunable == ("Width", "RadixBits", "InverseBits", "Fewer")
    engine = open_engine(f"{manifest}:fewer=4")
    assert engine.run([FieldMultiply(2, 3, 7)]).hardware.units["multiplier"] == 2 * (2 + 64 - 4)


@needs_rtl
@pytest.mark.slow
def test_a_wrapped_module_is_swept_and_its_timescale_brings_no_warning(tmp_path):
    manifest, multiplier = write_example(tmp_path)
    edit(manifest, "Width = 1024", "Width = 64")
    edit(multiplier, "module multiplier", "`timescale 1ns / 1ps\nmodule multiplier")
    checked = subprocess.run([RINGMILL, "lab", "check", manifest], capture_output=True, text=True)
    assert (checked.returncode, "timescale" in checked.stderr.lower()) == (0, False)

    edit(multiplier, "parameter Width = 256", "parameter Width = 256, parameter Spare = 0")
    edit(multiplier, "[CountBits-1:0] bits_left_q", "[CountBits+Spare-1:0] bits_left_q")
    narrow, wide = lab_json("sweep", manifest, "spare=0,20", "--bits", 64)["rows"]
    assert narrow["gates"] + 20 * 5 <= wide["gates"]


COUNTER = """
module step (input [7:0] a, output [7:0] b); assign b = a + 1; endmodule
module counter (input wb_clk_i, input clk_en, output reg [7:0] count);
  wire [7:0] next;
  step u_step (count, next);
  always @(posedge wb_clk_i) if (clk_en) count <= next;
endmodule
"""


@pytest.mark.slow
def test_a_bare_module_has_an_area_from_its_files_or_its_manifest(project, tmp_path):
    manifest = project({"counter.v": COUNTER, "core.toml": "sources = 'counter.v'"})
    direct = lab_json("area", tmp_path / "counter.v")
    assert (direct["engine"], direct["ff"]) == ("counter", 8)
    assert lab_json("area", manifest) == direct
    assert "name one engine" in lab("area mlkem --top step", status=1).stderr
    project({"more.v": "module more; endmodule"})
    both = lab("area", tmp_path / "counter.v", tmp_path / "more.v", status=1)
    assert "name the top module, as one of: counter, more" in both.stderr


@pytest.mark.slow
def test_a_bare_module_is_timed_on_its_own_clock_or_on_none(project, tmp_path):
    project({"counter.v": COUNTER, "odd.v": COUNTER.replace("wb_clk_i", "tick")})
    clocked = lab_json("timing", tmp_path / "counter.v")
    assert clocked["critical_path"]["from"].startswith("count[")
    assert lab_json("timing --top step", tmp_path / "counter.v")["mhz"] > clocked["mhz"]
    assert "whose clock must be named" in lab("timing", tmp_path / "odd.v", status=1).stderr
    assert lab_json("timing --clock tick", tmp_path / "odd.v")["mhz"] == clocked["mhz"]
