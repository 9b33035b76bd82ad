"""Compiles a core and the harness's clock loop into one shared library."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from ringmill_accel.errors import EngineFaultError
from ringmill_accel.simulation.manifest import Manifest

_MODEL_OBJECTS = ["Vcore__ALL.a", "verilated.o", "verilated_threads.o"]
# Hidden symbols let each model keep its own copy of Verilator's run-time.
_COMMON_FLAGS = ["-fPIC", "-fvisibility=hidden"]
_OPTIMISATION = "-O2"


def compile_model(manifest: Manifest, native: Path, work: Path, library: Path) -> None:
    """Builds `library` in the folder `work`. `native` is the root of the C++ sources."""
    compiler = shlex.split(os.environ.get("CXX", "c++"))
    work.mkdir(parents=True, exist_ok=True)

    verilate = ["verilator", "--cc", "--prefix", "Vcore", "--Mdir", ".", "-O3", "--noassert"]
    verilate += ["--x-assign", "fast", "--x-initial", "fast", "-CFLAGS", " ".join(_COMMON_FLAGS)]
    _run([*verilate, *manifest.verilator_arguments], work)

    make = ["make", "-f", "Vcore.mk", f"-j{os.cpu_count()}", f"CXX={shlex.join(compiler)}"]
    make += [f"OPT_FAST={_OPTIMISATION}", f"OBJCACHE={shutil.which('ccache') or ''}"]
    _run([*make, *_MODEL_OBJECTS], work)

    runtime = Path(_run(["verilator", "--getenv", "VERILATOR_ROOT"], work).strip(), "include")
    link = [*compiler, "-std=c++20", _OPTIMISATION, *_COMMON_FLAGS, "-shared", "-pthread"]
    link += shlex.split(os.environ.get("RINGMILL_HARNESS_FLAGS", ""))
    link += ["-Wall", "-Wextra", "-Werror", f"-I{native}"]
    link += [f"-isystem{folder}" for folder in (work, runtime, runtime / "vltstd")]
    _run([*link, str(native / "sim" / "model.cpp"), *_MODEL_OBJECTS, "-o", str(library)], work)


def _run(command: list[str], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise EngineFaultError(f"{command[0]} failed:\n{done.stderr.strip()}")
    return done.stdout
