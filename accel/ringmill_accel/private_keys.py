"""RSA and EC private keys, which sign and agree on secrets."""

from dataclasses import dataclass
from typing import Self

from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_der_public_key,
)

from ringmill_accel import _native
from ringmill_accel.algorithms import ALGORITHMS, OTHER_NAMES, Algorithm
from ringmill_accel.curves import Curve, find_curve
from ringmill_accel.names import Names

PUBLIC_EXPONENT = 65537

PycaPrivateKey = rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey
PycaPublicKey = rsa.RSAPublicKey | ec.EllipticCurvePublicKey


@dataclass(frozen=True, slots=True, eq=False)
class KeyType:
    """RSA of one size, or one curve. Each exists once, so identity is equality."""

    name: str
    bits: int
    pyca_curve: ec.EllipticCurve | None = None
    """None for RSA."""

    @property
    def curve(self) -> Curve:
        return find_curve(self.name)

    def generate(self) -> bytes:
        """A new key, as PKCS#8. Other threads run during the seconds that RSA's may take."""
        if self.pyca_curve:
            return _native.generate_ec_key(self.name)
        return _native.generate_rsa_key(self.bits)

    def load_public_key(self, bare: bytes) -> PycaPublicKey:
        """From a SEC 1 point, or from PKCS#1's DER."""
        if self.pyca_curve:
            return ec.EllipticCurvePublicKey.from_encoded_point(self.pyca_curve, bare)
        key = load_der_public_key(bare)
        assert isinstance(key, rsa.RSAPublicKey)
        return key


class PrivateKey:
    """Parsed once, for any number of uses on any threads. The key must be sound, and its type's."""

    __slots__ = ("native", "pkcs8", "type")

    def __init__(self, key_type: KeyType, pkcs8: bytes) -> None:
        self.type = key_type
        self.pkcs8 = pkcs8
        self.native = _native.PrivateKey(pkcs8)

    @classmethod
    def from_pyca(cls, key_type: KeyType, key: PycaPrivateKey) -> Self:
        return cls(key_type, to_pkcs8(key))


def is_sound(pkcs8: bytes) -> bool:
    """Tests RSA's primes too. Unlike in `cryptography`, other threads run meanwhile."""
    return _native.is_sound_key(pkcs8)


def to_pkcs8(key: PycaPrivateKey) -> bytes:
    return key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())


def rsa_key_from_primes(p: int, q: int) -> rsa.RSAPrivateKey:
    d = rsa.rsa_recover_private_exponent(PUBLIC_EXPONENT, p, q)
    public = rsa.RSAPublicNumbers(PUBLIC_EXPONENT, p * q)
    numbers = rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), public)
    return numbers.private_key(unsafe_skip_rsa_key_validation=True)


KEY_TYPES = (
    *(KeyType(f"RSA-{bits}", bits) for bits in (2048, 3072, 4096)),
    KeyType("P-256", 256, ec.SECP256R1()),
    KeyType("P-384", 384, ec.SECP384R1()),
)
_OTHER_NAMES = {
    alias: each.name for each in KEY_TYPES if each.pyca_curve for alias in each.curve.aliases
}

find_key_type = Names(
    "key type", {each.name: each for each in KEY_TYPES}, "key_type", _OTHER_NAMES
).find

KeyAlgorithm = Algorithm | KeyType
"""What a stored key is for."""

_KEY_ALGORITHMS: tuple[KeyAlgorithm, ...] = (*ALGORITHMS, *KEY_TYPES)
find_key_algorithm = Names(
    "algorithm", {each.name: each for each in _KEY_ALGORITHMS}, aliases=OTHER_NAMES | _OTHER_NAMES
).find
