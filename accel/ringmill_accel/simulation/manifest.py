"""A core's manifest: its sources, parameters, command set and clock.

The build reads manifests before anything is installed, so this needs only the standard library.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.names import Names, fold
from ringmill_accel.simulation.manifest_table import Table
from ringmill_accel.simulation.verilog import declared_modules
from ringmill_accel.toml import read_toml

# Importing the command sets would take the native module, so their folders are listed.
_COMMAND_SETS = Path(__file__).parents[1] / "command_sets"
COMMAND_SET_NAMES = sorted(file.parent.name for file in _COMMAND_SETS.glob("*/__init__.py"))
MAX_UNITS = 32

_WATCHDOG_CYCLES = 10_000_000
_WATCHDOG_SECONDS = 10
_SHIPPED_PREFIX = "ringmill:"
# Names become metrics' labels, and parts of other names.
_NAME = re.compile(r"(?!.*\.toml$)[a-z0-9][a-z0-9._-]{0,39}", re.IGNORECASE | re.ASCII)
_NAME_RULE = "up to 40 letters, digits, `.`, `-` and `_` (not ending in .toml)"
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")

_WRAPPERS: dict[str, dict[str, Any]] = {
    "start-done": {
        "top": "montgomery_wrapper",
        "command_set": "montgomery",
        "units": ["multiplier", "adder", "memory"],
        "sources": [
            *("port_pkg", "montgomery_pkg", "command_port", "ram", "montgomery_decoder"),
            *("montgomery_sweep", "montgomery_reducer", "montgomery_shell"),
            *("montgomery_inverter", "montgomery_wrapper"),
        ],
    }
}


@dataclass(frozen=True)
class Variant:
    """A named choice of parameters."""

    name: str
    description: str
    parameters: Mapping[str, int]
    clock_mhz: float


@dataclass(frozen=True)
class Manifest:
    name: str
    description: str
    command_set: str
    top: str
    sources: tuple[Path, ...]
    """In compilation order: packages first."""
    parameters: Mapping[str, int]
    """Overrides of the top module's parameters."""
    clock_mhz: float
    watchdog_cycles: int
    """A single command that takes longer has hung."""
    units: tuple[str, ...]
    """The names of the activity bits, lowest first. If there are none, the engine numbers them."""
    tunable: tuple[str, ...] = ()
    """The parameters that a variant's name may set."""
    variants: tuple[Variant, ...] = ()
    path: Path | None = None
    """The file of a user's manifest. None for a core that ships with Ringmill."""
    include_folders: tuple[Path, ...] = ()
    """Where `include looks, in order."""
    watchdog_seconds: float = _WATCHDOG_SECONDS
    """A user's simulation whose clock stands still for longer has hung."""
    clock_timed: bool = False
    """Whether `clock_mhz` was timed for these very parameters. Otherwise it is assumed."""

    @property
    def library_name(self) -> str:
        return f"{self.top}.so"

    @property
    def verilator_arguments(self) -> list[str]:
        """What selects this design, whatever Verilator is then to do with it."""
        # A user's RTL need not be free of lint, and its delays mean nothing to a cycle count.
        lenience = ["-Wno-fatal", "-Wno-lint", "-Wno-style", "--no-timing"] if self.path else []
        folders = [f"-I{folder}" for folder in self.include_folders]
        overrides = [f"-G{name}={value}" for name, value in self.parameters.items()]
        return [*lenience, *folders, "--top-module", self.top, *overrides, *map(str, self.sources)]


def read_manifest(path: Path, *, ships: bool = False) -> Manifest:
    """Reads a user's manifest or, with `ships`, one of Ringmill's own."""
    entries = read_toml(path, "the manifest")
    try:
        return _interpret(Table(entries), path.resolve(), ships)
    except OSError as error:
        problem = f"{error.strerror}: {error.filename}"
    except InvalidArgumentError as error:
        problem = error.message
    raise InvalidArgumentError(f"cannot use the manifest {path}: {problem}", "engine")


def read_manifests(rtl: Path) -> list[Manifest]:
    """Those of the cores that ship with Ringmill."""
    return [read_manifest(path, ships=True) for path in sorted(rtl.glob("*/core.toml"))]


