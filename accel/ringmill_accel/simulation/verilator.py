"""Runs Verilator on a design, and tells its author what is wrong with it."""

import dataclasses
import itertools
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from ringmill_accel.errors import EngineFaultError, InvalidArgumentError
from ringmill_accel.simulation.manifest import MAX_UNITS, Manifest

_TO_CPP = ["--cc", "--prefix", "Vcore", "--Mdir", ".", "--no-MMD"]
# What to try again with after each kind of error, in a user's design.
_REMEDIES = {
    # Plain Verilog may have a signal named `bit` or `final`, which SystemVerilog reserves.
    "syntax error": ["+1364-2005ext+v"],
    # Verilator 5.006 takes `<=` to an array only in a loop that it unrolls.
    "BLKLOOPINIT": ["--unroll-count", "16384", "--unroll-stmts", "1000000"],
}
_LINES_OF_ERRORS = 24
_PLAIN_PATH = re.compile(r"[A-Za-z0-9_./-]+")

# What Verilator makes of `$error` at elaboration, with which a core refuses its parameters.
_REFUSAL = re.compile(r"-USER(?:ERROR|FATAL): .*?:\d+:\d+: (.*)")
_STEP_SECONDS = 3600
_ENTERED_FILE = re.compile(r'^`line \d+ "(.*)" 1$', re.MULTILINE)
_FILE_READ = re.compile(r'^S .*?"(.*)"$', re.MULTILINE)
_SIGNAL = re.compile(r"VL_(INOUT|IN|OUT)(?:8|16|64|W)?\(\(?&(\w+)\)?([^,]*),(-?\d+),(-?\d+)")
# How Verilator spells a name that C++ reserves, and a character that it would not take.
_ESCAPE = re.compile(r"__SYM__|__0([0-9A-Fa-f]{2})")


class _Signal(NamedTuple):
    direction: str
    bits: int

    def __str__(self) -> str:
        return f"an {self.direction} of {self.bits} bit{'s' if self.bits > 1 else ''}"


PORT = {
    "clk_i": _Signal("input", 1),
    "rst_ni": _Signal("input", 1),
    "in_tdata_i": _Signal("input", 64),
    "in_tlast_i": _Signal("input", 1),
    "in_tvalid_i": _Signal("input", 1),
    "in_tready_o": _Signal("output", 1),
    "out_tdata_o": _Signal("output", 64),
    "out_tlast_o": _Signal("output", 1),
    "out_tvalid_o": _Signal("output", 1),
    "out_tready_i": _Signal("input", 1),
}


class Verilated(NamedTuple):
    units: int
    """The width of `activity_o`. It is 0 for a design with a Python driver."""
    arguments: list[str]
    """What selects the design for another run, remedies included, while the work folder lasts."""


