import subprocess
from pathlib import Path

import pytest

from ringmill_accel import _native
from tests.support.cpp_programs import NATIVE, compile_program

SOURCE = Path(__file__).with_name("exhaustive.cpp")
FLAGS_AND_LANES = {"portable": ([], 8), "avx2": (["-mavx2"], 16), "avx512": (["-mavx512bw"], 32)}


@pytest.mark.parametrize("isa", _native.instruction_sets())
def test_small_functions_on_every_input(isa, tmp_path):
    flags, lanes = FLAGS_AND_LANES[isa]
    program = tmp_path / "exhaustive"
    sources = [SOURCE, NATIVE / "kernels" / "sorting.cpp"]
    compile_program(program, *flags, *sources)
    assert subprocess.run([program], capture_output=True, text=True).stdout == f"{lanes} lanes\n"
