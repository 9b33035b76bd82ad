"""The names of variants, and building them on demand."""

import dataclasses
import os
import subprocess
import sys

import pytest

from ringmill_accel import (
    EngineFaultError,
    InvalidArgumentError,
    find_design,
    open_engine,
)
from ringmill_accel.simulation.cache import design_digest
from tests.support.builds import needs_rtl

OPEN = "import ringmill_accel as a; print(a.open_engine('xnet:lanes=4', progress=print).info.name)"


def open_in_a_process(**variables):
    return subprocess.Popen(
        [sys.executable, "-c", OPEN],
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.mark.parametrize(
    ("typed", "name", "parameters"),
    [
        ("XNet: Paper_X2", "xnet:paper-x2", {"Alpha": 4, "Beta": 2, "Gamma": 2}),
        ("mont scalable:P=32, w = 08", "mont-scalable:w=8,p=32", {"W": 8, "P": 32}),
        ("xnet:gamma=3,paper", "xnet:paper,gamma=3", {"Alpha": 4, "Beta": 1, "Gamma": 3}),
    ],
)
def test_a_name_is_spelt_one_way(typed, name, parameters):
    design = find_design(typed)
    assert (design.name, design.parameters) == (name, parameters)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("xnet:", "missing; choose from paper"),
        ("xnet:papr", "nearest known name is paper"),
        ("xnet:paper,paper-x2", "at most one name"),
        ("xnet:lane=4", "nearest known name is Lanes"),
        ("xnet:lanes=4,LANES=5", "more than once"),
        ("xnet:lanes=-4", "decimal number"),
        ("xnet:lanes=4 --exe", "decimal number"),
        ("software:fast", "unknown core 'software'"),
    ],
)
def test_a_bad_name_is_explained(name, message):
    with pytest.raises(InvalidArgumentError, match=message):
        find_design(name)


@needs_rtl
@pytest.mark.builds
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("xnet:beta=3", "Beta 1 or 2"),
        ("xnet:alpha=0", "Alpha 1 to 16"),
        ("mont-scalable:p=24", "multiple of W"),
        ("mont-scalable:p=8", "multiple of W"),
        ("mont-scalable:w=0", "W must be 2"),
    ],
)
def test_a_core_refuses_parameters_out_of_range(name, message):
    with pytest.raises(InvalidArgumentError, match=message):
        open_engine(name)


@needs_rtl
@pytest.mark.builds
def test_the_hash_follows_contents_and_parameters_but_not_paths(tmp_path):
    design = find_design("xnet:paper")
    copy = tmp_path / "top.sv"
    copy.write_bytes(design.sources[-1].read_bytes())
    moved = dataclasses.replace(design, sources=(*design.sources[:-1], copy))
    assert design_digest(moved) == design_digest(design)
    copy.write_bytes(copy.read_bytes() + b"\n")
    assert len({*map(design_digest, (moved, design, find_design("xnet:paper-x2")))}) == 3


@needs_rtl
@pytest.mark.builds
def test_two_processes_build_a_design_once(tmp_path):
    cache = {"RINGMILL_CACHE_DIR": str(tmp_path / "a cache")}
    racing = [open_in_a_process(**cache) for _ in range(2)]
    outputs = [process.communicate()[0] for process in racing]
    assert all(output.endswith("\nxnet:lanes=4\n") for output in outputs)
    assert sorted("compiling (2 of 3)" in output for output in outputs) == [False, True]
    assert open_in_a_process(**cache).communicate()[0] == "xnet:lanes=4\n"


@pytest.mark.builds
def test_missing_tools_are_named(tmp_path):
    output, _ = open_in_a_process(PATH=str(tmp_path)).communicate()
    assert "lacks verilator and g++ and make" in output


@needs_rtl
@pytest.mark.builds
def test_a_cache_that_cannot_be_written_is_explained(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("RINGMILL_CACHE_DIR", str(tmp_path / "file"))
    with pytest.raises(EngineFaultError, match="RINGMILL_CACHE_DIR names another folder"):
        open_engine("xnet:lanes=4")
