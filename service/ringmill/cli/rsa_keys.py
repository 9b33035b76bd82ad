"""Reads an RSA key as OpenSSL saves it: PEM or DER, public or private, PKCS#1 or PKCS#8."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from ringmill.cli.inputs import as_text
from ringmill_accel import InvalidArgumentError
from ringmill_common.files import read_file

_PEM_KEY = re.compile(r"-----BEGIN [A-Z ]*KEY-----.*?-----END [A-Z ]*KEY-----", re.DOTALL)


def read_rsa_key(path: Path) -> rsa.RSAPublicNumbers | rsa.RSAPrivateNumbers:
    try:
        key = _load(read_file(path))
    except TypeError:
        raise InvalidArgumentError(
            f"{path} is encrypted; `openssl pkey` writes a copy with no passphrase"
        ) from None
    if isinstance(key, rsa.RSAPrivateKey):
        return key.private_numbers()
    if isinstance(key, rsa.RSAPublicKey):
        return key.public_numbers()
    if key:
        raise InvalidArgumentError(f"{path} holds a key, but not an RSA one")
    raise InvalidArgumentError(
        f"{path} holds no key in PEM or DER that can be used; it must be a whole key with two "
        "primes, and `openssl x509 -pubkey -noout` takes one out of a certificate"
    )


def _load(content: bytes) -> object:
    load_private: Callable[..., object] = serialization.load_der_private_key
    load_public: Callable[[bytes], object] = serialization.load_der_public_key
    if block := _PEM_KEY.search(as_text(content)):
        content = "\n".join(line.strip() for line in block[0].splitlines()).encode()
        load_private = serialization.load_pem_private_key
        load_public = serialization.load_pem_public_key
    with suppress(ValueError, UnsupportedAlgorithm):
        return load_private(content, password=None)
    with suppress(ValueError, UnsupportedAlgorithm):
        return load_public(content)
    return None
