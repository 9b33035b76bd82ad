"""The two templates that have drivers, in the whole lab and in a server."""

import os
import subprocess
from pathlib import Path

import pytest

from ringmill import Client, UnsupportedError
from ringmill_accel import find_design
from tests.support.builds import needs_rtl
from tests.support.designs import PRIME, edit
from tests.support.lab_commands import lab, lab_json
from tests.support.manual import DOCS, blocks, follow_tutorial
from tests.support.scraping import Scrape, wait_for
from tests.support.servers import RINGMILL, running_server
from tests.support.waveforms import rising_edges

pytestmark = [needs_rtl, pytest.mark.builds]

TEMPLATES = ["modexp-bus", "ntt-pins"]
BROKEN_BY_WIPE = """
    wipes = 0
    def wipe(self):
        self.wipes += 1
        self.bus.write(MODULUS + 12, self.wipes - 1)
"""
RULES = """
[[routes]]
operations = ["modexp"]
engines = ["modexp-bus", "software"]

[[shadows]]
engine = "ntt-pins"
share = 1
operations = ["keygen"]
"""


def row_of(report, engine):
    return next(row for row in report["rows"] if row["engine"] == engine)


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_is_lint_clean_and_its_driver_is_short(tmp_path, name):
    assert "driver.py" in lab("new", tmp_path / "core", "--template", name.upper()).stdout
    design = find_design(str(tmp_path / "core" / "manifest.toml"))
    assert len(design.wiring.driver.read_text().splitlines()) < 40
    subprocess.run(["verilator", "--lint-only", "-Wall", *design.sources], check=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_passes_every_check(template, name):
    assert lab_json("check", template(name), "--seconds", 10)["verdict"] == "passed"


@pytest.mark.parametrize(
    ("file", "old", "new", "check", "message"),
    [
        ("driver.py", "return result", "return result or 1", "answers", "extreme operands: byte"),
        (
            "driver.py",
            'self.step("store")',
            "self.tick(exponent.bit_count())",
            "constant cycles",
            "its cycles depend on a secret",
        ),
        ("driver.py", "    def start(", BROKEN_BY_WIPE + "    def start(", "batches", "item 2"),
        pytest.param(
            "exponentiator.sv",
            "      modulus_q  <= '0;\n",
            "      if (presetn) modulus_q <= '0;\n",
            "power-up",
            "when registers and RAMs power up as all ones",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_each_check_can_fail(template, file, old, new, check, message):
    manifest = template("modexp-bus")
    edit(manifest.with_name(file), old, new)
    edit(manifest, "Width = 1024", "Width = 128")  # So that no work is left out for its length.
    last = lab_json("check", manifest, status=1)["checks"][-1]
    assert (last["check"], last["verdict"]) == (check, "failed")
    assert message in last["detail"]


def test_a_wrong_rejection_secret_fails_the_check(open_driver):
    engine = open_driver("""
        algorithms = ["Kyber512"]
        def decaps(self, algorithm, private_key, ciphertext):
            import ringmill_accel as accel
            self.tick()
            without_z = private_key[:-32] + bytes(32)
            item = accel.Decaps(accel.find_algorithm(algorithm), without_z, ciphertext)
            return accel.open_engine("software").run([item]).only()
    """)
    last = lab_json("check", engine.manifest.path, status=1)["checks"][-1]
    assert last["check"] == "rejection secrets"
    assert "of a tampered ciphertext: byte" in last["detail"]


def test_a_transform_unit_is_charged_only_the_standards_passes(template):
    manifest = template("ntt-pins")
    row = row_of(lab_json("compare encaps --no-area --only", manifest), "ntt-pins")
    passes = 3 * 897 + 12 * 641 + 4 * 897
    transfers = (3 + 2 * 12 + 4) * 257 + 19 * 258
    assert row["cycles"] == passes + transfers + 129
    assert row["host_phases"]["hashing"] > 0


def test_a_timeline_and_a_size_come_from_the_same_cycles(template, tmp_path):
    manifest, power = template("modexp-bus"), ["--bits", 64, "--exponent", "public"]
    report = lab_json("trace", manifest, "modexp", *power, "--plot", tmp_path / "steps.svg")
    assert report["correct"]
    assert [step["name"] for step in report["steps"]] == ["load", "power", "store"]
    assert sum(report["timeline"]["busy"]["multiplier"]) == 2 * 17 * 64

    scenario = tmp_path / "traffic.toml"
    scenario.write_text('[[work]]\noperation = "modexp"\nbits = 64\nexponent = "public"')
    sized = lab(
        "size --rate 1000 --p99 10ms --no-area --json --scenario", scenario, "--engine", manifest
    )
    assert f'"cycles": {report["cycles"]}' in sized.stdout


@pytest.mark.slow
def test_a_waveform_holds_the_counted_edges(template, tmp_path):
    manifest, out = template("modexp-bus"), tmp_path / "power.vcd"
    report = lab_json("trace", manifest, "modexp", "--bits", 64, "--exponent", "public", "-o", out)
    edges = [pins for _, pins in rising_edges(out, clock="pclk")]
    assert len(edges) == report["cycles"]
    assert sum(pins["busy_o"] for pins in edges) == report["units"]["multiplier"]


@pytest.mark.slow
def test_a_sweep_times_and_counts_only_the_users_design(template):
    manifest = template("modexp-bus")
    edit(manifest, "Width = 1024", "Width = 64")
    one, two = lab_json("sweep", manifest, "BitsPerCycle=1,2")["rows"]
    assert one["cycles"] > 1.8 * two["cycles"]
    assert one["gates"] < two["gates"]
    assert (one["timed"], one["clock_mhz"] > two["clock_mhz"]) == (True, True)

    area = lab_json("area", manifest)
    assert {module["name"] for module in area["modules"]} == {"exponentiator", "modular_multiplier"}
    assert area["gates"] == area["core_gates"] == one["gates"]
    assert lab_json("timing", manifest)["mhz"] == one["clock_mhz"]


@pytest.mark.parametrize("command", ["prove", "export --out unused"])
def test_what_needs_the_port_says_so(template, command):
    assert "has a driver instead" in lab(command, template("ntt-pins"), status=1).stderr
    assert not Path("unused").exists()


def test_they_are_routed_to_shadowed_and_metered(template, tmp_path):
    flags = [flag for name in TEMPLATES for flag in ("--engine", template(name))]
    (tmp_path / "rules.toml").write_text(RULES)
    with (
        running_server(*flags, "--config", tmp_path / "rules.toml") as server,
        Client(server.target) as client,
    ):
        reply = client.modexp(3, 2**40, PRIME)
        assert (reply.value, reply.report.engine) == (pow(3, 2**40, PRIME), "modexp-bus")
        busy = Scrape(server).total("engine_unit_cycles_total", engine="modexp-bus")
        assert busy == reply.report.units["multiplier"] == 2 * 64 * 61

        assert client.modexp(3, 5, 2**1025 + 1).report.engine == "software"
        with pytest.raises(UnsupportedError, match="the limit on engine modexp-bus is 1024"):
            client.modexp(3, 5, 2**1025 + 1, engine="modexp-bus")
        client.keygen("ML-KEM-512")
        wait_for(server, 1, "shadow_replays_total", engine="ntt-pins", result="match")
        assert all(engine.healthy for engine in client.engines())


@pytest.mark.slow
def test_the_tutorial(tmp_path):
    page = DOCS / "hardware/driver-tutorial.md"
    assert follow_tutorial(page, tmp_path, RINGMILL_CACHE_DIR=os.environ["RINGMILL_CACHE_DIR"]) == 1

    (manifest,) = tmp_path.glob("*/power/manifest.toml")
    driver = manifest.with_name("driver.py").read_text().split()
    for quotation in blocks(page, "python"):
        assert " ".join(quotation.split()) in " ".join(driver)

    serve, request = (command.split()[1:] for command in blocks(page, "shell"))
    with running_server(*serve[1:], cwd=manifest.parents[1]) as server:
        printed = subprocess.check_output(
            [RINGMILL, *request, "--target", server.target], text=True
        )
    assert f"{pow(3, 65537, 2**64 - 59):x}" in printed
