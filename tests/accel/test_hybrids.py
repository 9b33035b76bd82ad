"""X-Wing against the plain model of ML-KEM and `cryptography`'s X25519."""

from hashlib import sha3_256, shake_256
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from ringmill_accel import Decaps, Encaps, KeyGen
from tests.models.mlkem import MODELS

pytestmark = pytest.mark.kems("X-Wing")

LATTICE = MODELS["ML-KEM-768"]
PRIVATE_KEY, COINS = Random(1).randbytes(32), Random(2).randbytes(64)
SEEDS = shake_256(PRIVATE_KEY).digest(96)
LATTICE_KEY, _ = LATTICE.keygen(SEEDS[:64])
LATTICE_CIPHERTEXT, LATTICE_SECRET = LATTICE.encaps(LATTICE_KEY, COINS[:32])
RECIPIENT, SENDER = map(X25519PrivateKey.from_private_bytes, (SEEDS[64:], COINS[32:]))
RECIPIENT_POINT, SENDER_POINT = (key.public_key().public_bytes_raw() for key in (RECIPIENT, SENDER))


def combine(*curve_parts):
    return sha3_256(b"".join([LATTICE_SECRET, *curve_parts, rb"\.//^" + b"\\"])).digest()


def test_an_exchange_matches_the_model(kem_engine, kem):
    keys = kem_engine.run([KeyGen(kem, PRIVATE_KEY)]).only()
    assert (keys.public_key, keys.private_key) == (LATTICE_KEY + RECIPIENT_POINT, PRIVATE_KEY)
    sent = kem_engine.run([Encaps(kem, keys.public_key, COINS)]).only()
    secret = combine(SENDER.exchange(RECIPIENT.public_key()), SENDER_POINT, RECIPIENT_POINT)
    assert (sent.ciphertext, sent.shared_secret) == (LATTICE_CIPHERTEXT + SENDER_POINT, secret)
    assert kem_engine.run([Decaps(kem, PRIVATE_KEY, sent.ciphertext)]).only() == secret


@pytest.mark.parametrize("x", [0, 1, 2**255 - 20, 2**255 - 19, 2**255])
def test_a_point_of_small_order_is_no_error(kem_engine, kem, x):
    point = x.to_bytes(32, "little")
    sent = kem_engine.run([Encaps(kem, LATTICE_KEY + point, COINS)]).only()
    assert sent.shared_secret == combine(bytes(32), SENDER_POINT, point)
    received = kem_engine.run([Decaps(kem, PRIVATE_KEY, LATTICE_CIPHERTEXT + point)]).only()
    assert received == combine(bytes(32), point, RECIPIENT_POINT)
