"""Runs `verilator --lint-only -Wall` on every core."""

import subprocess
import sys
from pathlib import Path

from ringmill_accel.simulation.manifest import read_manifests

RTL = Path(__file__).resolve().parents[1] / "rtl"


def main() -> None:
    for manifest in read_manifests(RTL):
        lint = ["verilator", "--lint-only", "-Wall", *manifest.verilator_arguments]
        if subprocess.run(lint, check=False).returncode != 0:
            sys.exit(f"{manifest.name} is not lint-clean")


if __name__ == "__main__":
    main()
