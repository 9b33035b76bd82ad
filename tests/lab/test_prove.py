"""`lab prove`, on our cores and on copies with a planted leak."""

import pytest

from tests.lab.planted.bugs import FOR_PROVE
from tests.lab.planted.copies import SMALL, Bug, copy_core
from tests.support.lab_commands import lab, lab_json

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

ALWAYS = {
    "responsive",
    "operand-timing",
    "reply-held",
    "reply-data-held",
    "one-reply",
    "status-word",
    "status-fits",
}
SMALL_XNET = "xnet:lanes=4,moduluswidth=4,smallbound=1,alpha=2,gamma=1"
PATIENCE = ("--timeout", 900)  # Far more than any proof needs, so a busy machine changes nothing.
LEAK = FOR_PROVE[0]
LEAKING_OPERAND = "0x0123456789abcdef"


def verdicts(report):
    return {each["name"]: each["verdict"] for each in report["properties"]}


def with_bug(bug, folder):
    manifest = copy_core(SMALL["mont-compact"], folder)
    bug.plant(folder)
    return manifest


@pytest.mark.parametrize("core", ["mont-compact", "mont-scalable", "ntt", SMALL_XNET])
def test_every_property_of_our_core_is_proved(core):
    report = lab_json("prove", core, *PATIENCE)
    assert set(verdicts(report).values()) == {"proved"} == {report["verdict"]}
    assert verdicts(report).keys() >= ALWAYS
    assert ("index-timing" in verdicts(report)) == core.startswith("mont")
    assert report["waveform"] is None


def test_mont_wide_takes_the_same_cycles_whatever_its_secrets():
    report = lab_json(
        "prove mont-wide --property operand-timing --property index-timing", *PATIENCE
    )
    assert verdicts(report) == dict.fromkeys(
        ("responsive", "operand-timing", "index-timing"), "proved"
    )


def test_ntru_takes_the_same_cycles_whatever_its_secrets():
    report = lab_json("prove ntru --property operand-timing", *PATIENCE)
    assert verdicts(report) == {"responsive": "proved", "operand-timing": "proved"}


def test_mlkem_shows_nothing_but_its_samplers_decisions():
    report = lab_json("prove mlkem --property operand-timing", *PATIENCE)
    assert verdicts(report) == {"responsive": "proved", "operand-timing": "proved"}
    assert report["assumptions"][3:] == [
        "u_sampler.acceptable is public: the RTL marks it `declassified`."
    ]


@pytest.mark.parametrize(("marked", "verdict"), [("rare", "proved"), ("other", "failed")])
def test_only_a_leak_through_a_declassified_signal_is_excused(tmp_path, marked, verdict):
    manifest = with_bug(LEAK._replace(wrong="operand_valid && !rare"), tmp_path)
    shell, step = tmp_path / LEAK.file, "  assign step = receiving"
    signals = f"""
        logic rare;
        logic other;
        assign rare = operand == 64'h{LEAKING_OPERAND[2:]};
        assign other = operand == 64'h1;
    """.replace(f"logic {marked}", f"(* declassified *) logic {marked}")
    shell.write_text(shell.read_text().replace(step, signals + step))
    arguments = manifest, "--vcd", tmp_path / "leak.vcd", *PATIENCE
    report = lab_json("prove --property operand-timing", *arguments, status=verdict == "failed")
    assert report["verdict"] == verdict


def test_a_leak_gives_the_two_inputs_and_a_waveform(tmp_path):
    waveform = tmp_path / "leak.vcd"
    arguments = with_bug(LEAK, tmp_path), "--vcd", waveform, *PATIENCE
    report = lab_json("prove --property operand-timing", *arguments, status=1)
    assert (report["verdict"], report["waveform"]) == ("failed", str(waveform))

    first, second = report["properties"][1]["counterexample"]["inputs"]
    assert [each["words"][0] for each in first] == [each["words"][0] for each in second]
    differing = [
        pair
        for one, other in zip(first, second, strict=True)
        for pair in zip(one["words"], other["words"], strict=True)
        if pair[0] != pair[1]
    ]
    assert any(LEAKING_OPERAND in pair for pair in differing)
    assert f"b{int(LEAKING_OPERAND, 16):b} " in waveform.read_text()


def test_a_property_that_runs_out_of_time_is_undecided():
    report = lab_json("prove mont-compact --property reply-held --timeout 0.01")
    assert set(verdicts(report).values()) == {"undecided"} == {report["verdict"]}
    printed = lab("prove mont-compact --property reply-held --timeout 0.01")
    assert "UNDECIDED, so not proved" in printed.stderr
    assert "are proved" not in printed.output


def test_a_core_that_never_answers_is_not_proved_for_doing_nothing(tmp_path):
    silent = Bug(
        "no reply",
        "responsive",
        "command_port.sv",
        "out_tvalid_o = ‹out_tlast_o || (running_o && result_valid_i)›",
        "1'b0",
    )
    arguments = with_bug(silent, tmp_path), *PATIENCE
    report = lab_json("prove --property operand-timing", *arguments, status=1)
    assert verdicts(report) == {"responsive": "failed", "operand-timing": "undecided"}


def test_an_unknown_property_is_refused_with_the_nearest_name():
    assert "reply-held" in lab("prove mont-compact --property reply-hold", status=1).stderr
