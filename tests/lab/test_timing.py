"""`ringmill lab timing`, on designs whose delays can be added up by hand, and on each core."""

import pytest

from ringmill_accel import UnsupportedError, find_design, installed
from ringmill_accel.lab.timing import liberty
from ringmill_accel.simulation.manifest import read_manifests
from tests.support.lab_commands import lab, lab_json, write_design

slow = pytest.mark.slow
pytestmark = pytest.mark.timeout(1200)

CLOCK_TO_OUTPUT, GATE, SETUP = 0.3, 0.2, 0.1


# ABC's mapper fails on a table that has only two points a side.
INDICES = 'index_1 ("0, 1, 9"); index_2 ("0, 1, 9");'


def flat(value):
    return ", ".join([f'"{value}, {value}, {value}"'] * 3)


def arc(pin, ns, kind="timing_sense : non_unate;"):
    delays = "".join(
        f"{table} (t) {{ {INDICES} values ({flat(v)}); }}\n"
        for table, v in {
            "cell_rise": ns,
            "cell_fall": ns,
            "rise_transition": 0.01,
            "fall_transition": 0.01,
        }.items()
    )
    return f'timing () {{ related_pin : "{pin}"; {kind}\n{delays} }}\n'


def gate(name, function, inputs):
    pins = "".join(f"pin ({pin}) {{ direction : input; capacitance : 0.01; }}\n" for pin in inputs)
    arcs = "".join(arc(pin, GATE) for pin in inputs)
    output = f'pin (Y) {{ direction : output; function : "{function}";\n{arcs} }}'
    return f"cell ({name}) {{ area : {len(inputs)};\n{pins}{output} }}\n"


THRESHOLDS = "".join(
    f"{name}_threshold_pct_{edge} : {percent};\n"
    for name, percent in {"input": 50, "output": 50, "slew_lower": 20, "slew_upper": 80}.items()
    for edge in ("rise", "fall")
)

# No delay in it depends on the load.
LIBRARY = f"""
library (even) {{
  delay_model : table_lookup; time_unit : "1ns"; capacitive_load_unit (1, pf);
  {THRESHOLDS}
  lu_table_template (t) {{
    variable_1 : input_net_transition; variable_2 : total_output_net_capacitance;
    {INDICES}
  }}
  {gate("BUF", "A", "A")}{gate("INV", "!A", "A")}{gate("NAND", "!(A*B)", "AB")}
  cell (DFF) {{
    area : 7;
    ff (IQ, IQN) {{ clocked_on : "C"; next_state : "D"; }}
    pin (C) {{ direction : input; clock : true; capacitance : 0.01; }}
    pin (D) {{
      direction : input; capacitance : 0.01;
      timing () {{
        related_pin : "C"; timing_type : setup_rising;
        rise_constraint (scalar) {{ values ("{SETUP}"); }}
        fall_constraint (scalar) {{ values ("{SETUP}"); }}
      }}
    }}
    pin (Q) {{
      direction : output; function : "IQ";
      {arc("C", CLOCK_TO_OUTPUT, "timing_type : rising_edge;")}
    }}
  }}
}}
"""

ONE_GATE = """
module stage (input logic clk_i, a_i, b_i, output logic y_o);
  logic a_q, result_q;
  always_ff @(posedge clk_i) {a_q, result_q, y_o} <= {a_i, ~(a_q & b_i), result_q};
endmodule

module tiny (input logic clk_i, a_i, b_i, output logic y_o);
  stage u_stage (.*);
endmodule
"""

# What the RAM reads is its next address.
CHASE = """
module tiny (
    input logic clk_i, write_i, input logic [4:0] write_address_i, write_data_i,
    output logic [4:0] seen_o
);
  logic [4:0] pointer[1];
  ram #(.Width(5), .Depth(32)) u_ram (.*, .read_address_i(pointer), .read_data_o(pointer));
  always_ff @(posedge clk_i) seen_o <= pointer[0];
endmodule
"""

COUNTER = """
module tiny #(parameter int Width = 8) (input logic clk_i, output logic top_o);
  logic [Width-1:0] count_q;
  always_ff @(posedge clk_i) {count_q, top_o} <= {count_q + 1'b1, count_q[Width-1]};
endmodule
"""


@pytest.fixture
def cells(tmp_path):
    (path := tmp_path / "my cells.lib").write_text(LIBRARY, encoding="utf-8-sig", newline="\r\n")
    return path


@slow
def test_a_path_takes_the_sum_of_the_librarys_delays(tmp_path, cells):
    report = lab_json("timing", write_design(tmp_path, ONE_GATE), "--liberty", cells)
    assert (report["target"], report["mhz"]) == ("asic", 1666.6)
    assert report["critical_path"] == {
        "from": "u_stage.a_q",
        "to": "u_stage.result_q",
        "ns": pytest.approx(CLOCK_TO_OUTPUT + GATE + SETUP),
        "cells": 1,
    }


