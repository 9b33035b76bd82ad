"""`cryptography`'s HPKE, as the other side of an exchange."""

from hashlib import sha256, shake_256

from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric import ec, mlkem, x25519

KDFS = {
    "HKDF-SHA256": hpke.KDF.HKDF_SHA256,
    "HKDF-SHA384": hpke.KDF.HKDF_SHA384,
    "HKDF-SHA512": hpke.KDF.HKDF_SHA512,
}
AEADS = {
    "AES-128-GCM": hpke.AEAD.AES_128_GCM,
    "AES-256-GCM": hpke.AEAD.AES_256_GCM,
    "ChaCha20-Poly1305": hpke.AEAD.CHACHA20_POLY1305,
}


def _x_wing(seed):
    seeds = shake_256(seed).digest(96)
    return hpke.MLKEM768X25519PrivateKey(
        mlkem.MLKEM768PrivateKey.from_seed_bytes(seeds[:64]),
        x25519.X25519PrivateKey.from_private_bytes(seeds[64:]),
    )


def _with_p384(seed):
    seeds = shake_256(seed).digest(112)
    return hpke.MLKEM1024P384PrivateKey(
        mlkem.MLKEM1024PrivateKey.from_seed_bytes(seeds[:64]),
        ec.derive_private_key(int.from_bytes(seeds[64:]), ec.SECP384R1()),
    )


KEMS = {
    "ML-KEM-768": (hpke.KEM.MLKEM768, 64, mlkem.MLKEM768PrivateKey.from_seed_bytes),
    "ML-KEM-1024": (hpke.KEM.MLKEM1024, 64, mlkem.MLKEM1024PrivateKey.from_seed_bytes),
    "X-Wing": (hpke.KEM.MLKEM768_X25519, 32, _x_wing),
    "MLKEM1024-P384": (hpke.KEM.MLKEM1024_P384, 32, _with_p384),
}


def header(public_key):
    """What stands before the HPKE message in a ciphertext of `encrypt`."""
    return b"\1" + sha256(public_key).digest()[:8]


class PeerKey:
    """A key that `cryptography` holds, and that a server can import from `seed`."""

    def __init__(self, kem):
        self._kem, size, make = KEMS[kem]
        self.seed = shake_256(kem.encode()).digest(size)
        self.private = make(self.seed)

    def suite(self, kdf="HKDF-SHA256", aead="AES-256-GCM"):
        return hpke.Suite(self._kem, KDFS[kdf], AEADS[aead])

    def seal(self, plaintext, info=b"", **suite):
        return self.suite(**suite).encrypt(plaintext, self.private.public_key(), info)

    def open(self, message, info=b""):
        return self.suite().decrypt(message, self.private, info)
