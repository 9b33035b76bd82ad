"""The key files of stored keys: PKCS#8 and SubjectPublicKeyInfo.

Of ML-KEM's and X-Wing's, `cryptography` loads only some, so only its DER codec is used.
"""

from hmac import compare_digest
from typing import Annotated, NamedTuple

from cryptography.hazmat import asn1
from cryptography.x509 import ObjectIdentifier

from ringmill.keys import rsa_and_ec
from ringmill.keys.pairs import expand_seed, recover_pair
from ringmill.text import write_base64
from ringmill_accel import (
    ALGORITHMS,
    Algorithm,
    InvalidArgumentError,
    KeyAlgorithm,
    KeyPair,
    KeyType,
)
from ringmill_accel.checks import check_length

_IDENTIFIERS = {kem: ObjectIdentifier(kem.oid) for kem in ALGORITHMS if kem.oid}
_ALGORITHMS = {identifier: algorithm for algorithm, identifier in _IDENTIFIERS.items()}
_ENCODED_IDENTIFIERS = [asn1.encode_der(identifier) for identifier in _ALGORITHMS]
_IDENTIFIER_END = 24
_SEED_TAG, _OCTET_STRING_TAG = b"\x80", b"\x04"


class KeyFile(NamedTuple):
    algorithm: Algorithm
    key: bytes
    """Bare. Of a private key, the seed if the file has it."""


@asn1.sequence
class _AlgorithmIdentifier:
    algorithm: ObjectIdentifier
    parameters: asn1.Null | ObjectIdentifier | None
    """A KEM has none. They are read so that an RSA or EC key is refused as what it is."""


@asn1.sequence
class _PublicKeyInfo:
    algorithm: _AlgorithmIdentifier
    public_key: asn1.BitString


@asn1.sequence
class _Attribute:
    kind: ObjectIdentifier
    values: asn1.TLV


@asn1.sequence
class _PrivateKeyInfo:
    version: int
    algorithm: _AlgorithmIdentifier
    private_key: bytes
    attributes: Annotated[asn1.SetOf[_Attribute] | None, asn1.Implicit(0)]
    public_key: Annotated[asn1.BitString | None, asn1.Implicit(1)]


@asn1.sequence
class _BothForms:
    seed: bytes
    expanded: bytes


def public_key_pem(algorithm: KeyAlgorithm, public_key: bytes) -> str:
    """Empty for a KEM that has no such file."""
    if isinstance(algorithm, KeyType) and public_key:
        der = rsa_and_ec.public_key_info(algorithm, public_key)
    elif isinstance(algorithm, Algorithm) and algorithm.oid and public_key:
        identifier = _AlgorithmIdentifier(algorithm=_IDENTIFIERS[algorithm], parameters=None)
        info = _PublicKeyInfo(algorithm=identifier, public_key=asn1.BitString(public_key, 0))
        der = asn1.encode_der(info)
    else:
        return ""
    body = write_base64(der)
    lines = [body[start : start + 64] for start in range(0, len(body), 64)]
    return "\n".join(["-----BEGIN PUBLIC KEY-----", *lines, "-----END PUBLIC KEY-----\n"])


def read_public_key(der: bytes, field: str) -> KeyFile:
    try:
        info = asn1.decode_der(_PublicKeyInfo, der)
    except ValueError:
        raise InvalidArgumentError(f"{field} is not a SubjectPublicKeyInfo file", field) from None
    algorithm, key = _algorithm(info.algorithm, field), info.public_key.as_bytes()
    check_length(key, field, algorithm.name, algorithm.public_key_size)
    return KeyFile(algorithm, key)


def read_private_key(der: bytes, field: str) -> KeyFile:
    """Reads the seed, the expanded key, or both, which must agree."""
    try:
        info = asn1.decode_der(_PrivateKeyInfo, der)
        algorithm = _algorithm(info.algorithm, field)
        seed, expanded = _seed_and_expanded(algorithm, info.private_key)
    except ValueError:
        raise InvalidArgumentError(f"{field} is not a PKCS#8 private key", field) from None
    if expanded is not None:
        check_length(expanded, field, algorithm.name, algorithm.private_key_size)
    if seed is not None:
        check_length(seed, field, f"an {algorithm.name} seed", algorithm.seed_size)
    if seed and expanded and not compare_digest(expand_seed(algorithm, seed).private_key, expanded):
        raise InvalidArgumentError(
            f"{field} holds a seed and an expanded key that do not agree, so it is damaged", field
        )
    return KeyFile(algorithm, seed or expanded or b"")


def read_any_pair(der: bytes, field: str) -> tuple[KeyAlgorithm, KeyPair]:
    """From the private key of a KEM, of RSA or on a curve. It checks that the key is sound."""
    if not any(identifier in der[:_IDENTIFIER_END] for identifier in _ENCODED_IDENTIFIERS):
        return rsa_and_ec.read_pair(der, field)
    kem, key = read_private_key(der, field)
    return kem, recover_pair(kem, key, field)


def _seed_and_expanded(kem: Algorithm, inner: bytes) -> tuple[bytes | None, bytes | None]:
    """Before the standard's three forms, keys were written bare, or in an OCTET STRING.

    Some had the public key after them. No two of these forms have the same length.
    """
    joined_size = kem.private_key_size + kem.public_key_size
    if len(inner) not in {kem.seed_size, kem.private_key_size, joined_size} - {0}:
        if inner.startswith(_SEED_TAG):
            return asn1.decode_der(bytes, _OCTET_STRING_TAG + inner[1:]), None
        if not inner.startswith(_OCTET_STRING_TAG):
            both = asn1.decode_der(_BothForms, inner)
            return both.seed, both.expanded
        inner = asn1.decode_der(bytes, inner)
    if len(inner) == kem.seed_size:
        return inner, None
    private_key, public_key = inner[: kem.private_key_size], inner[kem.private_key_size :]
    if len(inner) == joined_size and kem.recover_public_key(private_key) == public_key:
        return None, private_key
    return None, inner


def require_algorithm(found: KeyAlgorithm, expected: KeyAlgorithm | None, field: str) -> None:
    if expected not in (None, found):
        raise InvalidArgumentError(
            f"{field} is {'a' if found.name.startswith('P') else 'an'} {found.name} key; "
            "name that algorithm, or none",
            "algorithm",
        )


def _algorithm(identifier: _AlgorithmIdentifier, field: str) -> Algorithm:
    if identifier.algorithm not in _ALGORITHMS or identifier.parameters is not None:
        raise InvalidArgumentError(
            f"{field} is no ML-KEM key, and no X-Wing key: "
            f"its algorithm is {identifier.algorithm.dotted_string}",
            field,
        )
    return _ALGORITHMS[identifier.algorithm]
