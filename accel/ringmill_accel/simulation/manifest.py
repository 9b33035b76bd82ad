"""A core's manifest: its sources, parameters, command set and clock.

The build reads manifests before anything is installed, so this needs only the standard library.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.names import Names, fold
from ringmill_accel.simulation.manifest_table import IDENTIFIER, Table
from ringmill_accel.simulation.sources import SHIPPED_PREFIX, find_sources
from ringmill_accel.simulation.verilog import Module, declared_modules, unused_modules
from ringmill_accel.simulation.wiring import DRIVER_KEYS, Wiring, read_wiring
from ringmill_accel.toml import read_toml

# Importing the command sets would take the native module, so their folders are listed.
_COMMAND_SETS = Path(__file__).parents[1] / "command_sets"
COMMAND_SET_NAMES = sorted(file.parent.name for file in _COMMAND_SETS.glob("*/__init__.py"))
PYTHON_DRIVER = "driver"
"""Stands for the command set of a design that has a Python driver, and ports of its own."""
MAX_UNITS = 32

_WATCHDOG_CYCLES = 10_000_000
_WATCHDOG_SECONDS = 10
# Names become metrics' labels, and parts of other names.
_NAME = re.compile(r"(?!.*\.toml$)[a-z0-9][a-z0-9._-]{0,39}", re.IGNORECASE | re.ASCII)
_NAME_RULE = "up to 40 letters, digits, `.`, `-` and `_` (not ending in .toml)"
_CLOCK_NAME = re.compile(r"(\w+_)?[ahp]?(clk|clock)(_i|_in)?", re.IGNORECASE)
# A user's RTL need not be free of lint, and its delays mean nothing to a cycle count.
_LENIENCE = ["-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-TIMESCALEMOD", "--no-timing"]

_WRAPPED_MODULE = "multiplier"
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
    defines: Mapping[str, str] = field(default_factory=dict)
    clocks: tuple[str, ...] = ("clk_i",)
    """The inputs that are driven together as the clock."""
    wiring: Wiring | None = None
    """Of a design that has a Python driver."""
    wrapped_parameters: Mapping[str, bool] = field(default_factory=dict)
    """Those of the user's module inside a wrapper, and whether the wrapper has each too."""

    @property
    def top_parameters(self) -> dict[str, int]:
        wrapped = self.wrapped_parameters
        return {name: value for name, value in self.parameters.items() if wrapped.get(name, True)}

    @property
    def macros(self) -> dict[str, str]:
        """The defines, and the macro through which a wrapper hands on parameters."""
        handed = [name for name in self.wrapped_parameters if name in self.parameters]
        text = "".join(f",.{name}({self.parameters[name]})" for name in handed)
        return {**self.defines, **({"WRAPPED_PARAMETERS": text} if text else {})}

    @property
    def library_name(self) -> str:
        return f"{self.top}.so"

    @property
    def verilator_arguments(self) -> list[str]:
        """What selects this design, whatever Verilator is then to do with it."""
        return [
            *(_LENIENCE if self.path else []),
            *(f"-I{folder}" for folder in self.include_folders),
            *(f"-D{name}={value}" for name, value in self.macros.items()),
            *("--top-module", self.top),
            *(f"-G{name}={value}" for name, value in self.top_parameters.items()),
            *map(str, self.sources),
        ]


def read_manifest(path: Path, *, ships: bool = False, bare: bool = False) -> Manifest:
    """Reads a user's manifest or, with `ships`, one of Ringmill's own.

    With `bare` it need describe only a module, for synthesis, and no way to drive it.
    """
    entries = read_toml(path, "the manifest")
    return interpret(entries, path, f"the manifest {path}", ships=ships, bare=bare)


def interpret(
    entries: Mapping[str, Any], path: Path, what: str, *, ships: bool = False, bare: bool = False
) -> Manifest:
    """The design that these keys describe, as if they were in the file `path`."""
    try:
        return _interpret(Table(entries), path.resolve(), ships, bare)
    except OSError as error:
        problem = f"{error.strerror}: {error.filename}"
    except InvalidArgumentError as error:
        problem = error.message
    raise InvalidArgumentError(f"cannot use {what}: {problem}", "engine")


def read_manifests(rtl: Path) -> list[Manifest]:
    """Those of the cores that ship with Ringmill."""
    return [read_manifest(path, ships=True) for path in sorted(rtl.glob("*/core.toml"))]


