"""RSA and EC keys as the store keeps them: PKCS#8, beside PKCS#1's public key or a SEC 1 point."""

import re

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    PublicFormat,
    load_der_private_key,
)

from ringmill_accel import KEY_TYPES, InvalidArgumentError, KeyPair, KeyType
from ringmill_accel.private_keys import PUBLIC_EXPONENT, PycaPrivateKey, is_sound, to_pkcs8

_RSA_TYPES = {each.bits: each for each in KEY_TYPES if not each.pyca_curve}
_EC_TYPES = {each.pyca_curve.name: each for each in KEY_TYPES if each.pyca_curve}

_RSA_FAMILY = rb"\x30.\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x01"
# `cryptography` calls the first damaged, and reads the second without its restriction.
_REFUSED_FORMS = {
    rb"(\x30\x82..\x02\x01\x00%b\x01\x05\x00\x04\x82..)?\x30\x82..\x02\x01\x01\x02" % _RSA_FAMILY: (
        "is an RSA key with more than two primes, and a stored one has two"
    ),
    rb"\x30\x82..\x02\x01\x00%b\x0a" % _RSA_FAMILY: (
        "is an RSA key that is restricted to PSS, which the store could not enforce"
    ),
}


def generate_pair(key_type: KeyType) -> KeyPair:
    return _pair(_load(key_type.generate(), "the new key"))


def read_pair(der: bytes, field: str) -> tuple[KeyType, KeyPair]:
    """From PKCS#8, PKCS#1 or SEC 1. Testing the primes of a long key is slow, so it comes last."""
    for sign, problem in _REFUSED_FORMS.items():
        if re.match(sign, der, re.DOTALL):
            raise InvalidArgumentError(f"{field} {problem}", field)
    key = _load(der, field)
    key_type, pair = _type_of(key, field), _pair(key)
    if not is_sound(pair.private_key):
        raise InvalidArgumentError(f"{field} is damaged: its parts are not those of one key", field)
    return key_type, pair


def public_key_info(key_type: KeyType, public_key: bytes) -> bytes:
    key = key_type.load_public_key(public_key)
    return key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)


def _load(der: bytes, field: str) -> PycaPrivateKey:
    try:
        key = load_der_private_key(der, None, unsafe_skip_rsa_key_validation=True)
    except UnsupportedAlgorithm:
        key = None
    except (ValueError, TypeError):
        raise InvalidArgumentError(
            f"{field} is not a PKCS#8 private key, nor one of PKCS#1 or SEC 1, or it is damaged",
            field,
        ) from None
    if not isinstance(key, rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey):
        raise InvalidArgumentError(
            f"{field} is no ML-KEM key, and none of X-Wing, RSA, P-256 or P-384", field
        )
    return key


def _type_of(key: PycaPrivateKey, field: str) -> KeyType:
    if isinstance(key, ec.EllipticCurvePrivateKey):
        if key.curve.name in _EC_TYPES:
            return _EC_TYPES[key.curve.name]
        problem = f"is a key on {key.curve.name}, and a stored EC key is on P-256 or P-384"
    elif key.key_size not in _RSA_TYPES:
        problem = f"is an RSA key of {key.key_size} bits, and a stored one has 2048, 3072 or 4096"
    elif key.public_key().public_numbers().e != PUBLIC_EXPONENT:
        problem = f"is an RSA key whose public exponent is not {PUBLIC_EXPONENT}, as it must be"
    else:
        return _RSA_TYPES[key.key_size]
    raise InvalidArgumentError(f"{field} {problem}", field)


def _pair(key: PycaPrivateKey) -> KeyPair:
    if isinstance(key, rsa.RSAPrivateKey):
        public_key = key.public_key().public_bytes(Encoding.DER, PublicFormat.PKCS1)
    else:
        public_key = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return KeyPair(public_key, to_pkcs8(key))