@slow
@pytest.mark.parametrize(("flags", "mhz"), [("", 500), ("--ram-access-ns 3 --ram-setup-ns 1", 250)])
def test_a_ram_is_charged_its_access_and_set_up_times(tmp_path, flags, mhz):
    report = lab_json(f"timing {flags}", write_design(tmp_path, CHASE))
    assert report["mhz"] == mhz
    assert report["critical_path"]["from"].startswith("u_ram.words_q.read_data[")
    assert report["critical_path"]["to"].startswith("u_ram.words_q.read_address[")


@slow
def test_a_second_run_comes_from_the_cache_and_says_what_it_leaves_out(tmp_path):
    manifest = write_design(tmp_path, COUNTER)
    first, second = lab("timing", manifest), lab("timing", manifest)
    assert (second.stdout, second.stderr) == (first.stdout, "")
    assert "from count_q[" in first.stdout
    assert "This leaves out wires" in first.stdout


@slow
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("always_ff @(posedge a_i) y_o <= b_i;", "unclocked register"),
        ("always_ff @(negedge clk_i) y_o <= b_i;", "latch or a falling edge"),
        ("always_latch if (clk_i) y_o = b_i;", "latch or a falling edge"),
    ],
)
def test_a_register_that_the_constraints_miss_is_an_error(tmp_path, body, message):
    verilog = f"module tiny (input logic clk_i, a_i, b_i, output logic y_o);\n{body}\nendmodule"
    assert message in lab("timing", write_design(tmp_path, verilog), status=1).stderr


@slow
def test_a_constraint_that_opensta_drops_is_an_error(tmp_path):
    manifest = write_design(tmp_path, COUNTER.replace("clk_i", "clock"))
    assert "port 'clk_i' not found" in lab("timing", manifest, status=1).stderr


@slow
@pytest.mark.xdist_group("ecp5")
def test_a_longer_carry_chain_is_slower_on_an_ecp5(tmp_path):
    manifest = write_design(tmp_path, COUNTER)
    short, long = (lab_json("timing --target ECP5", f"{manifest}:width={n}") for n in (8, 64))
    assert (long["target"], long["critical_path"]["to"][:7]) == ("ecp5", "count_q")
    assert 100 < long["mhz"] < 0.7 * short["mhz"]


@slow
@pytest.mark.xdist_group("ecp5")
def test_what_does_not_fit_the_ecp5_says_what_it_needs(tmp_path):
    verilog = """
    module tiny (input logic clk_i, input logic [17:0] a_i, output logic [17:0] y_o);
      logic [160:0][17:0] powers_q;
      always_ff @(posedge clk_i) begin
        powers_q[0] <= a_i;
        for (int i = 0; i < 160; i++) powers_q[i+1] <= powers_q[i] * a_i;
      end
      assign y_o = powers_q[160];
    endmodule
    """
    result = lab("timing --target ecp5", write_design(tmp_path, verilog), status=1)
    assert "it needs 160 MULT18X18D of 156" in result.stderr


@slow
@pytest.mark.parametrize("core", read_manifests(installed.RTL), ids=lambda core: core.name)
def test_a_default_core_has_the_clock_that_is_timed_for_it(core):
    """After a change to its RTL, put the new figure into its core.toml."""
    assert core.clock_timed
    assert lab_json("timing", core.name)["mhz"] == pytest.approx(core.clock_mhz, rel=0.005)
    assert core.clock_mhz >= (200 if core.name == "ntru" else 250)


@pytest.mark.parametrize(
    ("name", "mhz"),
    [
        ("xnet:paper,lanes=857", 250),
        ("mont-scalable:p16", 144),
        ("mont-compact:paper", 130.6),
        ("ntt:paper", 234),
        ("ntru:v5", 1000),
    ],
)
def test_a_papers_variant_assumes_the_papers_clock(name, mhz):
    assert (find_design(name).clock_mhz, find_design(name).clock_timed) == (mhz, False)


def test_a_missing_tool_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt install opensta" in lab("timing ntt", status=1).stderr


def test_a_missing_library_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setattr(liberty, "OSU_018", tmp_path / "absent.lib")
    with pytest.raises(UnsupportedError, match="apt install qflow-tech-osu018"):
        liberty.Library()


@slow
def test_a_file_that_is_no_library_is_named(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("These are not cells.\n")
    assert f"cannot time with {notes}" in lab("timing ntt --liberty", notes, status=1).stderr


@pytest.mark.parametrize(
    "flag", ["--ram-access-ns 1.5", "--ram-setup-ns 0", f"--liberty {__file__}"]
)
def test_an_asic_setting_is_not_ignored_on_an_fpga(flag):
    result = lab("timing ntt --target ecp5", *flag.split(" ", 1), status=2)
    assert "is for --target asic" in result.stderr


def test_a_tie_cell_is_no_buffer(tmp_path):
    (path := tmp_path / "cells.lib").write_text("""
        capacitive_load_unit (1, pf);
        cell (TIEHI) { area : 1; pin (Y) { capacitance : 0.001; function : "1"; } }
        cell (BUF) { area : 2; pin (A) { capacitance : 0.001; } pin (Y) { function : "A"; } }
    """)
    assert liberty.Library(path).smallest_buffer().name == "BUF"
