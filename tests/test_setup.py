"""The set-up refuses tools that are too old, before it installs anything."""

import os
import shutil
import subprocess

import pytest

from tests.support import ROOT

REAL_COMPILER = shutil.which(os.environ.get("CXX", "c++"))
OLD_APT = 'case $2 in verilator) echo "  Candidate: 4.038-1";; *) echo "  Candidate: 4:99.1";; esac'


def set_up(folder, programs, hidden=(), **variables):
    """On a path that has these scripts, and otherwise the system's programs but the hidden ones."""
    programs = {"apt-get": f"touch {folder}/installed", "sudo": '"$@"', **programs}
    for name, script in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    needed = ["as", "c++", "cut", "head", "id", "perl", "python3", "sed", "sort", "tail", "touch"]
    for name in {*needed, "verilator"} - {*programs, *hidden}:
        if found := shutil.which(name):
            (folder / name).symlink_to(found)
    env = {"PATH": str(folder), "CCACHE": "1", **variables}
    return subprocess.run(
        [ROOT / "tools/system-packages.sh"], env=env, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    ("programs", "hidden", "message"),
    [
        (
            {"c++": f'{REAL_COMPILER} -U__clang_major__ -U__GNUC__ -D__GNUC__=11 "$@"'},
            [],
            "GCC 12 or later, and this machine has 11. Install g++-12, and name it",
        ),
        ({"c++": f'{REAL_COMPILER} -D__clang_major__=14 "$@"'}, [], "Clang 16 or later"),
        ({"python3": "echo 3.9.2"}, [], "Python 3.11 or later, and this machine has 3.9.2"),
        ({"verilator": "echo Verilator 4.228 2022-10-01"}, [], "Verilator 5.006 or later"),
        ({"apt-cache": OLD_APT}, ["verilator"], "has 4.038. Get a newer one"),
    ],
)
def test_an_old_tool_is_named_with_its_cure(tmp_path, programs, hidden, message):
    done = set_up(tmp_path, programs, hidden)
    assert (done.returncode, message in done.stderr) == (1, True), done.stderr
    assert not (tmp_path / "installed").exists()


def test_an_old_verilator_does_not_matter_without_the_cores(tmp_path):
    programs = {"verilator": "echo Verilator 4.228", "env": 'shift; "$@"'}
    assert set_up(tmp_path, programs, RTL="0").returncode == 0
    assert (tmp_path / "installed").exists()
