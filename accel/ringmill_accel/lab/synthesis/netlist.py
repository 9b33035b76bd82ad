"""Reads the reports that Yosys writes of a netlist."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from ringmill_accel.lab.synthesis.yosys import definition

# What stands between the stream and a design's own logic, with all that is inside it.
_PORT_MODULES = ("command_port", "montgomery_shell")
_MEMORY_MODULE = "ram"
_MADE_UP_NAME = re.compile(r"\$auto\$.*")
"""Of a ROM that Yosys finds in a constant or a `case`."""
_MAPPED_MEMORY = re.compile(
    r"^(?:mapping memory (\S+) via \S*?(BLOCK|LUT)RAM|using FF mapping for memory (\S+))",
    re.MULTILINE,
)


@dataclass
class Module:
    """All the instances of a module together, without the modules inside them."""

    instances: int = 0
    cells: Counter[str] = field(default_factory=Counter)

    def weigh(self, weights: Mapping[str, int]) -> int:
        return sum(weights.get(cell, 0) * count for cell, count in self.cells.items())

    def count(self, pattern: str) -> int:
        return sum(count for cell, count in self.cells.items() if re.match(pattern, cell))


class Netlist:
    """The output of `stat -json`."""

    def __init__(self, top: str, report: str) -> None:
        statistics = json.loads(report)
        self.area: float = statistics["design"].get("area", 0.0)
        self.instances: Counter[str] = Counter()
        """By the netlist's name for a module."""
        self.modules: dict[tuple[str, str], Module] = {}
        """By the source's name for a module, and its part: `core`, `port` or `memory`."""
        self._cells = {
            name.removeprefix("\\"): module["num_cells_by_type"]
            for name, module in statistics["modules"].items()
        }
        self._add(top, 1, "core")

    def _add(self, name: str, instances: int, part: str) -> None:
        if definition(name) in _PORT_MODULES:
            part = "port"
        elif definition(name) == _MEMORY_MODULE:
            part = "memory"
        self.instances[name] += instances
        module = self.modules.setdefault((definition(name), part), Module())
        module.instances += instances
        for cell, count in self._cells[name].items():
            if cell in self._cells:
                self._add(cell, instances * count, part)
            else:
                module.cells[cell] += instances * count


@dataclass(frozen=True)
class Memory:
    """An array that Yosys infers as a memory. `name` is the path of its first instance."""

    name: str
    instances: int
    words: int
    width: int
    read_ports: int
    write_ports: int

    @property
    def bits(self) -> int:
        return self.instances * self.words * self.width


def _path(module: str, array: str) -> str:
    return f"{module.partition('$')[2] or module}.{array}"


def read_memories(report: str, netlist: Netlist) -> tuple[Memory, ...]:
    """From the output of `json t:$mem_v2`."""
    sizes = ("SIZE", "WIDTH", "RD_PORTS", "WR_PORTS")
    return tuple(
        Memory(
            _path(name, _MADE_UP_NAME.sub("(table)", array)),
            netlist.instances[name],
            *(int(cell["parameters"][size], 2) for size in sizes),
        )
        for name, module in json.loads(report)["modules"].items()
        for array, cell in module["cells"].items()
        if netlist.instances[name]
    )


def read_mappings(log: str) -> dict[str, str]:
    """What each memory becomes in an FPGA, by its name, from the log of `memory_libmap`."""
    kinds = {"BLOCK": "block RAM", "LUT": "LUT RAM", "": "logic"}
    return {
        _MADE_UP_NAME.sub("(table)", ram or logic).split("$", 1)[-1]: kinds[kind]
        for ram, kind, logic in _MAPPED_MEMORY.findall(log)
    }


def read_depth(log: str) -> int:
    """From the log of `ltp`."""
    return max((int(length) for length in re.findall(r"\(length=(\d+)\)", log)), default=0)
