"""Holds every core, and each of its named variants, to `verilator -Wall` and to slang."""

import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from pyslang.driver import Driver

from ringmill_accel.simulation.manifest import Manifest, read_manifests
from ringmill_accel.simulation.variants import choose_variant

RTL = Path(__file__).resolve().parents[1] / "rtl"


def designs() -> Iterator[Manifest]:
    for core in read_manifests(RTL):
        yield core
        yield from (choose_variant(core, variant.name) for variant in core.variants)


def verilator_accepts(design: Manifest) -> bool:
    lint = ["verilator", "--lint-only", "-Wall", *design.verilator_arguments]
    return subprocess.run(lint, check=False).returncode == 0


def slang_accepts(design: Manifest) -> bool:
    """slang keeps to the standard where Verilator is lenient, as other vendors' tools do."""
    overrides = [f"-G{name}={value}" for name, value in design.parameters.items()]
    command = ["slang", "--top", design.top, *overrides, *map(str, design.sources)]
    driver = Driver()
    driver.addStandardArgs()
    return bool(
        driver.parseCommandLine(shlex.join(command))
        and driver.processOptions()
        and driver.parseAllSources()
        and driver.runFullCompilation(quiet=True)
    )


def main() -> None:
    failures = [
        f"{tool} rejects {design.name}"
        for design in designs()
        for tool, accepts in (("Verilator", verilator_accepts), ("slang", slang_accepts))
        if not accepts(design)
    ]
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
