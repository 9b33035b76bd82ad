"""What keeps the lab's plots readable."""

import re

import pytest

from ringmill_accel import open_engine
from ringmill_accel.lab.compare.plot import draw_times
from ringmill_accel.lab.trace.colours import colour_of
from ringmill_accel.self_test import known_answers
from tests.support.builds import needs_rtl
from tests.support.lab_commands import lab
from tests.support.manifests import MANIFESTS


def legend(picture):
    """Each step, and the fill of the patch before its label."""
    entries = picture.partition('id="legend_1"')[2]
    return {step: fill for fill, step in re.findall(r"fill: (#\w+).*?>(\w+) ×", entries, re.DOTALL)}


@needs_rtl
@pytest.mark.slow
def test_a_step_keeps_its_colour_and_a_long_trace_is_summarised(tmp_path):
    lab("trace xnet encaps --plot", tmp_path / "short.svg")
    lab("trace mont-wide point_multiply --plot", tmp_path / "long.svg")
    short, long = ((tmp_path / name).read_text() for name in ("short.svg", "long.svg"))
    for step in ("load", "store", "wipe"):
        assert legend(short)[step] == legend(long)[step]
    assert "each bar is a summary" in long
    assert "each bar is a summary" not in short


@needs_rtl
@pytest.mark.parametrize("core", MANIFESTS)
def test_no_two_steps_of_a_core_share_a_colour(core):
    engine = open_engine(core)
    costs = (engine.run([item]).hardware for item, _ in known_answers(engine))
    steps = {step.name for cost in costs for step in cost.steps}
    assert len(set(map(colour_of, steps))) == len(steps) > 1


@pytest.mark.parametrize(("slowest", "is_logarithmic"), [(20, False), (1000, True)])
def test_rows_that_differ_widely_get_a_logarithmic_scale(slowest, is_logarithmic):
    rows = [
        {"engine": f"e{us}", "clock_mhz": None, "device_us": us - 1, "host_us": 1, "total_us": us}
        for us in (1, slowest)
    ]
    picture = draw_times({"work": "work", "rows": rows}, "svg").decode()
    assert ("logarithmic" in picture) == is_logarithmic
