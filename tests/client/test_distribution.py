"""Quick checks that `ringmill-client` stays whole. tests/packaging/ installs it."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support import ROOT

LIST_IMPORTS = """
import json, sys
import grpc, google.protobuf
before = set(sys.modules)
import ringmill
loaded = set(sys.modules) - before
print(json.dumps({name: getattr(sys.modules[name], "__file__", "") for name in loaded}))
"""


@pytest.mark.builds
def test_the_client_imports_only_what_its_distribution_has():
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", LIST_IMPORTS]))
    packages = {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names
    assert packages - {"google"} == {"ringmill", "ringmill_common"}

    listed = (ROOT / "client" / "CMakeLists.txt").read_text().replace(")", " ").split()
    source = ROOT / "service" / "ringmill"
    files = [Path(file) for file in loaded.values() if file]
    modules = [str(file.relative_to(source)) for file in files if file.is_relative_to(source)]
    assert "channel.py" in modules
    assert [name for name in modules if name not in listed and not name.startswith("client/")] == []


def test_it_asks_for_the_versions_that_the_full_package_does():
    part, whole = (
        tomllib.loads((folder / "pyproject.toml").read_text()) for folder in (ROOT / "client", ROOT)
    )
    assert part["project"]["requires-python"] == whole["project"]["requires-python"]
    assert set(part["project"]["dependencies"]) <= set(whole["project"]["dependencies"])
    assert set(part["build-system"]["requires"]) <= set(whole["build-system"]["requires"])