def _interpret(table: Table, path: Path, ships: bool) -> Manifest:
    written = [*_apply_wrapper(table), *table.texts("sources")]
    sources = tuple(dict.fromkeys(_find_source(source, path.parent) for source in written))
    if not sources:
        raise table.wrong("sources", "is empty")
    modules = {} if ships else declared_modules(sources)
    top = _as_declared(table.text("top"), modules)
    if not _IDENTIFIER.fullmatch(top):
        raise table.wrong("top", "must be the name of a module")
    name = table.text("name", top)
    if not _NAME.fullmatch(name):
        raise table.wrong("name", f"may hold only {_NAME_RULE}, and is the top module's by default")

    declared = modules.get(top, [])
    parameters = _read_parameters(table, declared)
    tunable = table.texts("tunable", [*declared, *parameters])
    if not all(map(_IDENTIFIER.fullmatch, tunable)):
        raise table.wrong("tunable", "must list parameters of the top module")
    _require_distinct("variants: the name", table.table("variants"))
    command_sets = Names("command_set", {known: known for known in COMMAND_SET_NAMES})
    return Manifest(
        name=name,
        description=table.text("description", f"The user's design {top}"),
        command_set=command_sets.find(table.text("command_set")),
        top=top,
        sources=sources,
        parameters=parameters,
        clock_mhz=table.positive("clock_mhz"),
        watchdog_cycles=math.ceil(table.positive("watchdog_cycles", _WATCHDOG_CYCLES)),
        units=_read_units(table),
        tunable=tuple(dict.fromkeys(_as_declared(each, declared) for each in tunable)),
        variants=tuple(_read_variant(table, each, declared) for each in table.table("variants")),
        path=None if ships else path,
        include_folders=() if ships else _find_include_folders(table, path.parent, sources),
        watchdog_seconds=table.positive("watchdog_seconds", _WATCHDOG_SECONDS),
        clock_timed=table.flag("clock_timed"),
    )


def _apply_wrapper(table: Table) -> list[str]:
    """Gives the table the keys that its wrapper implies, and returns the wrapper's sources."""
    if not (name := table.text("wrapper", "")):
        return []
    wrapper = Names("wrapper", _WRAPPERS).find(name)
    table.suppose({key: wrapper[key] for key in wrapper if key != "sources"})
    return [f"{_SHIPPED_PREFIX}{module}.sv" for module in wrapper["sources"]]


def _locate(written: str, folder: Path) -> Path:
    """Takes Windows' separators too."""
    return (folder / written.replace("\\", "/")).resolve()


def _find_source(written: str, folder: Path) -> Path:
    if written.lower().startswith(_SHIPPED_PREFIX):
        # It needs the native module, which does not exist yet when the build reads manifests.
        from ringmill_accel import installed

        shipped = {file.name: file for file in sorted((installed.RTL / "common").iterdir())}
        return Names("shipped file in sources", shipped).find(written[len(_SHIPPED_PREFIX) :])
    source = _locate(written, folder)
    if not source.is_file():
        raise InvalidArgumentError(
            f"sources lists {written}, and there is no file {source}; "
            "name each file, relative to the manifest"
        )
    return source


def _find_include_folders(table: Table, home: Path, sources: Iterable[Path]) -> tuple[Path, ...]:
    listed = [_locate(written, home) for written in table.texts("include_folders", [])]
    for folder in listed:
        if not folder.is_dir():
            raise table.wrong("include_folders", f"leads to {folder}, which is not a folder")
    return tuple(dict.fromkeys([*listed, home, *(source.parent for source in sources)]))


def _read_parameters(table: Table, declared: list[str]) -> dict[str, int]:
    parameters = {}
    for written, value in table.table("parameters").items():
        name = _as_declared(written, declared)
        if not _IDENTIFIER.fullmatch(name) or name in parameters:
            raise table.wrong("parameters", f"has {written!r}, which is no name or is repeated")
        if not isinstance(value, int) or not -(2**31) <= value < 2**31:
            raise table.wrong("parameters", f"must give {name} a signed 32-bit integer, unquoted")
        parameters[name] = int(value)
    return parameters


def _read_units(table: Table) -> tuple[str, ...]:
    units = table.texts("units", [])
    if len(units) > MAX_UNITS or not all(map(_NAME.fullmatch, units)):
        raise table.wrong("units", f"must list at most {MAX_UNITS} names, each of {_NAME_RULE}")
    _require_distinct("units: the name", units)
    return tuple(units)


def _read_variant(table: Table, name: str, declared: list[str]) -> Variant:
    entries = table.table("variants")[name]
    if not _NAME.fullmatch(name) or not isinstance(entries, dict):
        raise table.wrong("variants", f"must hold tables, whose names are {_NAME_RULE}")
    variant = Table(entries, ("description", "parameters", "clock_mhz"), f"variants.{name}.")
    description = variant.text("description", f"The variant {name}")
    clock_mhz = variant.positive("clock_mhz", table.positive("clock_mhz"))
    return Variant(name, description, _read_parameters(variant, declared), clock_mhz)


def _as_declared(written: str, declared: Iterable[str]) -> str:
    """Mends letter case, where that is unambiguous. Verilator judges whatever is left."""
    matches = [name for name in declared if name.lower() == written.lower()]
    return matches[0] if len(matches) == 1 else written


def _require_distinct(what: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if fold(name) in seen:
            raise InvalidArgumentError(f"{what} {name!r} is given twice; keep one")
        seen.add(fold(name))
