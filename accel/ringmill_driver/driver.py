"""The class that a user's driver extends."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ringmill_driver import _pins
from ringmill_driver._pins import CoreError
from ringmill_driver.bus import Bus
from ringmill_driver.pins import Pins, Signals, fit

_STEP_NAME = re.compile(r"[A-Za-z0-9_.-]{1,31}")
_MOST_STEPS = 32

Values = int | Iterable[int]
"""One for each cycle of a stream, or one for all of them."""


class RefusalError(Exception):
    """A driver raises it to refuse one request. The caller sees its message."""


class Curve(NamedTuple):
    """y² = x³ + ax + b modulo a prime or, if `binary`, y² + xy = x³ + ax² + b in GF(2^bits)."""

    bits: int
    modulus: int
    a: int
    b: int
    binary: bool


class Connection(NamedTuple):
    """What a driver is given."""

    signals: Signals
    clock: _pins.Clock
    bus: Bus | None
    parameters: Mapping[str, int]
    draw: Callable[[int], bytes]


class Driver:
    """A subclass has a method for each thing that its core does, and declares the limits below."""

    max_bits: int = 0
    """Of the longest modulus, for `modexp` and `montgomery_multiply`."""
    min_bits: int = 2
    max_exponent_bits: int = 0
    """For `modexp`, if it is not `max_bits`."""
    even_moduli: bool = False
    """Whether `modexp` takes them."""
    radix_bits: int = 0
    """log₂ R is the modulus's length, rounded up to a multiple of this or else of `max_bits`."""
    algorithms: Sequence[str] = ()
    """The KEMs of `keygen`, `encaps` and `decaps`."""
    curves: Sequence[str] = ()
    """Those of `point_multiply`."""
    ring: tuple[str, int, int] | None = None
    """The shape, n and q of `multiply_polynomials`."""
    small_bound: int = 0
    """The largest magnitude in its second operand, if there is a limit."""

    def __init__(self, connection: Connection) -> None:
        self.__connection = connection
        self.__steps: set[str] = set()
        self.pins = Pins(connection.signals, connection.clock)
        self.parameters = connection.parameters
        """Those that the manifest or the variant sets."""

    def start(self) -> None:
        """Runs once, after the reset. No request is charged with its cycles."""

    def wipe(self) -> None:
        """Runs after each item, to clear the core's secrets."""

    @property
    def bus(self) -> Bus:
        if not self.__connection.bus:
            raise CoreError("the driver uses a bus, and the manifest has no [bus]")
        return self.__connection.bus

    def width(self, pin: str) -> int:
        return self.__connection.signals.find(pin).bits

    def step(self, name: str) -> None:
        """Charges the cycles from here to the next step, or to the method's end, to this name."""
        self.__steps.add(name)
        if not _STEP_NAME.fullmatch(name) or len(self.__steps) > _MOST_STEPS:
            raise CoreError(
                f"a driver may have {_MOST_STEPS} steps, each named with up to 31 letters, "
                "digits, `.`, `-` and `_`"
            )
        self.__connection.clock.begin_step(name)

    def tick(self, cycles: int = 1) -> None:
        self.__connection.clock.tick(cycles)

    def reset(self) -> None:
        """Holds the reset for the manifest's `reset_cycles`."""
        self.__connection.clock.reset()

    def pulse(self, pin: str, cycles: int = 1) -> None:
        self.pins[pin] = 1
        self.tick(cycles)
        self.pins[pin] = 0

    def wait(self, condition: str, value: int | None = None) -> int:
        """Ticks until `pin`, `!pin` or `pin[bit]` holds, or has `value`. Gives the cycles."""
        return self.__connection.clock.wait(self.__connection.signals.condition(condition, value))

    def feed(self, inputs: Mapping[str, Values], when: str = "") -> None:
        """Gives the inputs their next values at each edge, or at each edge that finds `when`.

        Afterwards they are as they were before.
        """
        self.__stream(inputs, None, "", when)

    def collect(
        self,
        pin: str,
        count: int,
        when: str = "",
        inputs: Mapping[str, Values] | None = None,
        latency: int = 0,
    ) -> list[int]:
        """Reads a pin at `count` such edges, while it feeds `inputs`.

        With `latency`, each value is read so many of those edges after its inputs.
        """
        return self.__stream(inputs or {}, count, pin, when, latency)

    def draw(self, size: int) -> bytes:
        """Random bytes, for the key generation of Streamlined NTRU Prime."""
        return self.__connection.draw(size)

    def __stream(
        self, inputs: Mapping[str, Values], count: int | None, pin: str, when: str, latency: int = 0
    ) -> list[int]:
        signals, clock, *_ = self.__connection
        lists = {name: list(each) for name, each in inputs.items() if not isinstance(each, int)}
        lengths = {*map(len, lists.values()), *([] if count is None else [count])}
        if len(lengths) != 1:
            raise CoreError("a stream needs a list of values, and all its lists must be as long")
        (count,) = lengths

        columns, before = [], {name: self.pins[name] for name in inputs}
        for name, each in inputs.items():
            signal = signals.find_input(name)
            values = [each] * count if isinstance(each, int) else lists[name]
            columns.append((signal, fit(values + [before[name]] * latency, signal.bits, name)))
        output = signals.find(pin) if pin else None
        condition = signals.condition(when) if when else None
        samples = clock.stream(columns, count + latency, output, condition)
        for name, value in before.items():
            self.pins[name] = value
        return samples[latency:]
