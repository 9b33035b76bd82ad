"""The child process that holds a model and its driver, and answers the parent's calls."""

import json
import os
import sys
from array import array
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

from ringmill_driver import _pins
from ringmill_driver._pins import CoreError
from ringmill_driver.bus import open_bus
from ringmill_driver.driver import Connection, Driver, RefusalError
from ringmill_driver.methods import METHODS
from ringmill_driver.pins import Signals

_DESCRIBE, _WIPE, _CALL = 0x01, 0x02, 0x10
_WORD_BYTES = 8
_LARGEST_DRAW = 2**16 - 1


class _Call(NamedTuple):
    method: str
    operands: list[bytes]
    result_sizes: Sequence[int]


class _Abandoned(BaseException):
    """The parent sent this packet in place of a draw's bytes. A driver's `except` lets it pass."""

    def __init__(self, packet: bytes) -> None:
        self.packet = packet


def _read_call(packet: bytes) -> _Call:
    string_count = 1 + packet[1]
    start = _WORD_BYTES * (1 + string_count + packet[2])
    lengths = array("Q", packet[_WORD_BYTES:start])
    strings = []
    for length in lengths[:string_count]:
        strings.append(packet[start : start + length])
        start += length + -length % _WORD_BYTES
    return _Call(strings[0].decode(), strings[1:], lengths[string_count:])


class _Process:
    def __init__(self, parent: _pins.Parent, library: str, design: Mapping[str, Any]) -> None:
        self._design = design
        self._model = _pins.Model(library, parent)
        self._signals = signals = Signals(self._model.signals)
        wiring = _pins.Wiring(
            clocks=list(map(signals.find_input, design["clocks"])),
            reset=signals.find_input(design["reset"]) if design["reset"] else None,
            reset_is_high=design["reset_is_high"],
            reset_cycles=design["reset_cycles"],
            activity=list(map(signals.condition, design["activity"].values())),
            watchdog_cycles=design["watchdog_cycles"],
        )
        self._clock = _pins.Clock(parent, self._model, wiring)
        self._call: _Call | None = None

    @property
    def has_seen_operands(self) -> bool:
        return self._call is not None

    def serve(self) -> NoReturn:
        packet = self._clock.begin_command()
        self._clock.begin_step("start")
        driver = self._start_driver()
        while True:
            try:
                self._reply(packet[0], self._answer(driver, packet))
            except RefusalError as refusal:
                self._clock.refuse_command(_in_ascii(f"the driver refuses: {refusal}"))
            except _Abandoned as instead:
                packet = instead.packet
                continue
            packet = self._clock.begin_command()

    def _start_driver(self) -> Driver:
        design, signals, clock = self._design, self._signals, self._clock
        bus = design["bus"] and open_bus(design["bus"], signals, clock)
        connection = Connection(signals, clock, bus, design["parameters"], self._draw)
        driver = _load_driver(design["driver"])(connection)
        driver.start()
        return driver

    def _answer(self, driver: Driver, packet: bytes) -> list[bytes]:
        if packet[0] == _DESCRIBE:
            limits = {name: getattr(driver, name) for name in Driver.__annotations__}
            methods = [name for name in METHODS if hasattr(driver, name)]
            return [json.dumps({**limits, "methods": methods}, default=list).encode()]
        if packet[0] == _WIPE:
            self._clock.begin_step("wipe")
            driver.wipe()
            return []
        self._call = name, operands, sizes = _read_call(packet)
        self._clock.begin_step(name)
        method = METHODS[name]
        result = getattr(driver, name)(*method.read(*operands))
        try:
            strings = method.write(result, sizes)
        except (TypeError, ValueError, OverflowError):
            strings = []
        if list(map(len, strings)) != list(sizes):
            raise CoreError(f"the driver's {name} must return {method.returns}")
        return strings

    def _draw(self, size: int) -> bytes:
        """Answers `keygen` with the size that it wants. The next call brings the bytes."""
        if not self._call or self._call.method != "keygen" or self._call.operands[1]:
            raise CoreError("only a keygen that was given no randomness may call draw")
        if not 0 < size <= _LARGEST_DRAW:
            raise CoreError(f"draw takes a size from 1 to {_LARGEST_DRAW:,}")
        *keys, last = self._call.result_sizes
        self._reply(_CALL, [*map(bytes, keys), size.to_bytes(last, "little")])
        if (packet := self._clock.begin_command())[0] != _CALL:
            raise _Abandoned(packet)
        return _read_call(packet).operands[0]

    def _reply(self, opcode: int, strings: list[bytes]) -> None:
        padded = (
            string + bytes(-len(string) % _WORD_BYTES) for string in [*strings, bytes([0, opcode])]
        )
        self._clock.finish_command(b"".join(padded))


def _load_driver(path: str) -> type[Driver]:
    """Runs the file as a module, which can import those beside it."""
    sys.path.insert(0, os.path.dirname(path))  # noqa: PTH120 (pathlib would slow every start)
    module = sys.modules["__driver__"] = ModuleType("__driver__")
    module.__file__ = path
    with open(path, "rb") as file:  # noqa: PTH123
        exec(compile(file.read(), path, "exec"), vars(module))
    classes = {each for each in vars(module).values() if isinstance(each, type)}
    drivers = {each for each in classes if issubclass(each, Driver)} - {Driver}
    last = [each for each in drivers if not drivers.intersection(each.__subclasses__())]
    if len(last) != 1:
        raise CoreError(
            f"{path} must have one class that extends ringmill_driver.Driver, and has {len(last)}"
        )
    return last[0]


def _explain(error: BaseException, driver: str, may_quote: bool) -> str:
    """Prints the traceback, which only the lab shows. An exception's text may hold an operand."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == driver]
    place = f", at {driver.rpartition('/')[2]}:{lines[-1]}" if lines else ""
    if isinstance(error, CoreError):
        return f"{error}{place}"
    traceback.print_exception(error)
    text = f": {error}" if may_quote else "; `ringmill lab check` shows its message"
    return f"the driver raised {type(error).__name__}{place}{text}"


def _in_ascii(message: str) -> str:
    """A long message is cut short, perhaps in the middle of a character."""
    return message.encode("ascii", "backslashreplace").decode()


def main(description: str, library: str, folder: str) -> NoReturn:
    """`description` is JSON, from ringmill_accel/simulation/isolation.py."""
    parent, design = _pins.Parent(folder), json.loads(description)
    process = None
    try:
        process = _Process(parent, library, design)
        process.serve()
    except (Exception, SystemExit) as error:
        may_quote = not (process and process.has_seen_operands)
        parent.send_fault(_in_ascii(_explain(error, design["driver"], may_quote)))
    os._exit(0)
