"""The items of `sign` and `ecdh`, which use stored RSA and EC keys."""

import hashlib
from dataclasses import dataclass
from typing import Protocol

from ringmill.api.items import NamedKeyInputs
from ringmill_accel import Ecdh, InvalidArgumentError, PrivateKey, Scheme, Sign
from ringmill_accel.checks import check_length
from ringmill_accel.names import Names
from ringmill_accel.operations.signatures import find_scheme

find_hash = Names("hash", {name: name for name in ("sha256", "sha384", "sha512")}).find


class StoredPrivateKey(Protocol):
    @property
    def version(self) -> int: ...
    @property
    def pair(self) -> PrivateKey: ...


@dataclass(slots=True, repr=False)
class Signed:
    signature: bytes
    key_version: int


@dataclass(slots=True, repr=False)
class SignInputs(NamedKeyInputs):
    scheme: Scheme
    digest: bytes

    def item_with(self, stored: StoredPrivateKey) -> Sign:
        return Sign(stored.pair, self.scheme, self.digest)

    def finish(self, stored: StoredPrivateKey, result: bytes) -> Signed:
        return Signed(result, stored.version)


@dataclass(slots=True, repr=False)
class EcdhInputs(NamedKeyInputs):
    peer: bytes

    def item_with(self, stored: StoredPrivateKey) -> Ecdh:
        return Ecdh(stored.pair, self.peer)


def sign_inputs(
    key: str,
    key_version: int | None,
    scheme: str,
    hash: str,
    message: bytes | None,
    digest: bytes,
) -> SignInputs:
    found, hasher = find_scheme(scheme), hashlib.new(find_hash(hash))
    if (message is None) == (not digest):
        raise InvalidArgumentError("give either message or digest", "message")
    if message is None:
        check_length(digest, "digest", hasher.name, hasher.digest_size)
        return SignInputs(key, key_version, found, digest)
    hasher.update(message)
    return SignInputs(key, key_version, found, hasher.digest())


def ecdh_inputs(key: str, key_version: int, peer: bytes) -> EcdhInputs:
    return EcdhInputs(key, key_version, peer)
