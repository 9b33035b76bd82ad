"""The top module's pins, by name."""

import re
from collections.abc import Iterable
from operator import index

from ringmill_driver import _pins
from ringmill_driver._pins import CoreError

_WIDEST_CONDITION = 64


class Signals:
    """Finds pins, and says what is wrong with a name or a value. No message quotes a value."""

    def __init__(self, signals: Iterable[_pins.Signal]) -> None:
        self._by_name = {signal.name: signal for signal in signals}

    def seek(self, *spellings: str) -> list[_pins.Signal]:
        """Those with any of these names, in any letter case."""
        wanted = {spelling.lower() for spelling in spellings}
        return [signal for name, signal in self._by_name.items() if name.lower() in wanted]

    def find(self, name: str) -> _pins.Signal:
        if name in self._by_name:
            return self._by_name[name]
        if len(found := self.seek(name)) == 1:
            return found[0]
        import difflib  # Only a mistake needs it, and it would slow every call's start.

        nearest = difflib.get_close_matches(name, self._by_name, n=1, cutoff=0)
        raise CoreError(f"the top module has no pin {name}; the nearest is {''.join(nearest)}")

    def find_input(self, name: str) -> _pins.Signal:
        if not (signal := self.find(name)).is_input:
            raise CoreError(f"{signal.name} is an output, so it cannot be driven")
        return signal

    def condition(self, text: str, value: int | None = None) -> _pins.Condition:
        """`pin`, `!pin` or `pin[bit]`. It holds at `value`, or else at any value but 0."""
        name = text.strip().removeprefix("!").strip()
        negated = text.strip().startswith("!")
        bit = None if name in self._by_name else re.fullmatch(r"(.*)\[(\d+)\]", name)
        signal = self.find(bit[1] if bit else name)
        lowest, bits = (int(bit[2]), 1) if bit else (0, signal.bits)
        if lowest + bits > min(signal.bits, _WIDEST_CONDITION):
            raise CoreError(f"{name} must be within the pin, and within its lowest 64 bits")
        mask = 2**bits - 1 << lowest
        if value is None:
            return _pins.Condition(signal, mask, 0, not negated)
        return _pins.Condition(signal, mask, fit([value], bits, name)[0] << lowest, negated)


def fit(values: Iterable[int], bits: int, place: str) -> list[int]:
    """The values as so many bits. Negative ones become two's complement."""
    try:
        numbers = list(map(index, values))
    except TypeError:
        raise CoreError(f"{place} takes only integers") from None
    least, limit = min(numbers, default=0), 1 << bits
    if least < -limit // 2 or max(numbers, default=0) >= limit:
        raise CoreError(f"a value does not fit the {bits} bits of {place}")
    return [number % limit for number in numbers] if least < 0 else numbers


class Pins:
    """`pins.start = 1` sets an input, and `pins.done` reads any pin. So does `pins["done"]`.

    A pin reads as the next rising edge will find it.
    """

    __signals: Signals
    __clock: _pins.Clock

    def __init__(self, signals: Signals, clock: _pins.Clock) -> None:
        vars(self).update(_Pins__signals=signals, _Pins__clock=clock)

    def __getitem__(self, name: str) -> int:
        return self.__clock.read(self.__signals.find(name))

    def __setitem__(self, name: str, value: int) -> None:
        signal = self.__signals.find_input(name)
        self.__clock.write(signal, *fit([value], signal.bits, name))

    __getattr__ = __getitem__
    __setattr__ = __setitem__
