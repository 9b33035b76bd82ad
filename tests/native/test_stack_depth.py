"""The wipe of the stack reaches all that a scheme leaves there."""

import subprocess
from pathlib import Path

import pytest

from ringmill_accel import ALGORITHMS, _native, installed
from tests.support.cpp_programs import NATIVE, compile_program

BINDINGS_FRAMES = 4096


@pytest.mark.builds
def test_no_scheme_goes_deeper_than_the_wipe(tmp_path):
    program = tmp_path / "stack_depth"
    sources = [Path(__file__).with_name("stack_depth.cpp"), NATIVE / "support" / "random.cpp"]
    compile_program(program, *sources, "-lcrypto", "-ldl")

    names = [kem.name for kem in ALGORITHMS]
    for isa in _native.instruction_sets():
        printed = subprocess.check_output([program, installed.SCHEMES / f"{isa}.so", *names])
        wiped, *depths = map(int, printed.split())
        for name, depth in zip(names, depths, strict=True):
            assert 0 < depth < wiped - BINDINGS_FRAMES, (isa, name)
