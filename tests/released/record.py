"""Pins a release: `.venv/bin/python -m tests.released.record`. It needs PostgreSQL's programs.

It records the Ringmill that this Python has installed, which must be a clean, built clone.
"""

import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import yaml

from ringmill.cli import main
from tests.released.command_line import describe_commands
from tests.released.key_store import record_key_store
from tests.released.python_names import describe_python
from tests.released.service import (
    SETTINGS,
    describe_service,
    server_with_every_metric,
    server_with_settings,
)

RECORDS = Path(__file__).with_name("records")


class _Dumper(yaml.SafeDumper):
    """Puts a short table on one line, and gives each entry of a longer one a line of its own."""

    def represent_mapping(self, tag, mapping, flow_style=None):
        return super().represent_mapping(tag, mapping, flow_style=len(str(mapping)) < 80)


def releases():
    return sorted(RECORDS.iterdir())


def describe_interfaces():
    with server_with_every_metric() as server:
        service = describe_service(server)
    return {"python": describe_python(), "commands": describe_commands(main), **service}


def _git(clone, *arguments):
    return subprocess.check_output(["git", "-C", clone, *arguments], text=True).strip()


def _copy_protos(source, target):
    """Without their comments, which promise nothing."""
    for file in source.rglob("*.proto"):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(re.sub(r"^ *//.*\n", "", file.read_text(), flags=re.MULTILINE))


def record(clone):
    folder = RECORDS / version("ringmill")
    if folder.exists():
        sys.exit(f"{folder} exists. A record never changes, so give this release a new version.")
    if _git(clone, "status", "--porcelain"):
        sys.exit(f"{clone} has changes that are not committed.")
    with server_with_settings(SETTINGS.read_text()):
        interfaces = describe_interfaces()

    folder.mkdir(parents=True)
    heading = (
        f"# Recorded from commit {_git(clone, 'rev-parse', '--short', 'HEAD')}. Never edit it.\n"
    )
    for name, description in interfaces.items():
        text = yaml.dump(
            description, Dumper=_Dumper, default_flow_style=None, sort_keys=False, width=200
        )
        (folder / f"{name}.yaml").write_text(heading + text)
    _copy_protos(clone / "proto", folder / "proto")
    record_key_store(folder / "key-store")


if __name__ == "__main__":
    record(Path(sys.prefix).parent)
