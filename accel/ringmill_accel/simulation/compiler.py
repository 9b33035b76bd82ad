"""Compiles a core and the harness's clock loop into one shared library."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path

from ringmill_accel.errors import EngineFaultError, InvalidArgumentError, UnsupportedError
from ringmill_accel.simulation.manifest import Manifest

_MODEL_OBJECTS = ["Vcore__ALL.a", "verilated.o", "verilated_threads.o"]
# Hidden symbols let each model keep its own copy of Verilator's run-time.
_COMMON_FLAGS = ["-fPIC", "-fvisibility=hidden"]
_OPTIMISATION = "-O2"
# What Verilator makes of `$error` at elaboration, with which a core refuses its parameters.
_REFUSAL = re.compile(r"-USERERROR: .*?:\d+:\d+: (.*)")

Progress = Callable[[str], object]
"""Takes a line for each stage of a build."""


def silent(stage: str) -> None:
    """The `Progress` that shows nothing."""


def _compiler() -> list[str]:
    return shlex.split(os.environ.get("CXX") or "c++")


@cache
def tool_versions() -> tuple[str, ...]:
    """Raises, with what to install, if a tool is missing."""
    tools = {"verilator": ["verilator"], "g++": _compiler(), "make": ["make"]}
    if missing := [package for package, command in tools.items() if not shutil.which(command[0])]:
        raise UnsupportedError(
            "building a design takes Verilator 5.006 or later, a C++20 compiler and make, and this "
            f"machine lacks {' and '.join(missing)}; with apt: apt install {' '.join(missing)}",
            "engine",
        )
    return tuple(_run([*command, "--version"], Path("/")) for command in tools.values())


def compile_model(
    manifest: Manifest, native: Path, work: Path, library: Path, progress: Progress = silent
) -> None:
    """Builds `library` in the folder `work`. `native` is the root of the C++ sources."""
    compiler = _compiler()
    work.mkdir(parents=True, exist_ok=True)

    progress("verilating (1 of 3)")
    verilate = ["verilator", "--cc", "--prefix", "Vcore", "--Mdir", ".", "-O3", "--noassert"]
    verilate += ["--x-assign", "fast", "--x-initial", "fast", "-CFLAGS", " ".join(_COMMON_FLAGS)]
    _run([*verilate, *manifest.verilator_arguments], work)

    progress("compiling (2 of 3)")
    make = ["make", "-f", "Vcore.mk", f"-j{os.cpu_count()}", f"CXX={shlex.join(compiler)}"]
    make += [f"OPT_FAST={_OPTIMISATION}", f"OBJCACHE={shutil.which('ccache') or ''}"]
    _run([*make, *_MODEL_OBJECTS], work)

    progress("linking (3 of 3)")
    runtime = Path(_run(["verilator", "--getenv", "VERILATOR_ROOT"], work).strip(), "include")
    link = [*compiler, "-std=c++20", _OPTIMISATION, *_COMMON_FLAGS, "-shared", "-pthread"]
    link += shlex.split(os.environ.get("RINGMILL_HARNESS_FLAGS", ""))
    link += ["-Wall", "-Wextra", "-Werror", f"-I{native}"]
    link += [f"-isystem{folder}" for folder in (work, runtime, runtime / "vltstd")]
    _run([*link, str(native / "sim" / "model.cpp"), *_MODEL_OBJECTS, "-o", str(library)], work)


def _run(command: list[str], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if refusal := _REFUSAL.search(done.stderr):
        raise InvalidArgumentError(refusal[1], "engine")
    if done.returncode != 0:
        raise EngineFaultError(f"{command[0]} failed:\n{done.stderr.strip()}")
    return done.stdout
