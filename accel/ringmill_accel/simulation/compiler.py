"""Compiles a core and the harness's clock loop into one shared library."""

import os
import shlex
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path

from ringmill_accel.errors import EngineFaultError, UnsupportedError
from ringmill_accel.simulation import verilator
from ringmill_accel.simulation.manifest import Manifest

_MODEL_OBJECTS = ["Vcore__ALL.a", "verilated.o", "verilated_threads.o"]
# Hidden symbols let each model keep its own copy of Verilator's run-time.
# Without VL_TIME_CONTEXT, the run-time refers to `sc_time_stamp`, which nothing defines.
_COMMON_FLAGS = ["-fPIC", "-fvisibility=hidden", "-DVL_TIME_CONTEXT"]
# The clock loop has its own answer to $finish, $stop and the simulator's errors.
_OWN_HANDLERS = ["-DVL_USER_FINISH", "-DVL_USER_STOP", "-DVL_USER_FATAL", "-DVL_USER_WARN"]
_OWN_PRINTING = "model_print.hpp"
# Registers as wide as a modulus are traced, and memories are not.
_TRACING = ["--trace", "--no-trace-params", "--trace-max-width", "32768"]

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
    manifest: Manifest,
    native: Path,
    work: Path,
    library: Path,
    progress: Progress = silent,
    *,
    traced: bool = False,
) -> None:
    """Builds `library` in the folder `work`. `native` is the root of the C++ sources."""
    work.mkdir(parents=True, exist_ok=True)

    progress("verilating (1 of 3)")
    # The power-up state, and whether assertions are on, are chosen as each model is made.
    options = ["-O3", "--assert", "--x-assign", "fast", "--x-initial", "unique"]
    # The data-flow pass lifts logic out of its conditions, so that idle units are evaluated too.
    options += ["-fno-dfg"]
    options += _TRACING if traced else []
    # The compiler would be free to drop a user's endless loop, which must hang instead.
    flags = [*_COMMON_FLAGS, *_OWN_HANDLERS, *(["-fno-finite-loops"] if manifest.path else [])]
    options += ["-CFLAGS", " ".join(flags)]
    units = verilator.verilate(manifest, options, work).units

    progress("compiling (2 of 3)")
    # Verilator's run-time is entered at each edge. At -O1 it builds as fast as at the default, -Os.
    levels = [f"OPT_FAST={_optimisation(traced)}", f"OPT_GLOBAL=-O1 -include {_OWN_PRINTING}"]
    shutil.copy(native / "sim" / _OWN_PRINTING, work)
    make(work / "Vcore.mk", *levels, *_objects(traced))

    progress("linking (3 of 3)")
    macros = [f"-DRINGMILL_UNITS={units}", f"-DRINGMILL_TRACED={traced:d}"]
    loop = native / "sim" / ("model_with_pins.cpp" if manifest.wiring else "model.cpp")
    link_model(loop, native, work, library, *macros, traced=traced)


def link_model(
    loop: Path, native: Path, work: Path, library: Path, *macros: str, traced: bool = False
) -> None:
    """Compiles the clock loop `loop`, and links it with the model that was built in `work`."""
    runtime = Path(_run(["verilator", "--getenv", "VERILATOR_ROOT"], work).strip(), "include")
    link = [*_compiler(), "-std=c++20", _optimisation(traced), *_COMMON_FLAGS, "-shared"]
    link += shlex.split(os.environ.get("RINGMILL_HARNESS_FLAGS", ""))
    link += ["-pthread", "-Wall", "-Wextra", "-Werror", f"-I{native}", *macros]
    link += [f"-isystem{folder}" for folder in (work, runtime, runtime / "vltstd")]
    _run([*link, str(loop), *_objects(traced), "-o", str(library)], work)


def _optimisation(traced: bool) -> str:
    # A traced model runs once, and is far more code.
    return "-O1" if traced else "-O3"


def _objects(traced: bool) -> list[str]:
    return [*_MODEL_OBJECTS, "verilated_vcd_c.o"] if traced else _MODEL_OBJECTS


def make(makefile: Path, *arguments: str) -> None:
    """Runs a makefile that Verilator wrote."""
    tools = [f"CXX={shlex.join(_compiler())}", f"OBJCACHE={shutil.which('ccache') or ''}"]
    _run(["make", "-f", makefile.name, f"-j{os.cpu_count()}", *tools, *arguments], makefile.parent)


def _run(command: list[str], folder: Path) -> str:
    done = verilator.run_build_step(command, folder)
    if done.returncode != 0:
        raise EngineFaultError(f"{command[0]} failed:\n{done.stderr.strip()}")
    return done.stdout
