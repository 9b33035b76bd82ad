"""Reads tokens, certificates and their keys, for the server and its clients alike."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from ringmill_common.errors import InvalidArgumentError
from ringmill_common.files import read_file, read_text

TOKEN_VARIABLE = "RINGMILL_TOKEN"
TOKEN_FILE_VARIABLE = "RINGMILL_TOKEN_FILE"

_PEM = serialization.Encoding.PEM
_LONGEST_TOKEN = 1024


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
    return _as_pem(_certificates(path))


def read_identity(certificate_path: Path, key_path: Path) -> Identity:
    """Checks what gRPC would only report as a failed handshake."""
    chain = _certificates(certificate_path)
    try:
        key = serialization.load_pem_private_key(read_file(key_path), password=None)
    except TypeError:
        raise InvalidArgumentError(
            f"the key in {key_path} is encrypted; `openssl pkey` decrypts it"
        ) from None
    except (ValueError, UnsupportedAlgorithm):
        raise InvalidArgumentError(f"{key_path} holds no private key in PEM") from None
    curve = key.curve.name if isinstance(key, ec.EllipticCurvePrivateKey) else None
    if not isinstance(key, rsa.RSAPrivateKey) and curve not in ("secp256r1", "secp384r1"):
        raise InvalidArgumentError(f"the key in {key_path} must be RSA, P-256 or P-384")
    if key.public_key() != chain[0].public_key():
        raise InvalidArgumentError(
            f"the key in {key_path} is not that of the first certificate in {certificate_path}"
        )
    pkcs8 = key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return Identity(pkcs8, _as_pem(chain))


def _certificates(path: Path) -> list[x509.Certificate]:
    try:
        return x509.load_pem_x509_certificates(read_file(path))
    except ValueError:
        raise InvalidArgumentError(f"{path} holds no certificate in PEM") from None


def _as_pem(certificates: list[x509.Certificate]) -> bytes:
    return b"".join(certificate.public_bytes(_PEM) for certificate in certificates)
