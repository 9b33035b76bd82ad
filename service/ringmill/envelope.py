"""The ciphertext of `encrypt`: the byte 1, a key version's fingerprint, and an HPKE message."""

from hashlib import sha256

from ringmill import hpke
from ringmill.constants import MAX_PLAINTEXT_BYTES
from ringmill_accel import Algorithm, Encaps, Encapsulation, TooLargeError, open_engine

KDF_NAME, AEAD_NAME = "HKDF-SHA256", "AES-256-GCM"
KDF, AEAD = hpke.find_kdf(KDF_NAME), hpke.find_aead(AEAD_NAME)
FINGERPRINT_BYTES = 8

_FORMAT = b"\1"
_HEADER_BYTES = len(_FORMAT) + FINGERPRINT_BYTES


def fingerprint_of(public_key: bytes) -> bytes:
    return sha256(public_key).digest()[:FINGERPRINT_BYTES]


def check_plaintext_size(size: int, field: str) -> None:
    if size > MAX_PLAINTEXT_BYTES:
        raise TooLargeError(
            f"{field} holds more than the limit of {MAX_PLAINTEXT_BYTES // 2**20} MiB of data; "
            "encrypt larger files with age",
            field,
        )


def seal(
    kem: Algorithm, fingerprint: bytes, sent: Encapsulation, plaintext: bytes, context: bytes
) -> bytes:
    sealed = hpke.suite(kem, KDF, AEAD).seal(sent.shared_secret, plaintext, context)
    return b"".join((_FORMAT, fingerprint, sent.ciphertext, sealed))


def encrypt(kem: Algorithm, public_key: bytes, plaintext: bytes, context: bytes) -> bytes:
    """With no server, on the software engine."""
    if not kem.hpke_id:
        raise hpke.lacks_id(kem)
    sent = open_engine("software").run([Encaps(kem, public_key)]).only()
    return seal(kem, fingerprint_of(public_key), sent, plaintext, context)


def split(ciphertext: bytes) -> tuple[bytes, bytes]:
    """The fingerprint and the HPKE message. Both are empty if it has no header."""
    if len(ciphertext) < _HEADER_BYTES or not ciphertext.startswith(_FORMAT):
        return b"", b""
    return ciphertext[len(_FORMAT) : _HEADER_BYTES], ciphertext[_HEADER_BYTES:]
