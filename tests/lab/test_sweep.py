"""`ringmill lab sweep`: its grid, its Pareto front, and the designs that do not work."""

import re
from types import SimpleNamespace

import pytest

from ringmill_accel import InvalidArgumentError, TooLargeError
from ringmill_accel.lab.compare.sweep import Grid, pareto_front
from tests.support.builds import needs_rtl
from tests.support.lab_commands import lab, lab_json

pytestmark = needs_rtl

TINY = "mont-scalable:w=2,maxbits=130,slots=128"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("16,4,8,4", [4, 8, 16]),
        ("1..4", [1, 2, 3, 4]),
        ("16..70:16", [16, 32, 48, 64]),
        ("1..64:x2", [1, 2, 4, 8, 16, 32, 64]),
        (" 2 , 8 .. 100 : X3 ", [2, 8, 24, 72]),
    ],
)
def test_values_are_lists_or_ranges(text, values):
    assert Grid("mont-scalable", [f"P={text}"]).axes == {"p": values}


def test_a_grid_is_every_combination_on_top_of_a_variant():
    assert list(Grid("Mont_Scalable:Tenca-Koc", ["p=16,32", "W=4,8"]).designs) == [
        f"mont-scalable:tenca-koc,w={w},p={p}" for p in (16, 32) for w in (4, 8)
    ]


@pytest.mark.parametrize(
    ("axes", "error", "message"),
    [
        (["p"], InvalidArgumentError, "write values as"),
        (["p=4,,8"], InvalidArgumentError, "write values as"),
        (["p=4-8"], InvalidArgumentError, "write values as"),
        (["p=8..4"], InvalidArgumentError, "does not rise"),
        (["p=4..8:0"], InvalidArgumentError, "does not rise"),
        (["p=0..8:x2"], InvalidArgumentError, "does not rise"),
        (["p=4..8:x1"], InvalidArgumentError, "does not rise"),
        (["slot=32"], InvalidArgumentError, "nearest known name is Slots"),
        (["p=4", "P=8"], InvalidArgumentError, "more than once"),
        (["p=1..999999999"], TooLargeError, "limit of 64 designs"),
        (["p=1..13", "w=1..5"], TooLargeError, "65 designs; the limit is 64"),
    ],
)
def test_a_bad_grid_is_refused_at_once(axes, error, message):
    with pytest.raises(error, match=message):
        Grid("mont-scalable", axes)


def test_the_front_keeps_ties_and_drops_what_is_beaten_in_either_way():
    places = {"small": (90, 1), "fast": (10, 9), "twin": (10, 9), "middle": (40, 4)}
    beaten = {"slower": (41, 4), "larger": (40, 5), "both": (95, 10)}
    entries = [
        SimpleNamespace(
            name=name, cost=SimpleNamespace(device_us=us), area=SimpleNamespace(with_ram=area)
        )
        for name, (us, area) in (places | beaten).items()
    ]
    assert pareto_front(entries) == places.keys()


def test_a_design_that_the_rtl_refuses_does_not_stop_the_sweep():
    result = lab(f"sweep {TINY} p=1..2 --bits 128 --no-area")
    assert "modexp 128 public on " in result.stdout
    table = r"^p +cycles +MHz +device µs +host µs\n.*\n2 +[\d,]+ +[\d.]+ assumed "
    assert re.search(table, result.stdout, re.MULTILINE)
    assert re.search(r"Refused on mont-scalable:w=2,p=1,\S+: .*multiple of W", result.stderr)


def test_a_sweep_with_no_result_fails():
    report = lab_json(f"sweep {TINY} p=2 --no-area", status=1)
    assert report["rows"] == []
    assert "modulus has 1024 bits" in report["refused"][TINY.replace("w=2", "w=2,p=2")]


def test_a_plot_needs_area(tmp_path):
    result = lab(f"sweep {TINY} p=2 --no-area --plot", tmp_path / "front.svg", status=2)
    assert "leave out --no-area" in result.stderr
