"""Finds the keys in a file, however it was saved. Every key file is read through here."""

import re
from enum import Enum
from typing import Annotated, NamedTuple

from cryptography.hazmat import asn1

from ringmill.text import read_base64
from ringmill_accel import InvalidArgumentError


class Half(Enum):
    PRIVATE = "PRIVATE KEY"
    PUBLIC = "PUBLIC KEY"


class DerKey(NamedTuple):
    half: Half
    der: bytes


_SEQUENCE = rb"\x30(?:[\x00-\x80]|\x81.|\x82..|\x83...)"
_IDENTIFIER = rb"\x30.\x06[\x03-\x0c][\x2a\x2b\x60]"
_RSA_NUMBERS = rb"\x02(?:\x41|\x81.|\x82..)\x00.*\x02[\x01-\x04].{1,4}\Z"


def _der_with(start: bytes) -> re.Pattern[bytes]:
    """Each fixes over 30 bits, so that no bare key matches by chance."""
    return re.compile(_SEQUENCE + start, re.DOTALL)


# PKCS#8, PKCS#1 or SEC 1.
_PRIVATE = _der_with(rb"\x02\x01[\x00\x01](?:%b|\x02[\x41\x81\x82]|\x04[\x14-\x48])" % _IDENTIFIER)
# SubjectPublicKeyInfo, or else PKCS#1.
_PUBLIC = _der_with(rb"(?:%b|%b)" % (_IDENTIFIER, _RSA_NUMBERS))
_CERTIFICATE = _der_with(rb"\x30(?:\x81.|\x82..)(?:\xa0\x03\x02\x01|\x02[\x01-\x15])")
_ENCRYPTED = _der_with(rb"\x30.{1,2}\x06.\x2a\x86\x48\x86\xf7\x0d\x01[\x05\x0c]")
_PKCS12 = _der_with(rb"\x02\x01\x03\x30")

_PEM_START = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,40})-----")
_ESCAPED_LINE_END = re.compile(r"\\[rn]")

_IS_ENCRYPTED = "is encrypted with a passphrase; `openssl pkey -in FILE -out NEW` decrypts it"
_IS_PKCS12 = "is a PKCS#12 file; `openssl pkcs12 -in FILE -noenc -out NEW` converts it to PEM"
_TEXT_FORMATS = {
    r"BEGIN ENCRYPTED|Proc-Type: *4,ENCRYPTED": _IS_ENCRYPTED,
    r"BEGIN OPENSSH": (
        "is an OpenSSH private key; `ssh-keygen -p -m PKCS8 -N '' -f COPY` converts a copy of it"
    ),
    r"\A\s*(ssh|ecdsa)-[a-z0-9-]+ AAAA": (
        "is an OpenSSH public key; `ssh-keygen -e -m PKCS8 -f FILE > NEW` converts it"
    ),
    r'"kty"\s*:\s*"AKP"': (
        "is a JWK; `jq -r .pub FILE > NEW` takes out its public key, and `.priv` its private one"
    ),
    r'"kty"\s*:': (
        "is a JWK; Node.js converts it: `crypto.createPrivateKey({key, format: 'jwk'})"
        ".export({type: 'pkcs8', format: 'pem'})`, or `createPublicKey` with 'spki'"
    ),
}


@asn1.sequence
class _SignedPart:
    version: Annotated[int | None, asn1.Explicit(0)]
    serial_number: asn1.TLV
    signature_algorithm: asn1.TLV
    issuer: asn1.TLV
    validity: asn1.TLV
    subject: asn1.TLV
    public_key_info: asn1.TLV
    issuer_id: Annotated[asn1.BitString | None, asn1.Implicit(1)]
    subject_id: Annotated[asn1.BitString | None, asn1.Implicit(2)]
    extensions: Annotated[list[asn1.TLV] | None, asn1.Explicit(3)]


@asn1.sequence
class _Certificate:
    """`cryptography`'s own class gives out only the kinds of key that it can use."""

    signed: _SignedPart
    signature_algorithm: asn1.TLV
    signature: asn1.BitString


def keys_in_text(text: str, field: str) -> list[DerKey]:
    """The keys in its PEM blocks. Of a chain of certificates, only the first counts."""
    for sign, problem in _TEXT_FORMATS.items():
        if re.search(sign, text):
            raise InvalidArgumentError(f"{field} {problem}", field)
    _, *parts = _PEM_START.split(_ESCAPED_LINE_END.sub("", text))
    keys, has_certificate = [], False
    for label, rest in zip(parts[::2], parts[1::2], strict=True):
        body, end, _ = rest.partition(f"-----END {label}-----")
        if not end:
            raise InvalidArgumentError(f"{field} is PEM with no END line; is it cut short?", field)
        if label == "CERTIFICATE" and not has_certificate:
            keys.append(_certified_key(read_base64(body, field), field))
            has_certificate = True
        keys += [
            DerKey(half, read_base64(body, field)) for half in Half if label.endswith(half.value)
        ]
    if parts and not keys:
        raise InvalidArgumentError(
            f"{field} is PEM of the kind {parts[0]}, and holds no key", field
        )
    return keys


def keys_in_der(content: bytes, field: str) -> list[DerKey]:
    """Empty if it is no DER that holds keys."""
    for sign, problem in ((_ENCRYPTED, _IS_ENCRYPTED), (_PKCS12, _IS_PKCS12)):
        if sign.match(content):
            raise InvalidArgumentError(f"{field} {problem}", field)
    for sign, half in ((_PRIVATE, Half.PRIVATE), (_PUBLIC, Half.PUBLIC)):
        if sign.match(content):
            return [DerKey(half, content)]
    return [_certified_key(content, field)] if _CERTIFICATE.match(content) else []


def only_key(keys: list[DerKey], half: Half, field: str) -> bytes:
    """A file may have the other half too, and a public key may also be in its certificate."""
    found = [key.der for key in keys if key.half is half]
    if len(found) == 1 or (half is Half.PUBLIC and len(set(found)) == 1):
        return found[0]
    if found:
        problem = f"holds {len(found)} keys; give only one"
    elif keys:
        problem = f"holds a {keys[0].half.value}, where a {half.value} is expected"
    else:
        problem = f"must be PEM that starts with -----BEGIN {half.value}-----"
    raise InvalidArgumentError(f"{field} {problem}", field)


def _certified_key(der: bytes, field: str) -> DerKey:
    """Nothing here checks who signed the certificate, or its dates."""
    try:
        certificate = asn1.decode_der(_Certificate, der)
    except ValueError:
        raise InvalidArgumentError(f"{field} is a damaged certificate", field) from None
    return DerKey(Half.PUBLIC, asn1.encode_der(certificate.signed.public_key_info))
