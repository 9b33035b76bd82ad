"""A KEM's three operations. Their known answers are in self_test.py, for each algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from ringmill_accel import _native
from ringmill_accel.algorithms import Algorithm
from ringmill_accel.checks import check_length
from ringmill_accel.operations.item import (
    COEFFICIENT_SECONDS,
    Item,
    NativeCall,
    Result,
    Results,
    read_rows,
)

# Only key generation inverts.
_KEYGEN_COEFFICIENT_SECONDS = 0.4e-6
_POINT_SECONDS = {"X-Wing": 50e-6, "MLKEM768-P256": 80e-6, "MLKEM1024-P384": 250e-6}
"""For one multiplication on a hybrid's curve."""


# These two are not frozen, which would triple the time that it takes to make one.
@dataclass(slots=True, unsafe_hash=True)
class KeyPair:
    public_key: bytes
    private_key: bytes = field(repr=False)
    seed: bytes = field(default=b"", repr=False)
    """The private key's short form; empty where the scheme has none."""


@dataclass(slots=True, unsafe_hash=True)
class Encapsulation:
    ciphertext: bytes
    shared_secret: bytes = field(repr=False)


@dataclass(slots=True, repr=False)
class KemItem(Item[Result]):
    algorithm: Algorithm

    @property
    def products(self) -> int:
        """Its passes through a multiplier that takes a small operand, roughly."""
        raise NotImplementedError

    def software_seconds(self) -> float:
        kem = self.algorithm
        return kem.ring.n * COEFFICIENT_SECONDS + 2 * _POINT_SECONDS.get(kem.name, 0)


@dataclass(slots=True, repr=False)
class KeyGen(KemItem[KeyPair]):
    randomness: bytes | None = None
    """For tests: all of the scheme's draws, joined."""

    @property
    def products(self) -> int:
        return self.algorithm.products.keygen

    def check(self) -> None:
        """Only the scheme knows how much randomness it draws."""

    @classmethod
    def run_natively(cls, items: Sequence[Self], native: NativeCall) -> Results[KeyPair]:
        kem = native.schemes.find_kem(items[0].algorithm.name)
        inputs = [item.randomness for item in items]
        return read_rows(KeyPair, kem.keygen(native.run, inputs, native.random))

    def software_seconds(self) -> float:
        kem = self.algorithm
        return kem.ring.n * _KEYGEN_COEFFICIENT_SECONDS + _POINT_SECONDS.get(kem.name, 0)


@dataclass(slots=True, repr=False)
class Encaps(KemItem[Encapsulation]):
    public_key: bytes
    randomness: bytes | None = None

    @property
    def products(self) -> int:
        return self.algorithm.products.encaps

    def check(self) -> None:
        kem = self.algorithm
        check_length(self.public_key, "public_key", kem.name, kem.public_key_size)

    @classmethod
    def run_natively(cls, items: Sequence[Self], native: NativeCall) -> Results[Encapsulation]:
        kem = native.schemes.find_kem(items[0].algorithm.name)
        inputs = [(item.public_key, item.randomness) for item in items]
        return read_rows(Encapsulation, kem.encaps(native.run, inputs, native.random))


@dataclass(slots=True, repr=False)
class Decaps(KemItem[bytes]):
    """Gives the shared secret. A seed may stand in for the private key."""

    private_key: bytes
    ciphertext: bytes
    seed: bytes = b""
    """Of a full `private_key`, where it is known, for engines that take only seeds."""
    parsed: _native.ParsedKey | None = field(default=None, compare=False)
    """From `Algorithm.parse(private_key)`. It makes `software` quicker, and changes no result."""

    @property
    def products(self) -> int:
        kem = self.algorithm
        return kem.products.decaps + (kem.products.keygen if kem.is_seed(self.private_key) else 0)

    def software_seconds(self) -> float:
        spared = _POINT_SECONDS.get(self.algorithm.name, 0) if self.parsed else 0
        return KemItem.software_seconds(self) - spared

    def check(self) -> None:
        kem = self.algorithm
        check_length(self.private_key, "private_key", kem.name, kem.private_key_size, kem.seed_size)
        check_length(self.ciphertext, "ciphertext", kem.name, kem.ciphertext_size)

    @classmethod
    def run_natively(cls, items: Sequence[Self], native: NativeCall) -> Results[bytes]:
        kem = native.schemes.find_kem(items[0].algorithm.name)
        inputs = [(item.private_key, item.ciphertext, item.parsed) for item in items]
        return read_rows(bytes, kem.decaps(native.run, inputs))
