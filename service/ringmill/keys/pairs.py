"""Recovers a whole key pair from its private half, on the software engine."""

from functools import cache
from hmac import compare_digest

from ringmill_accel import (
    Algorithm,
    Decaps,
    Encaps,
    Engine,
    InvalidArgumentError,
    KeyGen,
    KeyPair,
    open_engine,
)
from ringmill_accel.checks import check_length


@cache
def _software() -> Engine:
    return open_engine("software")


def expand_seed(algorithm: Algorithm, seed: bytes) -> KeyPair:
    return _software().run([KeyGen(algorithm, seed)]).only()


def recover_pair(algorithm: Algorithm, private_key: bytes, field: str) -> KeyPair:
    """Takes the key or its seed, and refuses one that fails a round trip."""
    check_length(
        private_key, field, algorithm.name, algorithm.private_key_size, algorithm.seed_size
    )
    if algorithm.is_seed(private_key):
        return expand_seed(algorithm, private_key)
    public_key = algorithm.recover_public_key(private_key)
    try:
        sent = _software().run([Encaps(algorithm, public_key)]).only()
        received = _software().run([Decaps(algorithm, private_key, sent.ciphertext)]).only()
        if compare_digest(received, sent.shared_secret):
            return KeyPair(public_key, private_key)
    except InvalidArgumentError:
        pass
    raise InvalidArgumentError(
        f"{field} fails a round trip, so it is damaged or no {algorithm.name} key", field
    )
