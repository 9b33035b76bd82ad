"""`ringmill lab area`, on designs small enough to count by hand, and on each core."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from ringmill_accel import find_design
from ringmill_accel.lab.synthesis.area import count_gates
from tests.support.lab_commands import lab, lab_json, write_design
from tests.support.servers import RINGMILL
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

GATES_IN_A_FLIP_FLOP = 5

# Two registers, each of Width NANDs and flip-flops, and a RAM of 18 Kb.
COUNTED = """
`include "sizes.svh"

module nand_register #(parameter int Width = 1) (
    input logic clk_i, input logic [Width-1:0] a_i, b_i, output logic [Width-1:0] y_o
);
  always_ff @(posedge clk_i) y_o <= ~(a_i & b_i);
endmodule

module tiny #(parameter int Width = 1) (
    input  logic clk_i, write_i,
    input  logic [Width-1:0] a_i, b_i, c_i,
    output logic [Width-1:0] y_o,
    input  logic [$clog2(`WORDS)-1:0] write_address_i, read_address_i[1],
    input  logic [17:0] write_data_i,
    output logic [17:0] read_data_o[1]
);
  logic [Width-1:0] between;
  nand_register #(Width) u_first (.clk_i, .a_i, .b_i, .y_o(between));
  nand_register #(Width) u_second (.clk_i, .a_i(between), .b_i(c_i), .y_o);
  ram #(.Width(18), .Depth(`WORDS)) u_ram (.*);
endmodule
"""

LATCH_AND_PRODUCT = """
module tiny (
    input logic open_i, input logic [15:0] a_i, b_i,
    output logic [2:0] held_o, output logic [31:0] product_o
);
  always_latch if (open_i) held_o = a_i[2:0];
  assign product_o = a_i * b_i;
endmodule
"""

LIBERTY = """
library(tiny) {
  cell(BUF) { area: 1; pin(A) { direction: input; } pin(Y) { direction: output; function: "A"; } }
  cell(INV) { area: 1; pin(A) { direction: input; } pin(Y) { direction: output; function: "!A"; } }
  cell(NAND) {
    area: 1.5;
    pin(A) { direction: input; }
    pin(B) { direction: input; }
    pin(Y) { direction: output; function: "!(A*B)"; }
  }
  cell(DFF) {
    area: 7;
    ff(IQ, IQN) { clocked_on: "C"; next_state: "D"; }
    pin(C) { direction: input; clock: true; }
    pin(D) { direction: input; }
    pin(Q) { direction: output; function: "IQ"; }
  }
}
"""


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my core")
    (folder / "include").mkdir()
    (folder / "include" / "sizes.svh").write_text("`define WORDS 1024\n")
    more = 'include_folders = ["include"]\nparameters = { Width = 8 }'
    return write_design(folder, COUNTED, more)


def pick(document, *keys):
    return tuple(document[key] for key in keys)


def test_a_users_design_has_the_counts_that_its_source_shows(counted):
    report = lab_json("area", counted)
    assert pick(report, "lut", "core_lut", "ff", "dsp", "bram") == (16, 16, 16, 0, 0.5)
    assert pick(report, "gates", "ram_bits") == (16 + 16 * GATES_IN_A_FLIP_FLOP, 1024 * 18)
    assert pick(report, "depth", "latches", "um2") == (1, 0, None)

    modules = {row["name"]: pick(row, "part", "instances", "ff") for row in report["modules"]}
    assert modules == {
        "tiny": ("core", 1, 0),
        "nand_register": ("core", 2, 16),
        "ram": ("memory", 1, 0),
    }
    (memory,) = report["memories"]
    assert pick(memory, "words", "width", "fpga") == (1024, 18, "block RAM")


def test_a_liberty_file_gives_square_micrometres(counted, tmp_path):
    (tmp_path / "cells.lib").write_text(LIBERTY, encoding="utf-8-sig", newline="\r\n")
    result = lab("area", counted, "--liberty", tmp_path / "cells.lib")
    assert f"cell area: {16 * (1.5 + 7)} µm²" in result.stdout


def test_a_file_that_is_no_library_is_named(counted, tmp_path):
    (tmp_path / "notes.txt").write_text("These are not cells.\n")
    result = lab("area", counted, "--liberty", tmp_path / "notes.txt", status=1)
    assert str(tmp_path / "notes.txt") in result.stderr


def test_latches_and_multipliers_are_reported(tmp_path):
    result = lab("area --json", write_design(tmp_path, LATCH_AND_PRODUCT))
    assert pick(json.loads(result.stdout), "latches", "dsp") == (3, 1)
    assert "tiny has 3 bits of latches" in result.stderr


def test_a_mistake_is_named_by_its_file_and_line(tmp_path):
    manifest = write_design(tmp_path, "module tiny (output y);\n  assign y = missing;\nendmodule\n")
    result = lab("area", manifest, status=1)
    assert f"{tmp_path / 'tiny.sv'}:2" in result.stderr


@pytest.mark.parametrize(
    ("name", "ram_bits"),
    [
        ("xnet:lanes=4", 0),  # Its state is all in the lanes' registers.
        # The slots, M and Z; then the queue, or the accumulator.
        ("mont-scalable:w=4,p=4,maxbits=1024", (32 + 2) * 1024 + 251 * 4),
        ("mont-compact:maxbits=1024,maxcoefficients=128", (32 + 2) * 1024 + 1024),
        ("ntt:l-ntt", 4 * 512 * 15 + 2 * (32 + 64) * 15),  # The banks, and the tables of powers.
        ("ntru:v5", 2048 * 64),
    ],
)
def test_a_core_has_no_latch_and_its_memories_are_rams(name, ram_bits):
    counted = count_gates(find_design(name))
    assert (counted.latches, counted.ram_bits) == (0, ram_bits)
    assert counted.gates > counted.core_gates > 0


def test_sharing_ntrus_control_registers_saves_flip_flops():
    v4, v5 = (count_gates(find_design(name)) for name in ("ntru:v4", "ntru:v5"))
    assert 0 < v5.flip_flops < v4.flip_flops


def test_a_table_is_reported_where_it_is_mapped(tmp_path):
    rng = Random(1)
    rows = "".join(f"{i}: data_o <= {rng.getrandbits(18)};\n" for i in range(1024))
    verilog = f"""
        module tiny (input logic clk_i, input logic [9:0] address_i, output logic [17:0] data_o);
          always_ff @(posedge clk_i) case (address_i) {rows} endcase
        endmodule
    """
    (table,) = lab_json("area", write_design(tmp_path, verilog))["memories"]
    assert (table["name"], table["fpga"]) == ("tiny.(table)", "block RAM")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_sigterm_stops_the_tools_too(tmp_path):
    def yosys():
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            with suppress(FileNotFoundError):
                if b"yosys" in Path(f"/proc/{child}/cmdline").read_bytes():
                    return Path("/proc", child)
        return None

    manifest = write_design(tmp_path, f"// {tmp_path} is in no cache\n{LATCH_AND_PRODUCT}")
    with subprocess.Popen([RINGMILL, "lab", "area", manifest]) as process:
        pid = process.pid
        tool = wait_until(yosys)
        process.terminate()
    assert process.returncode == 1
    assert not tool.exists()
