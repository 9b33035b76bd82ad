"""Installs a distribution into a fresh virtual environment."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support import ROOT
from tests.support.servers import environment

needs_clone = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a clone")


def built_wheel(name):
    wheels = list((ROOT / "dist").glob(f"{name}-*.whl"))
    assert len(wheels) == 1, "`make test-packaging` builds the wheels first"
    return wheels[0]


def install(folder, *arguments, python=sys.executable, **options):
    """Returns the environment's `bin`."""
    subprocess.run([python, "-m", "venv", folder], check=True)
    pip_install(folder / "bin", *arguments, **options)
    return folder / "bin"


def floors(project, extras=()):
    """Pins each dependency in a pyproject.toml to the least version that it declares."""
    declared = tomllib.loads(project.read_text())["project"]
    lists = [
        declared["dependencies"],
        *(declared["optional-dependencies"][name] for name in extras),
    ]
    pins = []
    for needed in (Requirement(text) for each in lists for text in each):
        (floor,) = (bound.version for bound in needed.specifier if bound.operator in (">=", "=="))
        pins.append(f"{needed.name}=={floor}")
    return pins


def pip_install(programs, *arguments, locked=True, **variables):
    # Otherwise the build could lean on this checkout's CMake and Ninja.
    own = Path(sys.executable).parent
    path = os.pathsep.join(entry for entry in os.get_exec_path() if Path(entry) != own)
    options = ["--quiet", "--no-compile", *["--constraint", ROOT / "requirements.lock"] * locked]
    subprocess.run(
        [programs / "pip", "install", *options, *arguments],
        env=environment({"PATH": path, "PYTHONPATH": None, **variables}),
        cwd=programs.parent,
        check=True,
    )
