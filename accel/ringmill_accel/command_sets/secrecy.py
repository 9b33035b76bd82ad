"""Which bits of a command are secret. A core's cycles may depend on all the others."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import cast


@dataclass(frozen=True)
class Secrecy:
    """Operands are secret and headers are public, but for these exceptions."""

    secret_header_bits: Mapping[int, int] = field(default_factory=dict)
    """A mask over the header, by opcode."""
    public_operands: tuple[int, ...] = ()
    """The opcodes whose operand words are public."""


def find_secrecy(command_set: str) -> Secrecy:
    """Each command set's folder states it, as `SECRECY` in `secrecy.py`."""
    return cast(Secrecy, import_module(f"{__package__}.{command_set}.secrecy").SECRECY)
