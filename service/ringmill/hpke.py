"""One HPKE message in base mode (RFC 9180), after its KEM has given the shared secret."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256, SHA384, SHA512, HashAlgorithm
from cryptography.hazmat.primitives.kdf.hkdf import HKDF, HKDFExpand

from ringmill_accel import ALGORITHMS, Algorithm, InvalidArgumentError, UnsupportedError
from ringmill_accel.names import Names

TAG_BYTES = 16

_NONCE_BYTES = 12
_BASE_MODE = b"\0"
_CURVES_BY_POINT_SIZE = {65: ec.SECP256R1(), 97: ec.SECP384R1()}


class Kdf(NamedTuple):
    id: int
    hash: type[HashAlgorithm]


class Aead(NamedTuple):
    id: int
    cipher: Callable[[bytes], AESGCM | ChaCha20Poly1305]
    key_size: int


find_kdf = Names(
    "kdf",
    {"HKDF-SHA256": Kdf(1, SHA256), "HKDF-SHA384": Kdf(2, SHA384), "HKDF-SHA512": Kdf(3, SHA512)},
).find
find_aead = Names(
    "aead",
    {
        "AES-128-GCM": Aead(1, AESGCM, 16),
        "AES-256-GCM": Aead(2, AESGCM, 32),
        "ChaCha20-Poly1305": Aead(3, ChaCha20Poly1305, 32),
    },
).find


def is_enc(kem: Algorithm, enc: bytes) -> bool:
    """Whether the KEM would take it as a ciphertext."""
    if size := kem.checked_point_size:
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(_CURVES_BY_POINT_SIZE[size], enc[-size:])
        except ValueError:
            return False
    return len(enc) == kem.ciphertext_size


def any_enc(kem: Algorithm, public_key: bytes) -> bytes:
    """One that the KEM takes. If it must end in a point, that is the key's own."""
    point = public_key[len(public_key) - kem.checked_point_size :]
    return point.rjust(kem.ciphertext_size, b"\0")


def lacks_id(kem: Algorithm) -> UnsupportedError:
    choices = ", ".join(each.name for each in ALGORITHMS if each.hpke_id)
    return UnsupportedError(
        f"a key of {kem.name} cannot protect data, since HPKE has no id for that KEM; "
        f"make a key of one of these: {choices}",
        "key",
    )


class Suite:
    def __init__(self, kem: Algorithm, kdf: Kdf, aead: Aead) -> None:
        self._hash = kdf.hash()
        self._aead = aead
        ids = b"".join(number.to_bytes(2) for number in (kem.hpke_id, kdf.id, aead.id))
        self._prefix = b"HPKE-v1HPKE" + ids
        self._mode_and_psk = _BASE_MODE + self._extract(b"", b"psk_id_hash")

    def seal(self, shared_secret: bytes, plaintext: bytes, info: bytes) -> bytes:
        """What follows the KEM's ciphertext in the message."""
        key, nonce = self._schedule(shared_secret, info)
        return self._aead.cipher(key).encrypt(nonce, plaintext, None)

    def open(self, shared_secret: bytes, sealed: bytes, info: bytes, aad: bytes) -> bytes:
        key, nonce = self._schedule(shared_secret, info)
        try:
            return self._aead.cipher(key).decrypt(nonce, sealed, aad)
        except InvalidTag:
            raise InvalidArgumentError(
                "the ciphertext does not open: it was changed, or it was made for another key, "
                "context, info or aad",
                "ciphertext",
            ) from None

    def _schedule(self, shared_secret: bytes, info: bytes) -> tuple[bytes, bytes]:
        context = self._mode_and_psk + self._extract(b"", b"info_hash" + info)
        secret = self._extract(shared_secret, b"secret")
        key = self._expand(secret, b"key" + context, self._aead.key_size)
        return key, self._expand(secret, b"base_nonce" + context, _NONCE_BYTES)

    def _extract(self, salt: bytes, labelled: bytes) -> bytes:
        return HKDF.extract(self._hash, salt, self._prefix + labelled)

    def _expand(self, secret: bytes, labelled: bytes, size: int) -> bytes:
        info = size.to_bytes(2) + self._prefix + labelled
        return HKDFExpand(self._hash, size, info).derive(secret)


suite = cache(Suite)
