"""`compare`, `sweep` and `size` with real synthesis.

The modulus is too long for the default cores, so only two small variants are synthesized.
"""

import re

import pytest

from ringmill_accel import find_design
from ringmill_accel.lab.synthesis.area import count_gates
from ringmill_accel.lab.timing import liberty
from tests.support.builds import needs_rtl
from tests.support.lab_commands import lab, lab_json

pytestmark = [needs_rtl, pytest.mark.slow, pytest.mark.xdist_group("compare with area")]

DESIGN = "mont-scalable:w=16,p=16,maxbits=4160"
WORK = "--bits 4160 --exponent public"


def test_more_elements_buy_cycles_with_gates(tmp_path):
    plot = tmp_path / "front.svg"
    small, large = lab_json("sweep mont-scalable:maxbits=4160 p=16,32 w=16 --plot", plot)["rows"]
    assert (small["engine"], small["parameters"]) == (DESIGN, {"p": 16, "w": 16})
    assert small["cycles"] > large["cycles"]
    assert 0 < small["gates"] < large["gates"]
    assert small["pareto"] is large["pareto"] is True
    assert small["cycles_x_gates"] == small["cycles"] * small["gates"]
    assert small["area"] == small["gates"] + round(1.5 * small["ram_bits"])
    assert small["device_us_x_area"] == pytest.approx(small["device_us"] * small["area"], rel=1e-4)
    assert (small["timed"], small["clock_source"]) == (True, "timing")
    assert small["clock_mhz"] == lab_json("timing", DESIGN)["mhz"]
    assert ">p=32, w=16<" in plot.read_text()


def test_compare_shows_ram_bits_beside_gates():
    area = count_gates(find_design(DESIGN))
    result = lab(f"compare modexp {WORK} --engine {DESIGN}")
    assert re.search(rf" {area.gates:,} +{area.ram_bits:,} ", result.stdout)
    assert "--no-area leaves it out" in result.stderr


def test_a_core_that_cannot_be_timed_keeps_its_manifests_clock(monkeypatch, tmp_path):
    monkeypatch.setattr(liberty, "OSU_018", tmp_path / "absent.lib")
    result = lab(f"compare modexp {WORK} --only {DESIGN}")
    assert f"{find_design(DESIGN).clock_mhz:g} assumed" in result.stdout
    assert re.search(r"keeps its manifest's clock: .* apt install qflow-tech", result.stderr)


def test_total_area_counts_every_instance(tmp_path):
    scenario = tmp_path / "products.toml"
    scenario.write_text('[[work]]\noperation = "field_multiply"\nfield = "P-256"\n')
    area = count_gates(find_design(DESIGN))
    flags = f"--engine {DESIGN} --clock-mhz 0.001 --rate 3.5 --p99 1000s"
    report = lab_json(f"size {flags} --scenario", scenario)
    assert report["resources"][0]["instances"] == 3
    assert (report["total_gates"], report["total_ram_bits"]) == (3 * area.gates, 3 * area.ram_bits)
