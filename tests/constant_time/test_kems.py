"""Valgrind finds no branch or address that depends on a secret, in the libraries that ship."""

import shutil
import subprocess
from pathlib import Path

import pytest

from ringmill_accel import _native, installed
from ringmill_accel.algorithms import ALGORITHMS
from tests.support.cpp_programs import compile_program

HERE = Path(__file__).resolve().parent
LEAK_FOUND = 99
REPORTS = {"branch": "Conditional jump or move depends", "address": "Use of uninitialised value"}

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("constant_time"),
    pytest.mark.skipif(not shutil.which("valgrind"), reason="needs Valgrind"),
    # Valgrind cannot run AVX-512.
    pytest.mark.parametrize("isa", [isa for isa in _native.instruction_sets() if isa != "avx512"]),
]


@pytest.fixture(scope="module")
def memcheck(tmp_path_factory):
    program = tmp_path_factory.mktemp("constant_time") / "kems"
    compile_program(program, HERE / "kems.cpp")

    def run(isa, names, *flags, leak="none"):
        library = installed.SCHEMES / f"{isa}.so"
        command = ["valgrind", f"--error-exitcode={LEAK_FOUND}", *flags, program, library, leak]
        return subprocess.run([*command, *names], capture_output=True, text=True)

    return run


def assert_clean(result, names, suppressed=0):
    assert result.returncode == 0, (
        f"{result.stderr}If Valgrind was installed after the build, run `make clean` first."
    )
    assert result.stdout.splitlines() == names
    assert f"0 errors from 0 contexts (suppressed: {suppressed} from" in result.stderr


def test_nothing_leaks_from_our_own_code(memcheck, isa):
    names = [kem.name for kem in ALGORITHMS if kem.name != "X-Wing"]
    assert_clean(memcheck(isa, names), names)


def test_xwing_branches_only_on_whether_an_exchange_gave_zero(memcheck, isa):
    result = memcheck(isa, ["X-Wing"], f"--suppressions={HERE / 'libcrypto.supp'}")
    # Two encapsulations, and six decapsulations unless they ran in lanes, with no branch at all.
    assert_clean(result, ["X-Wing"], suppressed=2 if isa == "avx2" else 8)


@pytest.mark.parametrize("leak", REPORTS)
def test_a_planted_leak_is_found(memcheck, isa, leak):
    result = memcheck(isa, ["ML-KEM-512"], leak=leak)
    assert result.returncode == LEAK_FOUND
    assert REPORTS[leak] in result.stderr
    assert "planted_leak" in result.stderr
