"""Encrypts a record with `cryptography` alone, and has Ringmill decrypt it."""

import hashlib
import os
import sys

from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PublicKey

from ringmill import Client

SUITE = hpke.Suite(hpke.KEM.MLKEM768, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_256_GCM)


def encrypt(public_key: bytes, plaintext: bytes, context: bytes) -> bytes:
    """It needs no server."""
    fingerprint = hashlib.sha256(public_key).digest()[:8]
    message = SUITE.encrypt(plaintext, MLKEM768PublicKey.from_public_bytes(public_key), context)
    return b"\1" + fingerprint + message


name, context = sys.argv[1], b"order-17"
with Client(os.environ.get("RINGMILL_TARGET", "127.0.0.1:50051"), timeout=30) as client:
    ciphertext = encrypt(client.get_key(name).public_key, b"Two tickets, row F", context)
    print(client.decrypt(name, ciphertext, context).plaintext.decode())