def _interpret(table: Table, path: Path, ships: bool, bare: bool) -> Manifest:
    if "driver" in table:
        table.refuse(("command_set", "wrapper"), "is for a core with no driver; leave one out")
    bare &= not any(key in table for key in ("driver", "command_set", "wrapper"))
    sources = find_sources(table, path.parent, _apply_wrapper(table))
    modules = {} if ships else declared_modules(sources.files)
    if bare:
        _suppose_bare(table, modules)
    top = _as_declared(table.text("top"), modules)
    if not IDENTIFIER.fullmatch(top):
        raise table.wrong("top", "must be the name of a module")
    name = table.text("name", top)
    if not _NAME.fullmatch(name):
        raise table.wrong("name", f"may hold only {_NAME_RULE}, and is the top module's by default")

    module = modules.get(top, Module(""))
    wrapped = _find_wrapped_parameters(module, modules) if "wrapper" in table else {}
    declared = list(dict.fromkeys([*module.parameters, *wrapped]))
    parameters = _read_parameters(table, declared)
    tunable = table.texts("tunable", [*declared, *parameters])
    if not all(map(IDENTIFIER.fullmatch, tunable)):
        raise table.wrong("tunable", "must list parameters of the top module")
    _require_distinct("variants: the name", table.table("variants"))
    wiring = read_wiring(table, path.parent) if "driver" in table else None
    return Manifest(
        name=name,
        description=table.text("description", f"The user's design {top}"),
        command_set=PYTHON_DRIVER if wiring else "" if bare else _read_command_set(table),
        top=top,
        sources=sources.files,
        parameters=parameters,
        clock_mhz=table.positive("clock_mhz"),
        watchdog_cycles=math.ceil(table.positive("watchdog_cycles", _WATCHDOG_CYCLES)),
        units=_check_units(table, list(wiring.activity) if wiring else table.texts("units", [])),
        tunable=tuple(dict.fromkeys(_as_declared(each, declared) for each in tunable)),
        variants=tuple(_read_variant(table, each, declared) for each in table.table("variants")),
        path=None if ships else path,
        include_folders=() if ships else sources.include_folders,
        watchdog_seconds=table.positive("watchdog_seconds", _WATCHDOG_SECONDS),
        clock_timed=table.flag("clock_timed"),
        defines=sources.defines,
        clocks=_read_clocks(table, module, bare) if wiring or bare else Manifest.clocks,
        wiring=wiring,
        wrapped_parameters=wrapped,
    )


def _suppose_bare(table: Table, modules: dict[str, Module]) -> None:
    tops = unused_modules(modules)
    if "top" not in table and len(tops) != 1:
        raise InvalidArgumentError(f"name the top module, as one of: {', '.join(tops) or 'none'}")
    table.suppose({"top": "".join(tops), "clock_mhz": 1})  # Nothing reports this clock.


def _read_command_set(table: Table) -> str:
    table.refuse(("clock", *DRIVER_KEYS), 'is for a core with a driver, as in driver = "driver.py"')
    command_sets = Names("command_set", {known: known for known in COMMAND_SET_NAMES})
    return command_sets.find(table.text("command_set"))


def _read_clocks(table: Table, module: Module, bare: bool) -> tuple[str, ...]:
    """A bare module may have none. Unless one is named, its inputs' names decide."""
    inputs = list(dict.fromkeys(module.input_words))
    clocks = table.texts("clock", list(filter(_CLOCK_NAME.fullmatch, inputs)) if bare else None)
    if not (clocks or bare) or not all(map(IDENTIFIER.fullmatch, clocks)):
        raise table.wrong("clock", "must name an input of the top module")
    return tuple(_as_declared(clock, inputs) for clock in clocks)


def _apply_wrapper(table: Table) -> list[str]:
    """Gives the table the keys that its wrapper implies, and returns the wrapper's sources."""
    if not (name := table.text("wrapper", "")):
        return []
    wrapper = Names("wrapper", _WRAPPERS).find(name)
    table.suppose({key: wrapper[key] for key in wrapper if key != "sources"})
    if fold(table.text("top")) == _WRAPPED_MODULE:
        raise InvalidArgumentError("top names the module that the wrapper holds; leave top out")
    is_top = table.text("top") == wrapper["top"]
    if is_top and fold(table.text("command_set")) != wrapper["command_set"]:
        raise InvalidArgumentError(
            f"the wrapper speaks the {wrapper['command_set']} commands; leave command_set out"
        )
    return [f"{SHIPPED_PREFIX}{module}.sv" for module in wrapper["sources"]]


def _find_wrapped_parameters(wrapper: Module, modules: Mapping[str, Module]) -> dict[str, bool]:
    """The wrapper hands on `Width` by itself."""
    inner = modules.get(_WRAPPED_MODULE, Module("")).parameters
    return {name: name in wrapper.parameters for name in inner if name != "Width"}


def _read_parameters(table: Table, declared: list[str]) -> dict[str, int]:
    parameters = {}
    for written, value in table.table("parameters").items():
        name = _as_declared(written, declared)
        if not IDENTIFIER.fullmatch(name) or name in parameters:
            raise table.wrong("parameters", f"has {written!r}, which is no name or is repeated")
        if not isinstance(value, int) or not -(2**31) <= value < 2**31:
            raise table.wrong("parameters", f"must give {name} a signed 32-bit integer, unquoted")
        parameters[name] = int(value)
    return parameters


def _check_units(table: Table, units: list[str]) -> tuple[str, ...]:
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
