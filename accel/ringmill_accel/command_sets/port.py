"""The port's vocabulary, from docs/engines/port.md."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from random import Random
from typing import NamedTuple, Protocol

from ringmill_accel.errors import EngineFaultError

DESCRIBE, WIPE = 0x01, 0x02
OK, UNKNOWN_COMMAND, BAD_ARGUMENT, BAD_LENGTH = range(4)


def status_word(packet: Sequence[int], status: int) -> int:
    return (packet[0] & 0xFF) << 8 | status


def pack(coefficients: Sequence[int], per_word: int, width: int) -> list[int]:
    """Words that each hold so many coefficients, the first in the lowest bits."""
    return [
        sum(c % 2**width << i * width for i, c in enumerate(coefficients[start : start + per_word]))
        for start in range(0, len(coefficients), per_word)
    ]


class Command(NamedTuple):
    """A packet, and what the core must answer."""

    packet: Sequence[int]
    results: Sequence[int] = ()
    status: int = OK
    about: str = ""
    """What it does, for whoever reads of its failure."""

    @property
    def opcode(self) -> int:
        return self.packet[0] & 0xFF

    @property
    def reply(self) -> list[int]:
        return [*self.results, status_word(self.packet, self.status)]

    @property
    def label(self) -> str:
        return f"the command with header {self.packet[0]:#x}" + (self.about and f" ({self.about})")

    def require(self, reply: Sequence[int]) -> None:
        """Raises, naming the first word of the reply that is wrong."""
        for index, (given, right) in enumerate(zip_longest(reply, self.reply)):
            if given != right:
                raise EngineFaultError(
                    f"word {index} of the reply to {self.label} is {_word(given)}, and should be "
                    f"{_word(right)}{', its status word' if index == len(self.results) else ''}"
                )


def _word(word: int | None) -> str:
    return "absent" if word is None else f"{word:#018x}"


def refused(packet: Sequence[int], about: str) -> Command:
    return Command(packet, status=BAD_ARGUMENT, about=about)


Trial = dict[str, list[Command]]
"""Programs that differ only in their secrets, each under a name for those."""
Trials = Iterator[Trial]


class Programs(Protocol):
    """A command set's programs.py. They suit any core that gives `description` for `describe`."""

    @property
    def OPCODES(self) -> range:  # noqa: N802
        """Its own. All others but `describe` and `wipe` are unknown."""

    def sample_program(self, description: Sequence[int], rng: Random) -> list[Command]:
        """Uses each opcode, holds after any reset or wipe, and leaves operands behind.

        It is run many times from Python, so it is kept short.
        """

    def trials(self, description: Sequence[int], rng: Random) -> Trials:
        """From short to long, so that the first failure is one that can be followed by hand."""

    def limits(self, description: Sequence[int], rng: Random) -> list[Command]:
        """For a core fresh from reset: each bound on an argument, from both sides."""

    def fill(self, description: Sequence[int], rng: Random) -> list[Command]:
        """Leaves operands everywhere that the core can keep them."""

    def read_back(self, description: Sequence[int]) -> list[Sequence[int]]:
        """Packets that bring out everything that the core can have kept."""
