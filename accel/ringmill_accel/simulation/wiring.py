"""How a Python driver is wired to its design: the reset, the activity pins and the bus."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.names import Names
from ringmill_accel.simulation.manifest_table import Table
from ringmill_accel.simulation.sources import locate
from ringmill_accel.toml import respell

DRIVER_KEYS = ("reset", "reset_active", "reset_cycles", "bus")

_RESET_CYCLES = 4
_MOST_CYCLES = 65_536
_BUS_KEYS = ("kind", "prefix", "signals", "address_step", "read_latency")

# For each bus: what its master drives, and what it reads. A design may lack those in brackets.
_BUSES = {
    "apb": ("paddr [psel] penable pwrite pwdata [pstrb]", "prdata [pready] [pslverr]"),
    "axi4-lite": (
        "awaddr awvalid wdata [wstrb] wvalid bready araddr arvalid rready",
        "awready wready [bresp] bvalid arready rdata [rresp] rvalid",
    ),
    "ahb-lite": (
        "haddr [hsel] htrans hwrite [hsize] [hprot] hwdata [hwstrb] [hready]",
        "hrdata hreadyout [hresp]",
    ),
    "wishbone": ("adr [cyc] stb we [sel] dat_i", "dat_o ack [err] [rty] [stall]"),
    "plain": ("address [select] write write_data", "read_data [ready] [error]"),
}


@dataclass(frozen=True)
class BusSignal:
    role: str
    name: str
    """The manifest's. If it is empty, the pin is sought by the prefix and the role."""
    is_input: bool
    required: bool


@dataclass(frozen=True)
class Bus:
    kind: str
    prefix: str
    signals: tuple[BusSignal, ...]
    address_step: int
    """From one word to the next. 0 stands for the bus's usual step."""
    read_latency: int


@dataclass(frozen=True)
class Wiring:
    driver: Path
    reset: str
    """Empty for a design that has none."""
    reset_is_high: bool
    reset_cycles: int
    activity: Mapping[str, str]
    """The pin that shows each unit's work."""
    bus: Bus | None


def read_wiring(table: Table, home: Path) -> Wiring:
    driver = locate(table.text("driver"), home)
    if not driver.is_file():
        raise table.wrong("driver", f"leads to {driver}, which is not a file")
    activity = table.table("units")
    if not all(isinstance(pin, str) for pin in activity.values()):
        raise table.wrong("units", "must give each unit a pin's name, in quotes")
    reset = table.text("reset", "")
    if not reset:
        table.refuse(("reset_active", "reset_cycles"), "needs the key reset, which names the pin")
    level = table.text("reset_active") if reset else "high"
    return Wiring(
        driver=driver,
        reset=reset,
        reset_is_high=Names("reset_active", {"low": False, "high": True}).find(level),
        reset_cycles=table.count("reset_cycles", _RESET_CYCLES, range(1, _MOST_CYCLES + 1)),
        activity=activity,
        bus=_read_bus(Table(table.table("bus"), _BUS_KEYS, "bus.")) if "bus" in table else None,
    )


def _read_bus(table: Table) -> Bus:
    kinds = Names("kind of bus", {kind: kind for kind in _BUSES}, aliases={"axi-lite": "axi4-lite"})
    kind = kinds.find(table.text("kind"))
    if kind != "plain":
        table.refuse(["read_latency"], 'is only for kind = "plain"')
    inputs, outputs = (roles.split() for roles in _BUSES[kind])
    roles = {written.strip("[]"): written for written in inputs + outputs}
    names = respell(table.table("signals"), roles, f"signal of the {kind} bus")
    if not all(isinstance(name, str) and name.strip() for name in names.values()):
        raise InvalidArgumentError("bus.signals must give each signal a pin's name, in quotes")
    signals = tuple(
        BusSignal(role, names.get(role, "").strip(), written in inputs, written == role)
        for role, written in roles.items()
    )
    return Bus(
        kind=kind,
        prefix=table.text("prefix", ""),
        signals=signals,
        address_step=table.count("address_step", 0, range(1, _MOST_CYCLES + 1)),
        read_latency=table.count("read_latency", 0, range(_MOST_CYCLES + 1)),
    )
