"""Recovers a whole key pair from its private half, on the software engine."""

from collections.abc import Sequence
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
    PolyMultiply,
    Ring,
    Shape,
    open_engine,
)
from ringmill_accel.checks import check_length

_HASH_BYTES = 32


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
    if len(private_key) == algorithm.seed_size or algorithm.name == "X-Wing":
        return expand_seed(algorithm, private_key)
    public_key = _public_key(algorithm, private_key)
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


def _public_key(algorithm: Algorithm, private_key: bytes) -> bytes:
    """All but NTRU keep it in the private key, before a rejection secret and a hash."""
    if algorithm.ring.shape is Shape.CYCLIC:
        inverse = private_key[-_HASH_BYTES - algorithm.public_key_size : -_HASH_BYTES]
        return _ntru_public_key(algorithm.ring, inverse)
    streamlined = algorithm.name.startswith("sntrup")
    tail = _HASH_BYTES + ((algorithm.ring.n + 3) // 4 if streamlined else _HASH_BYTES)
    return private_key[-tail - algorithm.public_key_size : -tail]


def _ntru_public_key(ring: Ring, packed_inverse: bytes) -> bytes:
    """NTRU keeps 1/h modulo q and Φ = (x^n - 1)/(x - 1). That is as public as h itself."""
    n, q, width = ring.n, ring.q, ring.q.bit_length() - 1

    def multiply(a: Sequence[int], b: Sequence[int]) -> list[int]:
        return _software().run([PolyMultiply(Shape.CYCLIC, q, a, b)]).only()

    packed = int.from_bytes(packed_inverse, "little")
    inverse = [(packed >> width * i) % q for i in range(n - 1)] + [0]
    bits = _invert_binary(sum(c % 2 << i for i, c in enumerate(inverse)), modulus=2**n - 1)
    h = [bits >> i & 1 for i in range(n)]
    for _ in range(width.bit_length()):  # Newton's step doubles the bits that are right.
        excess = multiply(h, multiply(h, inverse))
        h = [(2 * c - e) % q for c, e in zip(h, excess, strict=True)]
    # Of the polynomials that are equal modulo Φ, h is the one whose coefficients add up to 0.
    offset = sum(h) * pow(n, -1, q)
    packed = sum((c - offset) % q << width * i for i, c in enumerate(h[:-1]))
    return packed.to_bytes(len(packed_inverse), "little")


def _invert_binary(value: int, modulus: int) -> int:
    """Euclid's algorithm on polynomials over GF(2), held as their bits."""
    a, b, a_factor, b_factor = value, modulus, 1, 0
    while a > 1:
        if a.bit_length() < b.bit_length():
            a, b, a_factor, b_factor = b, a, b_factor, a_factor
        shift = a.bit_length() - b.bit_length()
        a ^= b << shift
        a_factor ^= b_factor << shift
    return a_factor
