"""The outside programs that the lab runs: whether they are there, and a deadline for each run."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from ringmill_accel.errors import EngineFaultError, UnsupportedError

LONGEST_SECONDS = 3600


class ToolTimeoutError(EngineFaultError):
    """The program was stopped at its deadline."""


def package_version(package: str) -> str:
    """Raises, with what to install, if the package is missing."""
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        raise UnsupportedError(f"this needs {package}: pip install 'ringmill[lab]'") from None


def python_command(code: str) -> list[str]:
    """For a tool that comes as a library, and may end its process or take hours."""
    return [sys.executable, "-P", "-c", code]


def run_tool(
    name: str, command: Sequence[str], work: Path, seconds: float = LONGEST_SECONDS
) -> subprocess.CompletedProcess[str]:
    """Both of its streams are in `stdout`. Whatever it starts is stopped with it."""
    with subprocess.Popen(
        command,
        cwd=work,
        env={**os.environ, "TMPDIR": str(work)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        process_group=0,
    ) as process:
        try:
            output, _ = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            raise ToolTimeoutError(f"{name} did not finish in {seconds:,g} s") from None
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    return subprocess.CompletedProcess(command, process.returncode, output)
