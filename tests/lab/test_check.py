"""`lab new` and `lab check`, and the start/done wrapper."""

import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from ringmill import Client
from ringmill_accel import EngineFaultError, ModExp, find_design, open_engine
from ringmill_accel.lab.check import conformance
from ringmill_accel.lab.check.checker import Verdict, check_core
from ringmill_accel.lab.check.conformance import Group
from ringmill_accel.lab.check.port_checks import PORT_CHECKS, PortChecks
from ringmill_accel.lab.programs import montgomery
from ringmill_accel.workloads import Case
from tests.support.builds import needs_rtl
from tests.support.manifests import MANIFESTS
from tests.support.servers import RINGMILL, running_server

pytestmark = [needs_rtl, pytest.mark.xdist_group("check")]

FLAWED = "a $flawed core/manifest.toml"


def lab(*arguments, cwd=None):
    return subprocess.run([RINGMILL, "lab", *arguments], cwd=cwd, capture_output=True, text=True)


@pytest.fixture
def flaw(tmp_path, monkeypatch):
    """Names the flaw of a copy of the core. The RTL reads it from beside the manifest."""
    monkeypatch.chdir(tmp_path)
    folder = shutil.copytree(Path(__file__).with_name("flawed"), (tmp_path / FLAWED).parent)
    return (folder / "flaw").write_text


def test_new_names_the_engine_after_its_folder_and_overwrites_nothing(tmp_path):
    folder = tmp_path / "My Core (2)"
    assert lab("new", folder).returncode == 0
    assert find_design(str(folder / "manifest.toml")).name == "my-core-2"

    (folder / "manifest.toml").unlink()
    (folder / "multiplier.v").write_text("mine")
    again = lab("new", folder)
    assert (again.returncode, "multiplier.v exists" in again.stderr) == (1, True)
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [
        ("multiplier.v", "mine")
    ]


@pytest.mark.parametrize("overrides", [[], ["-GWidth=130", "-GInverseBits=16"]])
def test_the_wrapper_and_the_example_are_lint_clean(tmp_path, overrides):
    lab("new", tmp_path)
    design = find_design(str(tmp_path / "manifest.toml"))
    lint = ["verilator", "--lint-only", "-Wall", "--top-module", design.top]
    subprocess.run([*lint, *overrides, *design.sources], check=True)


@pytest.mark.slow
def test_a_newcomer_writes_checks_and_serves_a_core(tmp_path):
    assert "ringmill lab check 'a core/manifest.toml'" in lab("new", "a core", cwd=tmp_path).stdout
    checked = lab("check", "a core/manifest.toml", "--json", "--seconds", "0.1", cwd=tmp_path)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    passed = {
        row["check"] for row in json.loads(checked.stdout)["checks"] if row["verdict"] == "passed"
    }
    assert passed >= {"commands", "constant cycles", "conformance", *PORT_CHECKS}

    modulus = 2**1024 - 105
    with (
        running_server("--engine", "a core/manifest.toml", cwd=tmp_path) as server,
        Client(server.target) as client,
    ):
        reply = client.modexp(3**600, 65537, modulus, engine="a-core")
    assert reply.value == pow(3**600, 65537, modulus)
    [products] = (step for step in reply.report.steps if step.name == "mont_mul")
    assert products.cycles == products.count * (1024 + 16 + 2 * 16 + 6)
    assert reply.report.units["multiplier"] == products.count * (1024 + 2)


@pytest.mark.slow
def test_a_multiplier_of_digits_passes_with_an_odd_width_and_radix(flaw):
    findings = list(check_core(FLAWED, 1))
    assert [each for each in findings if each.verdict is Verdict.FAILED] == []
    assert ("conformance", Verdict.PASSED) in [each[:2] for each in findings]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "check", "message"),
    [
        ("wrong-bit", "commands", "word 1 of the reply to the command with header 0x20012 (store"),
        # 11 digits and 2, 3 words of Width, and 2 N + 5 with a modulus of one word.
        ("hurries", "constant cycles", "(multiply) takes 23 cycles with random operands"),
        ("fidgets", "back-pressure", "changed or withdrew an output word"),
        ("dies", "back-pressure", "ended the simulation"),
        ("finishes", "back-pressure", "$finish"),
    ],
)
def test_the_command_names_the_first_flaw(flaw, name, check, message):
    flaw(name)
    done = lab("check", FLAWED, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["passed"]) == (1, False)
    *earlier, last = report["checks"]
    assert {row["verdict"] for row in earlier} <= {"passed"}
    assert (last["check"], last["verdict"]) == (check, "failed")
    assert message in last["detail"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "check", "message"),
    [
        ("waits", "back-pressure", "Does out_tvalid_o wait"),
        ("deaf", "resets", "after a reset"),
        ("any-opcode", "unknown commands", "its status word"),
        ("any-length", "wrong lengths", "words in place of"),
        ("hoards", "wipe", "after a wipe"),
    ],
)
def test_each_check_of_the_port_can_fail(flaw, name, check, message, monkeypatch):
    flaw(name)
    design = replace(find_design(FLAWED), watchdog_cycles=1000)
    monkeypatch.chdir(design.path.parent)
    with pytest.raises(EngineFaultError, match=message):
        PORT_CHECKS[check](PortChecks(design, montgomery))


def test_conformance_names_a_wrong_byte_and_cycles_that_differ():
    engine = open_engine("mont-scalable")
    wrong = Group("a power", [Case(ModExp(4, 13, 497), (444).to_bytes(2))])
    with pytest.raises(EngineFaultError, match="byte 1 of the result is 189, and should be 188"):
        conformance.check_answers(engine, wrong)
    cases = [Case(ModExp(2, exponent, 7), bytes([pow(2, exponent, 7)])) for exponent in (2, 255)]
    cycles = conformance.check_answers(engine, Group("powers", cases))
    with pytest.raises(EngineFaultError, match="cycles depend on a secret"):
        conformance.require_constant("powers", cycles)


@pytest.mark.slow
@pytest.mark.parametrize("name", MANIFESTS)
def test_our_own_cores_pass(name):
    findings = list(check_core(name, 0.02))
    assert [each for each in findings if each.verdict is Verdict.FAILED] == []
    assert ("conformance", Verdict.PASSED) in [each[:2] for each in findings]


@pytest.mark.slow
def test_a_check_that_was_left_out_is_the_verdict(flaw):
    printed = lab("check", FLAWED, "--seconds", "0.01")
    assert printed.returncode == 0
    assert printed.stdout.split("\n\n")[-1].startswith("INCOMPLETE, since long operations")
    assert "Every check ran" not in printed.stdout


def test_an_engine_with_no_rtl_is_refused():
    done = lab("check", "software")
    assert (done.returncode, "has no RTL to check" in done.stderr) == (1, True)
