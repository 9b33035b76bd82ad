"""The child process in which a design is simulated, apart from the program that asked for it."""

import dataclasses
import json
import sys

from ringmill_accel import _native, installed
from ringmill_accel.simulation.data_files import working_folder
from ringmill_accel.simulation.manifest import Manifest

# The child has no environment, so it is told where this process finds its packages.
_START_DRIVER = (
    "import sys; sys.path += sys.argv.pop(1).splitlines(); "
    "from ringmill_driver.process import main; main(*sys.argv[1:])"
)


def isolate(design: Manifest, shows_output: bool) -> _native.Isolation:
    folder = working_folder(design) if design.path else installed.RTL
    return _native.Isolation(_command(design), str(folder), design.watchdog_seconds, shows_output)


def _command(design: Manifest) -> list[str]:
    if not design.wiring:
        return [str(installed.MODEL_HOST)]
    description = {
        **dataclasses.asdict(design.wiring),
        "clocks": design.clocks,
        "parameters": design.parameters,
        "watchdog_cycles": design.watchdog_cycles,
    }
    python = [sys.executable, "-I", "-B", "-u", "-c", _START_DRIVER]
    return [*python, "\n".join(filter(None, sys.path)), json.dumps(description, default=str)]
