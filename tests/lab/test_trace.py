"""`ringmill lab trace`. A waveform is read back, and must tell the same story as the report."""

import os
import stat
from collections import defaultdict
from pathlib import Path

import pytest

from ringmill_accel import find_design, open_engine
from ringmill_accel.lab.trace.tracing import Waveform, Window, trace
from ringmill_accel.workloads import make_cases
from ringmill_accel.workloads.files import read_work
from tests.support.builds import needs_rtl
from tests.support.designs import copy_fickle, edit
from tests.support.lab_commands import lab, lab_json
from tests.support.waveforms import rising_edges

pytestmark = needs_rtl

POWER = {"operation": "modexp", "bits": 64, "exponent": "public"}
POWER_WORDS = ["modexp", "--bits", "64", "--exponent", "public"]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """With a umask that hides nothing."""
    monkeypatch.chdir(tmp_path)
    umask = os.umask(0)
    yield
    os.umask(umask)


@pytest.fixture
def fickle(tmp_path):
    return copy_fickle(tmp_path / "my core")


def check_waveform(report, result):
    edges = [pins for _, pins in rising_edges(report["waveform"]["path"])]
    assert len(edges) == report["cycles"] == report["waveform"]["cycles"]
    for bit, busy in enumerate(report["units"].values()):
        assert sum(pins["activity_o"] >> bit & 1 for pins in edges) == busy
    words = [p["out_tdata_o"] for p in edges if p["out_tvalid_o"] and not p["out_tlast_o"]]
    assert b"".join(word.to_bytes(8) for word in reversed(words)) == result
    return edges


@pytest.mark.builds
def test_a_waveform_holds_the_counted_edges_and_the_result(fickle, capfd):
    report = lab_json("trace", fickle, *POWER_WORDS)
    edges = check_waveform(report, make_cases(read_work(POWER))[0].expected)
    assert report["timeline"]["busy"]["unit0"] == [pins["activity_o"] & 1 for pins in edges]
    assert stat.S_IMODE(Path("fickle-modexp.vcd").stat().st_mode) == 0o600
    assert "the operand is" in capfd.readouterr().err
    assert "add --force" in lab("trace", fickle, *POWER_WORDS, status=1).stderr


@pytest.mark.slow
def test_a_shipped_cores_waveform_does_too():
    report = lab_json("trace mont-compact field_multiply --field P-256")
    work = read_work({"operation": "field_multiply", "field": "P-256"})
    check_waveform(report, make_cases(work)[0].expected)


@pytest.mark.builds
def test_a_waveform_keeps_to_its_window(fickle):
    lab("trace", fickle, *POWER_WORDS, "--first-cycle", 100, "--cycles", 3, "-o", "part.vcd")
    assert [time for time, _ in rising_edges("part.vcd")] == [1_005_000, 1_015_000, 1_025_000]


@pytest.mark.builds
def test_a_waveform_stops_at_its_size_and_says_so(fickle):
    report = lab_json("trace", fickle, "modexp", "--bits", 64, "--max-mb", 1)
    waveform = report["waveform"]
    assert (report["correct"], waveform["cut_short"]) == (True, True)
    assert 10**6 <= waveform["bytes"] < 10**6 + 2000
    assert len(rising_edges(waveform["path"])) == waveform["cycles"] < report["cycles"]


@pytest.mark.builds
def test_a_fault_leaves_the_waveform_that_led_to_it(fickle):
    edit(fickle, "100_000", "50")
    assert "watchdog" in lab("trace", fickle, *POWER_WORDS, "-o", "hang.vcd", status=1).stderr
    last_cycles = rising_edges("hang.vcd")[-48:]
    assert all(pins["activity_o"] == 1 for _, pins in last_cycles)


@pytest.mark.builds
def test_the_library_makes_a_private_file_too(fickle):
    trace(find_design(str(fickle)), read_work(POWER), Window(), Waveform(Path("own.vcd"), 1))
    assert stat.S_IMODE(Path("own.vcd").stat().st_mode) == 0o600


def test_a_timeline_adds_up_to_the_report():
    work = read_work({"operation": "decaps", "algorithm": "NTRU-HPS-2048-509"})
    whole = trace(find_design("ntru"), work, Window())
    untraced = open_engine("ntru").run([make_cases(work)[0].item]).hardware
    assert (whole.marks[0], whole.marks[-1]) == (0, untraced.cycles)
    assert 1024 <= len(whole.marks) <= 2049
    assert {unit: sum(busy) for unit, busy in whole.busy.items()} == untraced.units
    steps = defaultdict(int)
    for command in whole.commands:
        steps[command.step] += command.cycles
    assert steps == {step.name: step.cycles for step in untraced.steps}

    first, end = whole.marks[300], whole.marks[310]
    part = trace(find_design("ntru"), work, Window(first, end - first))
    assert part.marks == list(range(first, end + 1))
    assert all(sum(part.busy[unit]) == sum(busy[300:310]) for unit, busy in whole.busy.items())


def test_a_picture_alone_takes_no_build(tmp_path, monkeypatch):
    monkeypatch.setenv("RINGMILL_CACHE_DIR", str(tmp_path / "cache"))
    report = lab_json("trace ntru decaps --plot schedule.svg")
    assert [file.name for file in tmp_path.iterdir()] == ["schedule.svg"]
    picture = Path("schedule.svg").read_text()
    assert all(f">{unit} " in picture for unit in report["units"])
    assert all(f">{step['name']} ×" in picture for step in report["steps"])


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("software keygen", 1, "unknown core 'software'"),
        ("ntt modexp", 1, "engine ntt cannot do modexp"),
        ("ntt encaps --plot a.png --first-cycle 99999", 2, "must be below the operation's"),
        ("ntt encaps --plot a.png --out a.png", 2, "name the same file"),
    ],
)
def test_what_cannot_be_traced_is_explained(command, status, message, tmp_path):
    assert message in lab(f"trace {command}", status=status).stderr
    assert list(tmp_path.iterdir()) == []
