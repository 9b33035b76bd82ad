"""Builds the C++ programs that test the native code from outside."""

import os
import shlex
import subprocess
from pathlib import Path

NATIVE = Path(__file__).resolve().parents[2] / "accel" / "native"


def compile_program(program, *arguments):
    """`arguments` are its sources, and any more flags."""
    compiler = shlex.split(os.environ.get("CXX", "c++"))
    flags = ["-std=c++20", "-O1", "-Wall", "-Wextra", "-Werror", f"-I{NATIVE}"]
    subprocess.run([*compiler, *flags, *arguments, "-o", program], check=True)
