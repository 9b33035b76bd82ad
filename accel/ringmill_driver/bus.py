"""The master of the bus that the manifest names."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from ringmill_driver import _pins
from ringmill_driver._pins import CoreError
from ringmill_driver.pins import Signals, fit

ByteOrder = Literal["little", "big"]


class Bus:
    """A block's words go to rising addresses or, with `fifo`, all to the same one."""

    def __init__(self, master: _pins.Bus) -> None:
        self._master = master
        self.bits = master.bits
        """Of a word."""

    def write(self, address: int, word: int) -> None:
        self.write_words(address, [word])

    def read(self, address: int) -> int:
        return self.read_words(address, 1)[0]

    def poll(self, address: int, mask: int, value: int | None = None) -> int:
        """Reads until the bits of `mask` are all set, or else equal `value`. Gives that word."""
        mask, value = fit([mask, mask if value is None else value], self.bits, "the bus")
        if value & ~mask:
            raise CoreError("poll's value has bits outside its mask, so it would never end")
        return self._master.poll(address, mask, value)

    def write_words(self, address: int, words: Iterable[int], *, fifo: bool = False) -> None:
        self._master.write(address, self._step(fifo), fit(words, self.bits, "the bus"))

    def read_words(self, address: int, count: int, *, fifo: bool = False) -> list[int]:
        return self._master.read(address, self._step(fifo), count)

    def write_bytes(
        self, address: int, data: bytes, order: ByteOrder = "little", *, fifo: bool = False
    ) -> None:
        """`order` is that of the bytes in a word. The last word is filled with zeros."""
        size = self.bits // 8
        pieces = (data[at : at + size].ljust(size, b"\0") for at in range(0, len(data), size))
        self.write_words(address, (int.from_bytes(piece, order) for piece in pieces), fifo=fifo)

    def read_bytes(
        self, address: int, size: int, order: ByteOrder = "little", *, fifo: bool = False
    ) -> bytes:
        words = self.read_words(address, self._words_for(8 * size), fifo=fifo)
        return b"".join(word.to_bytes(self.bits // 8, order) for word in words)[:size]

    def write_number(
        self,
        address: int,
        number: int,
        bits: int,
        order: ByteOrder = "little",
        *,
        fifo: bool = False,
    ) -> None:
        """In the words that `bits` needs. The lowest is first, or with "big" the highest."""
        (number,) = fit([number], bits, "write_number")
        size = self._words_for(bits) * self.bits // 8
        self.write_bytes(address, number.to_bytes(size, order), order, fifo=fifo)

    def read_number(
        self, address: int, bits: int, order: ByteOrder = "little", *, fifo: bool = False
    ) -> int:
        size = self._words_for(bits) * self.bits // 8
        return int.from_bytes(self.read_bytes(address, size, order, fifo=fifo), order) % (1 << bits)

    def _words_for(self, bits: int) -> int:
        return -(-bits // self.bits)

    def _step(self, fifo: bool) -> int:
        return 0 if fifo else self._master.address_step


def open_bus(wiring: Mapping[str, Any], signals: Signals, clock: _pins.Clock) -> Bus:
    """`wiring` has the fields of the manifest's `Bus`."""
    found = {
        wanted["role"]: signal
        for wanted in wiring["signals"]
        if (signal := _find_signal(signals, wiring["prefix"], **wanted))
    }
    native = _pins.BusWiring(found, wiring["address_step"], wiring["read_latency"])
    return Bus(_pins.Bus.open(wiring["kind"], clock, native))


def _find_signal(
    signals: Signals, prefix: str, role: str, name: str, is_input: bool, required: bool
) -> _pins.Signal | None:
    direction, suffix = ("input", "_i") if is_input else ("output", "_o")
    sought = [signals.find(name)] if name else signals.seek(prefix + role, prefix + role + suffix)
    found = [signal for signal in sought if signal.is_input == is_input]
    if len(found) == 1 and found[0].bits <= 64:
        return found[0]
    if sought or required:
        raise CoreError(
            f"the bus's signal {role} must be one {direction} of up to 64 bits, and "
            f"{name or prefix + role} is not; in the manifest's [bus], set prefix, or name its "
            f'pin as in signals = {{ {role} = "my_pin" }}'
        )
    return None
