"""A core's `core.toml`: its sources, parameters, command set and clock."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Variant:
    """A named choice of parameters."""

    name: str
    description: str
    parameters: Mapping[str, int]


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
    """The names of the activity bits, lowest first."""
    tunable: tuple[str, ...] = ()
    """The parameters that a variant's name may set."""
    variants: tuple[Variant, ...] = ()

    @property
    def library_name(self) -> str:
        return f"{self.top}.so"

    @property
    def verilator_arguments(self) -> list[str]:
        """What selects this design, whatever Verilator is then to do with it."""
        overrides = [f"-G{name}={value}" for name, value in self.parameters.items()]
        return ["--top-module", self.top, *overrides, *map(str, self.sources)]


def read_manifest(path: Path) -> Manifest:
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    return Manifest(
        name=table["name"],
        description=table["description"],
        command_set=table["command_set"],
        top=table["top"],
        sources=tuple((path.parent / source).resolve() for source in table["sources"]),
        parameters=table.get("parameters", {}),
        clock_mhz=table["clock_mhz"],
        watchdog_cycles=table["watchdog_cycles"],
        units=tuple(table["units"]),
        tunable=tuple(table.get("tunable", ())),
        variants=tuple(
            Variant(name, **fields) for name, fields in table.get("variants", {}).items()
        ),
    )


def read_manifests(rtl: Path) -> list[Manifest]:
    return [read_manifest(path) for path in sorted(rtl.glob("*/core.toml"))]
