"""Reads tokens, certificates and their keys, for the server and its clients alike.

It uses only the standard library, since the client's distribution has no `cryptography`.
"""

import codecs
import hashlib
import re
import ssl
from pathlib import Path
from typing import NamedTuple

from ringmill_common.errors import InvalidArgumentError
from ringmill_common.files import read_file, read_text

TOKEN_VARIABLE = "RINGMILL_TOKEN"
TOKEN_FILE_VARIABLE = "RINGMILL_TOKEN_FILE"

_LONGEST_TOKEN = 1024
_CERTIFICATE = re.compile(rb"-----BEGIN ((?:X509 )?CERTIFICATE)-----([^-]*)-----END \1-----")
_PRIVATE_KEY = re.compile(rb"-----BEGIN ([A-Z ]*PRIVATE KEY)-----(.*?)-----END \1-----", re.DOTALL)
_PEM_IN_LINES = re.compile(rb"^-----BEGIN .*\n(?:\S{1,80} *\r?\n)+-----END ", re.MULTILINE)
# The keys that gRPC can use, by the DER of the identifiers that a certificate names them with.
_KEY_TYPES = (
    bytes.fromhex("0609 2a864886f70d010101"),  # rsaEncryption
    bytes.fromhex("0607 2a8648ce3d0201 0608 2a8648ce3d030107"),  # id-ecPublicKey, secp256r1
    bytes.fromhex("0607 2a8648ce3d0201 0605 2b81040022"),  # id-ecPublicKey, secp384r1
)


class Identity(NamedTuple):
    """Both as PEM, in the order that gRPC takes them."""

    key: bytes
    chain: bytes


def clean_token(text: str, source: str) -> str:
    token = text.strip()
    if not token:
        raise InvalidArgumentError(f"{source} is empty; `ringmill token` makes a token")
    if not (token.isascii() and token.isprintable() and len(token) <= _LONGEST_TOKEN):
        raise InvalidArgumentError(
            f"{source} must be one line of at most {_LONGEST_TOKEN} printable ASCII characters"
        )
    return token


def read_token(path: Path) -> str:
    return clean_token(read_text(path), f"the token in {path}")


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def read_certificates(path: Path) -> bytes:
    return b"".join(_certificates(path))


def read_identity(certificate_path: Path, key_path: Path) -> Identity:
    """Checks what gRPC would only report as a failed handshake."""
    chain = _certificates(certificate_path)
    key = _PRIVATE_KEY.search(read_file(key_path))
    if not key:
        raise _no_key(key_path)
    if b"ENCRYPTED" in key[1] or b",ENCRYPTED" in key[2]:
        raise InvalidArgumentError(
            f"the key in {key_path} is encrypted; `openssl pkey` decrypts it"
        )
    if _openssl_can_read(certificate_path) and _openssl_can_read(key_path):
        _check_pair(certificate_path, key_path)
    leaf = ssl.PEM_cert_to_DER_cert(chain[0].decode())
    if not any(key_type in leaf for key_type in _KEY_TYPES):
        raise InvalidArgumentError(f"the key in {key_path} must be RSA, P-256 or P-384")
    return Identity(_pem(key[1], key[2]), b"".join(chain))


def _certificates(path: Path) -> list[bytes]:
    found = [_pem(b"CERTIFICATE", body) for _, body in _CERTIFICATE.findall(read_file(path))]
    try:
        _context().load_verify_locations(cadata=b"".join(found).decode())
    except (ValueError, TypeError, ssl.SSLError):
        raise InvalidArgumentError(f"{path} holds no certificate in PEM") from None
    return found


def _openssl_can_read(path: Path) -> bool:
    """`ssl` takes a key only by its path. A pipe is empty by now, and reflowed PEM is refused."""
    if not path.is_file():
        return False
    content = read_file(path).removeprefix(codecs.BOM_UTF8)
    return len(_PEM_IN_LINES.findall(content)) == content.count(b"-----BEGIN")


def _check_pair(certificate_path: Path, key_path: Path) -> None:
    try:
        _context().load_cert_chain(certificate_path, key_path, password="")
    except ssl.SSLError as error:
        # The second is OpenSSL's word for a key of another type than the certificate's.
        if error.reason not in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
            raise _no_key(key_path) from None
        raise InvalidArgumentError(
            f"the key in {key_path} is not that of the first certificate in {certificate_path}"
        ) from None


def _context() -> ssl.SSLContext:
    """Only parses files. Whether a key is strong enough is for the handshake to say."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.set_ciphers("DEFAULT:@SECLEVEL=0")
    return context


def _pem(label: bytes, body: bytes) -> bytes:
    """In PEM's own layout, however it was indented or wrapped."""
    lines = re.findall(rb".{1,64}", b"".join(body.split()))
    return b"\n".join([b"-----BEGIN %b-----" % label, *lines, b"-----END %b-----\n" % label])


def _no_key(path: Path) -> InvalidArgumentError:
    return InvalidArgumentError(f"{path} holds no private key in PEM")
