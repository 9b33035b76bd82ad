"""What a user is told about RTL that cannot be built, and when it is built again."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from ringmill_accel import EngineFaultError, InvalidArgumentError, find_design, open_engine
from ringmill_accel.simulation import verilator
from ringmill_accel.simulation.bench import Bench, build_bench
from ringmill_accel.simulation.cache import model_path
from ringmill_accel.simulation.verilator import verilate
from tests.support.builds import needs_rtl
from tests.support.designs import FICKLE, edit

pytestmark = [needs_rtl, pytest.mark.builds]


def test_an_edit_to_any_file_makes_another_build(manifest):
    models = [model_path(find_design(str(manifest)))]
    assert models == [model_path(find_design(str(FICKLE / "core.toml")))]
    for name in ("fickle.v", "include/opcodes.vh"):
        with (manifest.parent / name).open("a") as file:
            file.write("// edited\n")
        models.append(model_path(find_design(str(manifest))))
    assert len(set(models)) == 3


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("fickle.v", "integer i;", "integer i", "my $HOME core/fickle.v:33:3: syntax error"),
        ("core.toml", '"faults.sv", ', "", "faults.sv; add that file to the manifest's sources"),
        (
            "fickle.v",
            "rst_ni",
            "reset",
            "it lacks rst_ni, an input of 1 bit; nothing would drive reset",
        ),
        (
            "fickle.v",
            "[63:0] in_tdata_i",
            "[127:0] in_tdata_i",
            "in_tdata_i must be an input of 64 bits, and is an input of 128 bits",
        ),
    ],
)
def test_rtl_that_cannot_be_built_is_explained(manifest, file, old, new, message):
    edit(manifest.with_name(file), old, new)
    with pytest.raises(EngineFaultError, match=re.escape(message)):
        open_engine(str(manifest))
    with pytest.raises(EngineFaultError, match=re.escape(message)):
        build_bench(find_design(str(manifest)))


@pytest.mark.slow
def test_the_bench_takes_the_same_careless_verilog(manifest):
    assert Bench(find_design(str(manifest))).exchange([0x01]) == ([64, 128, 64, 1, 0x100], 7)


def test_a_shipped_core_is_read_from_an_installation_with_a_space_in_its_path(tmp_path):
    design = find_design("mont-compact")
    sources = [Path(shutil.copy(file, tmp_path / f"my {file.name}")) for file in design.sources]
    assert verilate(replace(design, sources=sources), [], tmp_path).units == len(design.units)


def test_a_manifest_must_agree_with_its_core(manifest):
    edit(manifest, '"montgomery"', '"ring"')
    with pytest.raises(EngineFaultError, match="with 4 words, and its command set has 8"):
        open_engine(str(manifest))
    edit(manifest, '"ring"', '"montgomery"\nunits = ["one"]')
    with pytest.raises(InvalidArgumentError, match="whose width is 2, and they list 1"):
        open_engine(str(manifest))


def test_a_build_step_has_a_deadline(tmp_path, monkeypatch):
    monkeypatch.setattr(verilator, "_STEP_SECONDS", 0.1)
    with pytest.raises(EngineFaultError, match="sleep did not finish"):
        verilator.run_build_step(["sleep", "600"], tmp_path)
