"""Static timing on a library of cells: Yosys maps the design, and OpenSTA times it."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from string import Template

from ringmill_accel.errors import EngineFaultError, UnsupportedError
from ringmill_accel.lab.synthesis import scripts, yosys
from ringmill_accel.lab.synthesis.tools import run_tool
from ringmill_accel.lab.timing.liberty import Library
from ringmill_accel.lab.timing.paths import TimedPath, Timing, slowest_by_end
from ringmill_accel.simulation.compiler import Progress, silent
from ringmill_accel.simulation.manifest import Manifest

_HERE = Path(__file__).parent
_STA = ["sta", "-no_init", "-no_splash"]
_LOAD_IN_BUFFERS = 4
_COMPLAINT = re.compile(r"^(?:Warning|Error)\b.*(?:\n .*){0,5}", re.MULTILINE)
_MOST_COMPLAINTS = 5
_LEAVES_OUT = (
    "wires, the clock tree and its skew, hold times, other corners than the library's, "
    "and the logic outside the port"
)


@dataclass(frozen=True)
class RamTimes:
    access_ns: float = 1.5
    """From the clock's edge to the data that was read."""
    setup_ns: float = 0.5
    """From an address, an enable or data to the clock's edge."""


def time_on_cells(
    design: Manifest,
    progress: Progress = silent,
    liberty: Path | None = None,
    ram: RamTimes | None = None,
) -> Timing:
    version, library, ram = _sta_version(), Library(liberty), ram or RamTimes()
    buffer = library.smallest_buffer()
    constraints = {
        "abc.constraints": (
            f"set_driving_cell {buffer.name}\nset_load {_LOAD_IN_BUFFERS * buffer.input_ff:g}\n"
        ),
        "ram_pins.v": (_HERE / "ram_pins.v").read_text(),
        "ram_pins.lib": Template((_HERE / "ram_pins.lib").read_text()).substitute(vars(ram)),
        "opensta.tcl": (
            f"set top {{{design.top}}}\nset buffer {{{buffer.name}}}\n"
            + f"set clocks {{{' '.join(design.clocks)}}}\n"
            + (_HERE / "opensta.tcl").read_text()
        ),
    }
    inputs = {name: text.encode() for name, text in constraints.items()}
    reports = yosys.synthesize(
        design,
        f"{library.path.name}, for timing",
        scripts.TIMED_CELLS,
        progress,
        {**inputs, "cells.lib": library.content},
        yosys.LaterStep(version, partial(_run_sta, design)),
    )
    return Timing(
        target="asic",
        paths=slowest_by_end(
            _read_path(line, design.clocks) for line in reports["paths"].splitlines()
        ),
        method={
            "liberty": library.path.name,
            "ram_access_ns": ram.access_ns,
            "ram_setup_ns": ram.setup_ns,
            "yosys": yosys.version(),
            "opensta": version,
        },
        leaves_out=_LEAVES_OUT,
    )


def _sta_version() -> str:
    if not shutil.which(_STA[0]):
        raise UnsupportedError(
            "timing needs OpenSTA's program `sta`: apt install opensta qflow-tech-osu018"
        )
    return run_tool("OpenSTA", [_STA[0], "-version"], _HERE).stdout.strip()


def _run_sta(design: Manifest, work: Path) -> None:
    """OpenSTA goes on after it has dropped a constraint, and exits with 0, so its words decide."""
    name = design.name
    if untimable := (work / "untimable.txt").read_text().split():
        raise UnsupportedError(
            f"only rising edges of the clock can be timed, and in {name} "
            f"{_rtl_name(untimable[0].rpartition('/')[2])} is held by a latch or a falling edge"
        )
    output = run_tool("OpenSTA", [*_STA, "-exit", "opensta.tcl"], work).stdout
    lines = output.splitlines()
    if complaints := _COMPLAINT.findall(output)[:_MOST_COMPLAINTS]:
        hint = "" if design.clocks else ", whose clock must be named"
        raise EngineFaultError(
            f"OpenSTA cannot time all of {name}{hint}:\n" + "\n".join(complaints)
        )
    paths = [line for line in lines if line.startswith("path\t")]
    if "finished" not in lines or not paths:
        raise EngineFaultError(f"OpenSTA timed no path of {name}:\n{output[-2000:].strip()}")
    (work / "paths.report").write_text("\n".join(paths))


def _read_path(line: str, clocks: Sequence[str]) -> TimedPath:
    """Its pins run backwards: the end, two for each cell, and the start with what clocks it."""
    _, ns, end, *pins = line.split("\t")
    cells = list(dict.fromkeys(pin.rpartition("/")[0] or pin for pin in pins if pin not in clocks))
    *logic, start = cells
    end = end.rpartition("/")[0] or end
    return TimedPath(_rtl_name(start), _rtl_name(end), round(float(ns), 3), len(logic))


def _rtl_name(cell: str) -> str:
    """A flip-flop is named after the signal that it drives, and a RAM's pin after its array."""
    return re.sub(r"\\|\$_D(?:FF|LATCH)\w+$|\.ram_pin$", "", cell).replace("/", ".")
