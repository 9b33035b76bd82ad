"""Answers from outside Ringmill's engines: from Python's integers, and from `cryptography`."""

from collections.abc import Callable, Sequence

from cryptography.hazmat.primitives.asymmetric import ec, mlkem

from ringmill_accel.rings import Shape

MlKemKey = mlkem.MLKEM768PrivateKey | mlkem.MLKEM1024PrivateKey

MLKEM_FROM_SEED: dict[str, Callable[[bytes], MlKemKey]] = {
    "ML-KEM-768": mlkem.MLKEM768PrivateKey.from_seed_bytes,
    "ML-KEM-1024": mlkem.MLKEM1024PrivateKey.from_seed_bytes,
}
CURVES: dict[str, ec.EllipticCurve] = {
    "P-192": ec.SECP192R1(),
    "P-224": ec.SECP224R1(),
    "P-256": ec.SECP256R1(),
    "P-384": ec.SECP384R1(),
    "P-521": ec.SECP521R1(),
    "secp256k1": ec.SECP256K1(),
    "brainpoolP256r1": ec.BrainpoolP256R1(),
}
# A sum of 4,096 products of 16-bit residues has 44 bits.
_SLOT_BYTES = 6


def generator_multiple(curve: ec.EllipticCurve, scalar: int) -> tuple[int, int]:
    point = ec.derive_private_key(scalar % curve.group_order, curve).public_key().public_numbers()
    return point.x, point.y


def binary_product(a: int, b: int, polynomial: int) -> int:
    """In GF(2^m), by Horner's rule. `a` is already reduced."""
    product = 0
    for bit in f"{b:b}":
        product <<= 1
        product = min(product, product ^ polynomial) ^ (a if bit == "1" else 0)
    return product


def ring_product(shape: Shape, q: int, a: Sequence[int], b: Sequence[int]) -> list[int]:
    """By Kronecker's substitution: one product of integers, with a slot for each coefficient."""

    def pack(polynomial: Sequence[int]) -> int:
        slots = ((term % q).to_bytes(_SLOT_BYTES, "little") for term in polynomial)
        return int.from_bytes(b"".join(slots), "little")

    n = len(a)
    packed = (pack(a) * pack(b)).to_bytes(2 * n * _SLOT_BYTES, "little")
    terms = [
        int.from_bytes(packed[start : start + _SLOT_BYTES], "little")
        for start in range(0, len(packed), _SLOT_BYTES)
    ]
    for i, excess in enumerate(terms[n:-1]):
        terms[i] += -excess if shape is Shape.NEGACYCLIC else excess
        if shape is Shape.NTRU_PRIME:
            terms[i + 1] += excess
    return [term % q for term in terms[:n]]
