"""`ringmill lab compare`, and the measurement that it shares with `sweep` and `size`."""

import re
from itertools import chain, repeat

import pytest

from ringmill_accel import Engine, EngineInfo, HardwareCost, Operation, Outcome, find_design
from ringmill_accel.lab.clocks import Clock, Clocks
from ringmill_accel.lab.measurement import Method, Trial
from ringmill_accel.workloads.files import read_work
from tests.support.builds import needs_rtl
from tests.support.lab_commands import lab, lab_json


class Powers(Engine):
    """A plug-in whose answers are wrong from the third on."""

    info = EngineInfo("powers", "Python's pow", (Operation.MODEXP,))
    right_answers = 2

    def modexp(self, items, call):
        for item in items:
            self.right_answers -= 1
            power = pow(item.base, item.exponent, item.modulus) ^ (self.right_answers < 0)
            yield power.to_bytes(item.modulus.bit_length() // 8)


class Interrupted(Powers):
    """Answers rightly, with the times of a crowded machine."""

    right_answers = float("inf")

    def __init__(self):
        self._wall_us = chain([9000, 1030], repeat(4000))

    def run(self, items, call=None):
        cost = HardwareCost(cycles=500, clock_mhz=100, simulator_us=1000, units={}, steps=())
        return Outcome(super().run(items).results, next(self._wall_us), cost)


def by_engine(report):
    return {row["engine"]: row for row in report["rows"]}


def test_a_plug_ins_host_time_is_its_best_run_less_the_simulator():
    trial = Trial(read_work({"operation": "modexp", "bits": 64}), Method(Clocks(), area=False))
    cost = trial.measure(Interrupted())
    assert (cost.host_us, cost.device_us, cost.clock) == (30, 5, Clock(100, False, "manifest"))


@needs_rtl
def test_every_engine_that_can_is_ranked_by_total_time_under_one_clock():
    report = lab_json("compare encaps --no-area --clock-mhz 500")
    rows = by_engine(report)
    assert report["work"] == "encaps ML-KEM-768"
    assert rows.keys() == {"software", "pyca", "mlkem", "xnet", "ntt"}
    assert report["refused"] == {"ntru": "engine ntru cannot do ML-KEM-768"}
    assert (rows["xnet"]["cycles"], rows["xnet"]["device_us"]) == (3630, 7.26)
    assert rows["ntt"]["device_us"] == rows["ntt"]["cycles"] / 500
    assert (rows["software"]["cycles"], rows["software"]["host_share"]) == (None, 1)
    for row in rows.values():
        assert row["total_us"] == pytest.approx(row["device_us"] + row["host_us"], abs=0.002)
        assert row["host_share"] == pytest.approx(row["host_us"] / row["total_us"], abs=0.001)
        assert row["timed"] is False
        assert row["gates"] is row["cycles_x_gates"] is None
    for name in ("software", "xnet", "ntt"):
        phases = rows[name]["host_phases"]
        assert list(phases) == ["hashing", "sampling", "packing", "arithmetic", "driver"]
        assert sum(phases.values()) == pytest.approx(rows[name]["host_us"], abs=0.01)
    totals = [row["total_us"] for row in report["rows"]]
    assert totals == sorted(totals)


@needs_rtl
@pytest.mark.parametrize(
    ("flags", "compact", "scalable"),
    [
        ("", None, None),
        ("--clock-mhz Mont_Compact=40", 40, None),
        ("--clock-mhz mont-scalable=30 --clock-mhz 20", 20, 30),
    ],
)
def test_each_core_has_its_own_clock_unless_one_is_given(flags, compact, scalable):
    only = "--only mont-compact --only mont-scalable"
    rows = by_engine(lab_json(f"compare field_multiply --no-area {only} {flags}"))
    assert rows.keys() == {"mont-compact", "mont-scalable"}
    for name, given in ("mont-compact", compact), ("mont-scalable", scalable):
        own = (find_design(name).clock_mhz, True, "manifest")
        clock = (rows[name]["clock_mhz"], rows[name]["timed"], rows[name]["clock_source"])
        assert clock == ((given, False, "given") if given else own)
        assert rows[name]["device_us"] == pytest.approx(rows[name]["cycles"] / clock[0], abs=0.001)


@needs_rtl
def test_the_table_and_the_plot_with_a_variant_added(tmp_path):
    tiny = "mont-scalable:w=2,p=2,maxbits=130,slots=128"
    more = ["-e", tiny, "-e", "Mont_Scalable", "--plot", tmp_path / "times.svg"]
    result = lab("compare Field-Multiply --field p256 --no-area --clock-mhz 250", *more)
    assert result.stdout.startswith("field_multiply P-256\n")
    assert (
        len(re.findall(r"^mont-scalable +646 +250 given +2\.58 ", result.stdout, re.MULTILINE)) == 1
    )
    assert f"Refused on {tiny}: modulus has 256 bits" in result.stderr
    assert ">mont-compact<" in (tmp_path / "times.svg").read_text()


@needs_rtl
def test_a_batch_costs_all_its_items():
    rows = by_engine(lab_json("compare field_multiply --batch 3 --no-area"))
    assert rows["mont-scalable"]["cycles"] == 3 * 646


def test_a_wrong_answer_gets_no_figures_and_fails_the_command(tmp_path, monkeypatch):
    package = tmp_path / "powers-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: powers\nVersion: 1\n")
    (package / "entry_points.txt").write_text(f"[ringmill.engines]\npowers = {__name__}:Powers\n")
    monkeypatch.syspath_prepend(tmp_path)
    report = lab_json("compare modexp --bits 64 --no-area", status=1)
    assert report["failed"] == {"powers": "engine powers gave a wrong answer to modexp 64 secret"}
    assert "software" in by_engine(report)
    assert "powers" not in by_engine(report)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("encap", 1, "the nearest known name is encaps"),
        ("encaps --algorithm ML-KEM-769", 1, "the nearest known name is ML-KEM-768"),
        ("modexp --curve P-256", 2, "--curve is not for modexp, which takes --bits, --exponent"),
        ("modexp --bits 0", 1, "bits should be greater than or equal to 64"),
        ("poly_multiply --batch 2", 1, "has no batch form"),
        ("encaps --clock-mhz nan", 2, "not a number"),
        ("encaps --clock-mhz ntt=fast", 2, "not a valid number"),
        ("encaps --only pyca --clock-mhz ntt=9", 1, "unknown core for --clock-mhz 'ntt'"),
        ("encaps --clock-mhz software=9", 1, "unknown core for --clock-mhz 'software'"),
        ("encaps --only xnett", 1, "the nearest known name is xnet"),
        ("encaps --engine xnett", 1, "the nearest known name is xnet"),
        ("encaps --plot times.txt", 2, "--plot needs a name"),
    ],
)
def test_bad_input_is_explained_before_any_work(arguments, status, message):
    result = lab(f"compare {arguments} --no-area", status=status)
    assert message in result.stderr
    assert "software: " not in result.stderr
