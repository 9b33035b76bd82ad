"""`ringmill lab export`. The folder is built and run by its own README, with only Verilator."""

import os
import re
import shutil
import subprocess

import pytest
import yaml

from ringmill_accel.lab.new import write_example
from tests.support.builds import needs_rtl
from tests.support.designs import edit
from tests.support.lab_commands import lab
from tests.support.manifests import MANIFESTS

pytestmark = [needs_rtl, pytest.mark.builds]


def shell(script, folder):
    """With the system's programs alone."""
    path = f"{os.path.dirname(shutil.which('verilator'))}:{os.defpath}"  # noqa: PTH120
    return subprocess.run(
        ["sh", "-ec", script], cwd=folder, env={"PATH": path}, capture_output=True, text=True
    )


def run_bench(folder):
    (script,) = re.findall(r"```sh\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)
    done = shell(script, folder)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    assert "PASSED" in done.stdout


@pytest.mark.parametrize("core", MANIFESTS)
def test_a_folder_is_whole_and_points_nowhere_else(core, tmp_path):
    lab("export", core, "--out", tmp_path)
    top = f"{MANIFESTS[core].top}_top"
    listed = (tmp_path / "files.f").read_text().split()
    assert listed[-1] == f"rtl/{top}.sv"
    assert all((tmp_path / name).is_file() and not name.startswith("/") for name in listed)
    package = yaml.safe_load((tmp_path / f"{top}.core").read_text())
    assert package["filesets"]["rtl"]["files"] == listed

    period = re.search(r"-period (\S+)", (tmp_path / f"{top}.sdc").read_text())[1]
    assert 1000 / float(period) == pytest.approx(MANIFESTS[core].clock_mhz, rel=1e-3)
    pages = [tmp_path / "README.md", *(tmp_path / "docs").iterdir()]
    assert {"port.md", f"{core}.md"} <= {page.name for page in pages}
    for page in pages:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / link).is_file(), f"{page.name} links to {link}"


def test_a_folder_that_is_in_use_is_left_alone(tmp_path):
    (tmp_path / "mine").touch()
    assert "is in use" in lab("export mont-compact --out", tmp_path, status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.slow
def test_an_exported_variant_passes_its_bench_and_the_bench_can_fail(tmp_path):
    lab("export mont-scalable:w=16,p=16 --out", tmp_path / "written")
    folder = (tmp_path / "written").rename(tmp_path / "moved")
    assert ".W(16)" in (folder / "rtl/mont_scalable_top.sv").read_text()
    assert shell("verilator --lint-only -Wall -f files.f", folder).returncode == 0
    run_bench(folder)

    replies = folder / "bench/replies.hex"
    lines = replies.read_text().splitlines()
    replies.write_text("\n".join([*lines[:-3], "0_0000000000000bad", *lines[-2:]]))
    failed = shell("obj_dir/Vbench", folder)
    assert failed.returncode != 0
    assert f"FAILED: line {len(lines) - 2} of replies.hex" in failed.stdout


@pytest.mark.slow
def test_an_exported_kem_passes_its_bench(tmp_path):
    lab("export mlkem --out", tmp_path)
    assert "`decaps ML-KEM-768`" in (tmp_path / "README.md").read_text()
    run_bench(tmp_path)


@pytest.mark.slow
def test_a_users_core_is_exported_with_the_wrapper_and_its_defines(tmp_path):
    manifest, multiplier = write_example(tmp_path / "core")
    edit(manifest, "[parameters]", "defines = { ZERO = 0 }\n[parameters]")
    edit(multiplier, "x_q         <= 0", "x_q <= `ZERO")
    lab("export", manifest, "--out", tmp_path / "out")
    shutil.rmtree(tmp_path / "core")
    run_bench(tmp_path / "out")
