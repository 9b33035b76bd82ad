"""The Compose files as Compose reads them, and their services as processes of this machine."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path

from tests.support import ROOT

SINGLE = "docker-compose.yml"
CLUSTER = "docker-compose.cluster.yml"
REPLICAS = ["replica-1", "replica-2", "replica-3"]


@cache
def services(file, profile="demo"):
    command = ["docker-compose", "--file", file, "--profile", profile, "config", "--format=json"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)["services"]


def mounts(service):
    return {volume["target"]: volume for volume in service["volumes"]}


def make_secrets(folder):
    """Does what the `init` service does, and returns what it printed."""
    script = ROOT / "deploy/image/make_secrets.py"
    return subprocess.check_output([sys.executable, script, folder], text=True)


def local_variables(service, volumes):
    """A service's variables, with its paths as this machine has them.

    `volumes` is a folder that has a folder for each named volume.
    """

    def outside(value):
        for target, volume in mounts(service).items():
            if value.startswith(f"{target}/"):
                return str(volumes / volume["source"] / Path(value).relative_to(target))
        return value

    return {name: outside(value) for name, value in service["environment"].items()}