def run_build_step(
    command: list[str], folder: Path, errors: str = "replace"
) -> subprocess.CompletedProcess[str]:
    """Its deadline also bounds the wait of other processes that want the same model."""
    try:
        return subprocess.run(
            command,
            cwd=folder,
            capture_output=True,
            errors=errors,
            timeout=_STEP_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise EngineFaultError(f"{command[0]} did not finish in {_STEP_SECONDS:,} s") from None


def included_files(manifest: Manifest) -> list[Path]:
    """What a user's sources bring in with `include. Their errors are left for the build."""
    if not manifest.path:
        return []
    with tempfile.TemporaryDirectory(prefix="ringmill-") as work:
        command = ["verilator", "-E", *_Aliases(Path(work)).of_design(manifest).verilator_arguments]
        text = run_build_step(command, Path(work), "surrogateescape").stdout
        files = [Path(work, name).resolve() for name in _ENTERED_FILE.findall(text)]
    return [
        file for file in dict.fromkeys(files) if file.is_file() and file not in manifest.sources
    ]


def verilate(manifest: Manifest, options: list[str], work: Path) -> Verilated:
    """Writes the C++ of the class `Vcore` into `work`, and checks that it has the port.

    For a design with a Python driver it lists the pins in pins.inc instead.
    """
    aliases = _Aliases(work)
    arguments = aliases.of_design(manifest).verilator_arguments
    untried = dict(_REMEDIES) if manifest.path else {}
    applied: list[str] = []
    failures = []
    while errors := _errors(["verilator", *_TO_CPP, *options, *applied, *arguments], work):
        failures.append(errors)
        symptom = next((symptom for symptom in untried if symptom in errors), None)
        if symptom is None:
            # The attempt that got furthest has the errors that are the author's.
            lines = aliases.undo(max(reversed(failures), key=_headway)).splitlines()
            report = "\n".join(lines[:_LINES_OF_ERRORS])
            raise EngineFaultError(f"{manifest.name} does not compile:\n{report}")
        applied += untried.pop(symptom)
    if manifest.path:
        _require_listed(manifest, work, aliases)
    signals = _read_signals((work / "Vcore.h").read_text())
    if manifest.wiring:
        (work / "pins.inc").write_text("".join(itertools.starmap(_list_pin, signals.items())))
    units = 0 if manifest.wiring else _check_port(manifest, signals)
    return Verilated(units, [*applied, *aliases.anchored(arguments)])


def _errors(command: list[str], work: Path) -> str:
    done = run_build_step(command, work)
    if refusal := _REFUSAL.search(done.stderr):
        raise InvalidArgumentError(refusal[1], "engine")
    if done.returncode == 0:
        return ""
    warnings_fail = "-Wno-fatal" not in command
    start = 0 if warnings_fail else max(0, done.stderr.find("%Error"))
    return done.stderr[start:].strip() or f"Verilator ended with status {done.returncode}"


def _headway(errors: str) -> tuple[bool, int, int]:
    """Whether it parsed; or else the first error's file and line."""
    place = re.search(r"%Error.*?source(\d+)/.*?:(\d+):", errors)
    source, line = map(int, place.groups()) if place else (0, 0)
    parsed = "syntax error" not in errors and "unknown PLI call" not in errors
    return (True, 0, 0) if parsed else (False, source, line)


class _Aliases:
    """Plain names for a design's paths. Verilator cuts one short at a space, and expands a `$`."""

    def __init__(self, work: Path) -> None:
        self._work = work
        self._targets: dict[str, Path] = {}

    def of_design(self, design: Manifest) -> Manifest:
        if not design.path and all(_PLAIN_PATH.fullmatch(str(file)) for file in design.sources):
            return design
        sources = [
            self._link(f"source{n}/{re.sub(r'[^A-Za-z0-9.-]', '_', source.name)}", source)
            for n, source in enumerate(design.sources)
        ]
        folders = [
            self._link(f"include{n}/here", folder)
            for n, folder in enumerate(design.include_folders)
        ]
        return dataclasses.replace(design, sources=tuple(sources), include_folders=tuple(folders))

    def anchored(self, arguments: list[str]) -> list[str]:
        """For a Verilator that runs in another folder."""
        absolute = {
            f"{flag}{alias}": f"{flag}{self._work / alias}"
            for alias in self._targets
            for flag in ("", "-I")
        }
        return [absolute.get(argument, argument) for argument in arguments]

    def undo(self, text: str) -> str:
        for alias, target in self._targets.items():
            text = text.replace(alias, str(target))
        return text

    def _link(self, alias: str, target: Path) -> Path:
        (self._work / alias).parent.mkdir(exist_ok=True)
        (self._work / alias).unlink(missing_ok=True)
        (self._work / alias).symlink_to(target)
        self._targets[alias] = target
        return Path(alias)


def _require_listed(manifest: Manifest, work: Path, aliases: _Aliases) -> None:
    """Verilator seeks a missing module in the include folders, where the cache sees no edits."""
    listing = os.fsdecode((work / "Vcore__verFiles.dat").read_bytes())
    found = (name for name in _FILE_READ.findall(listing) if name.startswith("include"))
    known = {*manifest.sources, *included_files(manifest)}
    for file in (Path(aliases.undo(name)).resolve() for name in found):
        if file.is_file() and file not in known:
            raise EngineFaultError(
                f"{manifest.name} does not compile: it uses a module of {file}; "
                "add that file to the manifest's sources"
            )


def _read_signals(header: str) -> dict[str, _Signal]:
    """The top module's, by their names in C++. Each element of an array is one."""
    directions = {"IN": "input", "OUT": "output", "INOUT": "inout"}
    signals = {}
    for direction, name, lengths, left, right in _SIGNAL.findall(header):
        for indices in itertools.product(*(range(int(n)) for n in re.findall(r"\d+", lengths))):
            element = name + "".join(f"[{index}]" for index in indices)
            signals[element] = _Signal(directions[direction], abs(int(left) - int(right)) + 1)
    return signals


def _list_pin(member: str, signal: _Signal) -> str:
    name = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else "", member)
    is_input = json.dumps(signal.direction != "output")
    return f"pin({json.dumps(name)}, core_.{member}, {signal.bits}, {is_input}),\n"


def _check_port(manifest: Manifest, signals: dict[str, _Signal]) -> int:
    """Returns the width of `activity_o`. Other outputs are let be."""
    problems = []
    for name, wanted in PORT.items():
        if name not in signals:
            problems.append(f"it lacks {name}, {wanted}")
        elif signals[name] != wanted:
            problems.append(f"{name} must be {wanted}, and is {signals[name]}")
    activity = signals.get("activity_o")
    if not activity or activity.direction != "output" or activity.bits > MAX_UNITS:
        problems.append(f"it lacks activity_o, an output of 1 to {MAX_UNITS} bits")
    inputs = (name for name, signal in signals.items() if signal.direction != "output")
    if undriven := [name for name in inputs if name not in PORT]:
        problems.append(f"nothing would drive {', '.join(undriven)}")
    if problems:
        raise EngineFaultError(
            f"the top module {manifest.top} does not have Ringmill's port: {'; '.join(problems)}. "
            "A module with ports of its own needs a driver, as in `ringmill lab new --help`"
        )
    return signals["activity_o"].bits
