"""The items of the calls that protect data: what each asks of the KEM, and makes of its answer."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from ringmill import envelope, hpke
from ringmill.api.items import NamedKeyInputs, StoredKey, decaps_with
from ringmill.api.signing_items import ecdh_inputs, sign_inputs
from ringmill_accel import (
    Decaps,
    Encaps,
    Encapsulation,
    InvalidArgumentError,
    KeyAlgorithm,
    KeyType,
    Operation,
    RingmillError,
)


class DataOperation(StrEnum):
    ENCRYPT = "encrypt"
    DECRYPT = "decrypt"
    REWRAP = "rewrap"
    HPKE_OPEN = "hpke_open"


AnyOperation = Operation | DataOperation

STEPS: dict[AnyOperation, tuple[Operation, ...]] = {
    DataOperation.ENCRYPT: (Operation.ENCAPS,),
    DataOperation.DECRYPT: (Operation.DECAPS,),
    DataOperation.REWRAP: (Operation.DECAPS, Operation.ENCAPS),
    DataOperation.HPKE_OPEN: (Operation.DECAPS,),
    Operation.SIGN: (Operation.SIGN,),
    Operation.ECDH: (Operation.ECDH,),
}
"""Of the operations that only stored keys do. A step finishes with the next one's inputs."""
_KEYS_NEEDED: dict[AnyOperation, str] = {
    Operation.SIGN: "an RSA or EC key",
    Operation.ECDH: "an EC key",
}


def unfit_key(operation: AnyOperation, name: str, algorithm: KeyAlgorithm) -> RingmillError | None:
    """Why a stored key cannot do an operation."""
    if isinstance(algorithm, KeyType):
        if operation is Operation.SIGN or (operation is Operation.ECDH and algorithm.pyca_curve):
            return None
    elif operation not in _KEYS_NEEDED:
        protects = isinstance(operation, DataOperation)
        return hpke.lacks_id(algorithm) if protects and not algorithm.hpke_id else None
    needed = _KEYS_NEEDED.get(operation, "a KEM's key")
    return InvalidArgumentError(
        f"the key {name} is for {algorithm.name}, and {operation} needs {needed}", "key"
    )


@dataclass(slots=True, repr=False)
class Encrypted:
    ciphertext: bytes
    key_version: int


@dataclass(slots=True, repr=False)
class Decrypted:
    plaintext: bytes
    key_version: int


@dataclass(slots=True, repr=False)
class EncryptInputs(NamedKeyInputs):
    plaintext: bytes
    context: bytes

    def item_with(self, stored: StoredKey) -> Encaps:
        return Encaps(stored.algorithm, stored.pair.public_key)

    def finish(self, stored: StoredKey, result: Encapsulation) -> Encrypted:
        kem, fingerprint = stored.algorithm, stored.fingerprint
        ciphertext = envelope.seal(kem, fingerprint, result, self.plaintext, self.context)
        return Encrypted(ciphertext, stored.version)


@dataclass(slots=True, repr=False)
class _MessageInputs(NamedKeyInputs):
    message: bytes
    info: bytes
    aad: bytes = b""
    kdf: hpke.Kdf = envelope.KDF
    aead: hpke.Aead = envelope.AEAD

    def item_with(self, stored: StoredKey) -> Decaps:
        kem = stored.algorithm
        size = len(self.message) - kem.ciphertext_size - hpke.TAG_BYTES
        envelope.check_plaintext_size(size, "ciphertext")
        if not hpke.is_enc(kem, enc := self.message[: kem.ciphertext_size]):
            # It fails later, after the same work, so that no report or metric marks this fault.
            enc, self.message = hpke.any_enc(kem, stored.pair.public_key), b""
        return decaps_with(stored, enc)

    def _open(self, stored: StoredKey, shared_secret: bytes) -> bytes:
        sealed = self.message[stored.algorithm.ciphertext_size :]
        suite = hpke.suite(stored.algorithm, self.kdf, self.aead)
        return suite.open(shared_secret, sealed, self.info, self.aad)


@dataclass(slots=True, repr=False)
class DecryptInputs(_MessageInputs):
    def finish(self, stored: StoredKey, result: bytes) -> Decrypted:
        return Decrypted(self._open(stored, result), stored.version)


@dataclass(slots=True, repr=False)
class RewrapInputs(_MessageInputs):
    def finish(self, stored: StoredKey, result: bytes) -> EncryptInputs:
        return EncryptInputs(self.key, None, self._open(stored, result), self.info)


@dataclass(slots=True, repr=False)
class OpenInputs(_MessageInputs):
    def finish(self, stored: StoredKey, result: bytes) -> bytes:
        return self._open(stored, result)

    def could_decrypt(self, stored: StoredKey) -> bool:
        """The key schedule takes in the suite's ids, and the tag takes in the aad."""
        return (self.kdf, self.aead, self.aad) == (envelope.KDF, envelope.AEAD, b"")


def _encrypt(key: str, plaintext: bytes | None, context: bytes) -> EncryptInputs:
    if plaintext is None:
        raise InvalidArgumentError(
            "plaintext is missing; to encrypt nothing, give an empty one", "plaintext"
        )
    envelope.check_plaintext_size(len(plaintext), "plaintext")
    return EncryptInputs(key, None, plaintext, context)


def _from_envelope(kind: type[_MessageInputs]) -> Callable[..., _MessageInputs]:
    def build(key: str, ciphertext: bytes, context: bytes) -> _MessageInputs:
        fingerprint, message = envelope.split(ciphertext)
        return kind(key, None, message, context, fingerprint=fingerprint)

    return build


def _hpke_open(
    key: str, key_version: int, kdf: str, aead: str, ciphertext: bytes, info: bytes, aad: bytes
) -> OpenInputs:
    return OpenInputs(
        key, key_version, ciphertext, info, aad, hpke.find_kdf(kdf), hpke.find_aead(aead)
    )


DATA_BUILDERS: dict[AnyOperation, Callable[..., NamedKeyInputs]] = {
    DataOperation.ENCRYPT: _encrypt,
    DataOperation.DECRYPT: _from_envelope(DecryptInputs),
    DataOperation.REWRAP: _from_envelope(RewrapInputs),
    DataOperation.HPKE_OPEN: _hpke_open,
    Operation.SIGN: sign_inputs,
    Operation.ECDH: ecdh_inputs,
}
"""Their parameters have the names of the request's fields."""
