"""A library of cells, in the Liberty format."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path

from ringmill_accel.errors import InvalidArgumentError, UnsupportedError

OSU_018 = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")

_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_CELL = re.compile(r'\bcell\s*\(\s*"?([^\s")]+)"?\s*\)')
_FUNCTION = re.compile(r'\bfunction\s*:\s*"([^"]*)"')
_ONE_PIN = re.compile(r"[\s(]*[A-Za-z_]\w*[\s)]*")
_NO_BUFFER = re.compile(r'\b(?:ff|latch|statetable)\s*\(|\bthree_state\b|\bdont_use\s*:\s*"?true')
_LOAD_UNIT = re.compile(r'\bcapacitive_load_unit\s*\(\s*([\d.]+)\s*,\s*"?([pf])f', re.IGNORECASE)


@dataclass(frozen=True)
class Buffer:
    name: str
    area: float
    input_ff: float
    """The capacitance of its input, in femtofarads."""


class Library:
    def __init__(self, path: Path | None = None) -> None:
        """Without a path, the OSU 0.18 µm library as Debian installs it."""
        if path is None and not OSU_018.is_file():
            raise UnsupportedError(
                "timing needs a library of cells: apt install qflow-tech-osu018, "
                "or name your own with --liberty"
            )
        self.path = path or OSU_018
        self.content = self.path.read_bytes().removeprefix(codecs.BOM_UTF8)

    def smallest_buffer(self) -> Buffer:
        header, *cells = _CELL.split(_COMMENT.sub(" ", self.content.decode("latin-1")))
        unit = _LOAD_UNIT.search(header)
        if not unit:
            raise self.unusable("it states no capacitive_load_unit")
        femtofarads = float(unit[1]) * (1000 if unit[2].lower() == "p" else 1)
        buffers = [
            Buffer(name, _number("area", text), _number("capacitance", text) * femtofarads)
            for name, text in zip(cells[::2], cells[1::2], strict=True)
            if _is_buffer(text)
        ]
        if not buffers:
            raise self.unusable("it has no buffer")
        return min(buffers, key=lambda buffer: buffer.area)

    def unusable(self, reason: str) -> InvalidArgumentError:
        return InvalidArgumentError(f"cannot time with {self.path}: {reason}", "liberty")


def _is_buffer(cell: str) -> bool:
    functions = _FUNCTION.findall(cell)
    if len(functions) != 1 or _NO_BUFFER.search(cell):
        return False
    return bool(_ONE_PIN.fullmatch(functions[0])) and _number("capacitance", cell) > 0


def _number(attribute: str, cell: str) -> float:
    """The largest value that the cell or one of its pins gives the attribute."""
    values = re.findall(rf'\b{attribute}\s*:\s*"?(\d*\.?\d+(?:[eE][-+]?\d+)?)', cell)
    return max(map(float, values), default=0)
