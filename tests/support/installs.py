"""Installs a distribution into a fresh virtual environment."""

import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.support import ROOT
from tests.support.servers import environment

needs_clone = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a clone")


def built_wheel(name):
    wheels = list((ROOT / "dist").glob(f"{name}-*.whl"))
    assert len(wheels) == 1, "`make test-packaging` builds the wheels first"
    return wheels[0]


def install(folder, *arguments, **variables):
    """Returns the environment's `bin`."""
    venv.create(folder, with_pip=True, symlinks=True)
    pip_install(folder / "bin", *arguments, **variables)
    return folder / "bin"


def pip_install(programs, *arguments, **variables):
    # Otherwise the build could lean on this checkout's CMake and Ninja.
    own = Path(sys.executable).parent
    path = os.pathsep.join(entry for entry in os.get_exec_path() if Path(entry) != own)
    options = ["--quiet", "--no-compile", "--constraint", ROOT / "requirements.lock"]
    subprocess.run(
        [programs / "pip", "install", *options, *arguments],
        env=environment({"PATH": path, "PYTHONPATH": None, **variables}),
        cwd=programs.parent,
        check=True,
    )
