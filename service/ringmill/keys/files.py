"""ML-KEM's key files: PKCS#8 and SubjectPublicKeyInfo, in PEM or DER.

`cryptography` loads neither ML-KEM-512 nor an expanded key, so only its DER codec is used.
"""

import re
from hmac import compare_digest
from typing import Annotated, NamedTuple

from cryptography.hazmat import asn1
from cryptography.x509 import ObjectIdentifier

from ringmill.keys.pairs import expand_seed
from ringmill.text import read_base64, write_base64
from ringmill_accel import ALGORITHMS, Algorithm, InvalidArgumentError
from ringmill_accel.checks import check_length

PRIVATE_LABEL = "PRIVATE KEY"
PUBLIC_LABEL = "PUBLIC KEY"

_IDENTIFIERS = {kem: ObjectIdentifier(kem.oid) for kem in ALGORITHMS if kem.oid}
_ALGORITHMS = {identifier: algorithm for algorithm, identifier in _IDENTIFIERS.items()}
_SEED_TAG, _OCTET_STRING_TAG = b"\x80", b"\x04"


class KeyFile(NamedTuple):
    algorithm: Algorithm
    key: bytes
    """Bare. Of a private key, the seed if the file has it."""


@asn1.sequence
class _AlgorithmIdentifier:
    algorithm: ObjectIdentifier
    parameters: asn1.Null | ObjectIdentifier | None
    """ML-KEM has none. They are read so that an RSA or EC key is refused as what it is."""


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


def public_key_pem(algorithm: Algorithm, public_key: bytes) -> str:
    """Empty for a KEM that has no such file."""
    if algorithm not in _IDENTIFIERS or not public_key:
        return ""
    identifier = _AlgorithmIdentifier(algorithm=_IDENTIFIERS[algorithm], parameters=None)
    info = _PublicKeyInfo(algorithm=identifier, public_key=asn1.BitString(public_key, 0))
    body = write_base64(asn1.encode_der(info))
    lines = [body[start : start + 64] for start in range(0, len(body), 64)]
    return "\n".join([f"-----BEGIN {PUBLIC_LABEL}-----", *lines, f"-----END {PUBLIC_LABEL}-----\n"])


def read_pem(text: str, label: str, field: str) -> bytes:
    """The DER in the one block that has this label."""
    blocks = text.split(f"-----BEGIN {label}-----")[1:]
    if len(blocks) > 1:
        raise InvalidArgumentError(f"{field} holds {len(blocks)} keys; give only one", field)
    if not blocks:
        if "-----BEGIN ENCRYPTED" in text:
            problem = "has a passphrase; remove it with `openssl pkey`"
        elif other := re.search(r"-----BEGIN ([A-Z ]{1,30})-----", text):
            problem = f"is PEM of the kind {other[1]}, where {label} is expected"
        else:
            problem = f"must be PEM that starts with -----BEGIN {label}-----"
        raise InvalidArgumentError(f"{field} {problem}", field)
    body, end, _ = blocks[0].partition(f"-----END {label}-----")
    if not end:
        raise InvalidArgumentError(f"{field} is PEM with no END line; is it cut short?", field)
    return read_base64(body, field)


def is_der(content: bytes) -> bool:
    """Whether ML-KEM's identifier is where either file has it. No bare key has that by chance."""
    return any(asn1.encode_der(identifier) in content[:24] for identifier in _ALGORITHMS)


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
    seed = expanded = None
    try:
        info = asn1.decode_der(_PrivateKeyInfo, der)
        algorithm, inner = _algorithm(info.algorithm, field), info.private_key
        if inner.startswith(_SEED_TAG):
            seed = asn1.decode_der(bytes, _OCTET_STRING_TAG + inner[1:])
        elif inner.startswith(_OCTET_STRING_TAG):
            expanded = asn1.decode_der(bytes, inner)
        else:
            both = asn1.decode_der(_BothForms, inner)
            seed, expanded = both.seed, both.expanded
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


def require_algorithm(file: KeyFile, expected: Algorithm | None, field: str) -> None:
    if expected not in (None, file.algorithm):
        raise InvalidArgumentError(
            f"{field} is an {file.algorithm.name} key; name that algorithm, or none", "algorithm"
        )


def _algorithm(identifier: _AlgorithmIdentifier, field: str) -> Algorithm:
    if identifier.algorithm not in _ALGORITHMS or identifier.parameters is not None:
        raise InvalidArgumentError(
            f"{field} is no ML-KEM key: its algorithm is {identifier.algorithm.dotted_string}",
            field,
        )
    return _ALGORITHMS[identifier.algorithm]
