"""What an RSA or EC private key does: it signs, or agrees on a secret."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Self

from cryptography.hazmat.primitives.asymmetric import ec

from ringmill_accel import _native
from ringmill_accel.errors import InvalidArgumentError, RingmillError
from ringmill_accel.names import Names
from ringmill_accel.operations.item import Item, KnownAnswer, NativeCall, Results, read_rows
from ringmill_accel.private_keys import KeyType, PrivateKey, find_key_type, rsa_key_from_primes

_DIGEST_SIZES = (32, 48, 64)
_CUBIC_BIT_SECONDS = 1e-13
_CURVE_SECONDS = {256: 0.15e-3, 384: 1.5e-3}


class Scheme(StrEnum):
    RSA_PSS = "rsa-pss"
    """With MGF1 on the digest's hash, and a salt as long as the digest."""
    RSA_PKCS1 = "rsa-pkcs1"
    ECDSA = "ecdsa"


find_scheme = Names("scheme", {scheme.value: scheme for scheme in Scheme}).find
_NATIVE_SCHEMES = {scheme: _native.Scheme[scheme.name] for scheme in Scheme}


def schemes_of(key_type: KeyType) -> tuple[Scheme, ...]:
    """The first is the one to prefer."""
    return (Scheme.ECDSA,) if key_type.pyca_curve else (Scheme.RSA_PSS, Scheme.RSA_PKCS1)


def require_scheme(key_type: KeyType, scheme: Scheme) -> None:
    if scheme not in (schemes := schemes_of(key_type)):
        raise InvalidArgumentError(
            f"the key is for {key_type.name}, so scheme must be "
            f"{' or '.join(schemes)}, not {scheme}",
            "scheme",
        )


@dataclass(slots=True, repr=False)
class Sign(Item[bytes]):
    """Gives RSA's signature in as many bytes as the modulus has, or ECDSA's as DER.

    A salt or a nonce never comes from `Call.random`, so no replay can repeat or reveal one.
    """

    key: PrivateKey
    scheme: Scheme
    digest: bytes
    """Of SHA-256, SHA-384 or SHA-512. Its length says which."""

    def check(self) -> None:
        require_scheme(self.key.type, self.scheme)
        if len(self.digest) not in _DIGEST_SIZES:
            raise InvalidArgumentError("digest must have 32, 48 or 64 bytes", "digest")

    @classmethod
    def run_natively(cls, items: Sequence[Self], native: NativeCall) -> Results[bytes]:
        inputs = [(item.key.native, _NATIVE_SCHEMES[item.scheme], item.digest) for item in items]
        rows = zip(items, _native.sign(native.run, inputs), strict=True)
        return [row if isinstance(row, RingmillError) else item._trim(*row) for item, row in rows]

    def _trim(self, row: bytes) -> bytes:
        """A row has room for the longest DER."""
        return row[: 2 + row[1]] if self.scheme is Scheme.ECDSA else row

    def agree(self, one: bytes, other: bytes) -> bool:
        """Two signatures of one digest differ by their salts or nonces."""
        verifies, scheme = self.key.native.verifies, _NATIVE_SCHEMES[self.scheme]
        return one == other or all(verifies(each, scheme, self.digest) for each in (one, other))

    def software_seconds(self) -> float:
        bits = self.key.type.bits
        return _CURVE_SECONDS.get(bits, _CUBIC_BIT_SECONDS * bits**3)

    @classmethod
    def known_answers(cls) -> Iterator[KnownAnswer]:
        yield _short_signature()


@dataclass(slots=True, repr=False)
class Ecdh(Item[bytes]):
    """Gives the x-coordinate of the shared point."""

    key: PrivateKey
    peer: bytes
    """A point in SEC 1's form, compressed or not."""

    def check(self) -> None:
        """The binding checks the point, since decompressing it is a good part of the work."""
        if not self.key.type.pyca_curve:
            raise InvalidArgumentError(f"ecdh needs an EC key, not {self.key.type.name}", "key")

    @classmethod
    def run_natively(cls, items: Sequence[Self], native: NativeCall) -> Results[bytes]:
        inputs = [(item.key.native, item.peer) for item in items]
        return read_rows(bytes, _native.ecdh(native.run, inputs))

    def software_seconds(self) -> float:
        return _CURVE_SECONDS[self.key.type.bits]

    @classmethod
    def known_answers(cls) -> Iterator[KnownAnswer]:
        """With the generator as the peer, the secret is the public key's own x."""
        key = ec.derive_private_key(0xC0FFEE, ec.SECP256R1())
        generator = "036b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"
        item = cls(PrivateKey.from_pyca(find_key_type("P-256"), key), bytes.fromhex(generator))
        yield KnownAnswer(item, key.public_key().public_numbers().x.to_bytes(32))


@cache
def _short_signature() -> KnownAnswer:
    """By the shortest key that has room for SHA-256, so that a core is soon done."""
    key = rsa_key_from_primes(2**256 - 189, 2**256 - 357)
    numbers, digest = key.private_numbers(), hashlib.sha256().digest()
    padded = bytes.fromhex("0001" + "ff" * 10 + "003031300d060960864801650304020105000420") + digest
    signature = pow(int.from_bytes(padded), numbers.d, numbers.public_numbers.n).to_bytes(64)
    item = Sign(PrivateKey.from_pyca(KeyType("RSA-512", 512), key), Scheme.RSA_PKCS1, digest)
    return KnownAnswer(item, signature)
