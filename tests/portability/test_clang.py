"""The native code, built with Clang and libc++ as on a Mac, passes its self-tests."""

import os
import subprocess
import sys
import sysconfig

import pytest

from tests.support import ROOT

pytestmark = [pytest.mark.portability, pytest.mark.timeout(1200)]

COMPILER = "clang++-16 -stdlib=libc++"
PROGRAM = """
from pathlib import Path
from ringmill_accel import _native, open_engine
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.lab.new import write_example
from ringmill_accel.self_test import self_test

assert b"libc++.so" in Path(_native.__file__).read_bytes()
write_example(Path("driven"), "ntt-pins")
cores = map(open_engine, ["mont-compact", "driven/manifest.toml"])
for engine in [*map(SoftwareEngine, _native.instruction_sets()), *cores]:
    self_test(engine)
"""


def test_the_schemes_the_harness_and_a_model_of_each_kind_work(tmp_path):
    site = tmp_path / "site"
    settings = [f"build-dir={ROOT / 'build/clang'}", "cmake.define.RINGMILL_WERROR=1"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run(
        [*pip, *(f"--config-settings={each}" for each in settings), "--target", site, ROOT],
        env={**os.environ, "CXX": COMPILER, "RTL": "0"},
        check=True,
    )
    variables = {
        "CXX": COMPILER,
        # As Darwin's linker does, this refuses a library that leaves any symbol undefined.
        "RINGMILL_HARNESS_FLAGS": "-Wl,--no-undefined",
        "RINGMILL_CACHE_DIR": str(tmp_path / "cache"),
        "PYTHONPATH": f"{site}:{sysconfig.get_path('purelib')}",
    }
    # -S hides the ordinary installation.
    command = [sys.executable, "-S", "-c", PROGRAM]
    subprocess.run(command, env=os.environ | variables, cwd=tmp_path, check=True)
