import os
import subprocess
from pathlib import Path

import pytest

from ringmill_accel import _native

SOURCE = Path(__file__).with_name("exhaustive.cpp")
NATIVE = Path(__file__).resolve().parents[2] / "accel" / "native"
FLAGS_AND_LANES = {"portable": ([], 8), "avx2": (["-mavx2"], 16), "avx512": (["-mavx512bw"], 32)}


@pytest.mark.parametrize("isa", _native.instruction_sets())
def test_small_functions_on_every_input(isa, tmp_path):
    flags, lanes = FLAGS_AND_LANES[isa]
    program = tmp_path / "exhaustive"
    compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-O1", "-Wall", "-Wextra", *flags]
    sources = [SOURCE, NATIVE / "kernels" / "sorting.cpp"]
    subprocess.run([*compiler, f"-I{NATIVE}", *sources, "-o", program], check=True)
    assert subprocess.run([program], capture_output=True, text=True).stdout == f"{lanes} lanes\n"
