"""What an engine can be asked to do: one class for each operation, and their results.

Anything that may be secret is left out of `repr`, so that it cannot reach a log by accident.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar, Generic, TypeVar

from ringmill_accel.algorithms import Algorithm
from ringmill_accel.checks import check_integer, check_length, check_modulus

Result = TypeVar("Result")


class Operation(StrEnum):
    """Each value is also the name of the `Engine` method that does the operation."""

    KEYGEN = "keygen"
    ENCAPS = "encaps"
    DECAPS = "decaps"
    MODEXP = "modexp"
    FIELD_MULTIPLY = "field_multiply"


@dataclass(frozen=True, slots=True)
class KeyPair:
    public_key: bytes
    private_key: bytes = field(repr=False)
    seed: bytes = field(default=b"", repr=False)
    """The private key's short form; empty where the scheme has none."""


@dataclass(frozen=True, slots=True)
class Encapsulation:
    ciphertext: bytes
    shared_secret: bytes = field(repr=False)


class Item(ABC, Generic[Result]):
    """One operation with its inputs. An engine takes a batch of them."""

    __slots__ = ()
    operation: ClassVar[Operation]

    @abstractmethod
    def check(self) -> None:
        """Raises if no engine could run this item."""


@dataclass(slots=True, repr=False)
class KemItem(Item[Result]):
    algorithm: Algorithm


@dataclass(slots=True, repr=False)
class KeyGen(KemItem[KeyPair]):
    operation = Operation.KEYGEN
    randomness: bytes | None = None
    """For tests: all of the scheme's draws, joined."""

    def check(self) -> None:
        """Only the scheme knows how much randomness it draws."""


@dataclass(slots=True, repr=False)
class Encaps(KemItem[Encapsulation]):
    operation = Operation.ENCAPS
    public_key: bytes
    randomness: bytes | None = None

    def check(self) -> None:
        kem = self.algorithm
        check_length(self.public_key, "public_key", kem.name, kem.public_key_size)


@dataclass(slots=True, repr=False)
class Decaps(KemItem[bytes]):
    """Gives the shared secret. A seed may stand in for the private key."""

    operation = Operation.DECAPS
    private_key: bytes
    ciphertext: bytes

    def check(self) -> None:
        kem = self.algorithm
        check_length(self.private_key, "private_key", kem.name, kem.private_key_size, kem.seed_size)
        check_length(self.ciphertext, "ciphertext", kem.name, kem.ciphertext_size)


@dataclass(slots=True, repr=False)
class ModExp(Item[bytes]):
    """Gives base ** exponent % modulus, big-endian, in as many bytes as the modulus has."""

    operation = Operation.MODEXP
    base: int
    exponent: int
    modulus: int

    def check(self) -> None:
        check_integer(self.base, "base")
        check_integer(self.exponent, "exponent")
        check_modulus(self.modulus)


@dataclass(slots=True, repr=False)
class FieldMultiply(Item[bytes]):
    """Gives a * b % modulus, big-endian, in as many bytes as the modulus has."""

    operation = Operation.FIELD_MULTIPLY
    a: int
    b: int
    modulus: int

    def check(self) -> None:
        check_integer(self.a, "a")
        check_integer(self.b, "b")
        check_modulus(self.modulus)
