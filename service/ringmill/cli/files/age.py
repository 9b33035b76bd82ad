"""age's keys, which are Bech32 with no limit on length (c2sp.org/age)."""

import re

import bech32

from ringmill_accel import InvalidArgumentError, find_algorithm

KEM = find_algorithm("X-Wing")

_RECIPIENT = "age1pq"
_SECRET_KEY = "age-secret-key-pq-"
_IDENTITY = "age-plugin-ringmill-"
_CHECKSUM_DIGITS = 6


def recipient(public_key: bytes) -> str:
    return _encode(_RECIPIENT, public_key)


def identity(key_name: str) -> str:
    """It only names a stored key."""
    return _encode(_IDENTITY, key_name.encode()).upper()


def key_name(identity: str) -> str:
    return _decode(_IDENTITY, identity, "the identity").decode(errors="replace")


def key_in(text: str, public: bool, name: str) -> bytes:
    """The X-Wing key in a file of age's; empty if this is no such file."""
    prefix = _RECIPIENT if public else _SECRET_KEY
    found = re.findall(rf"^[ \t]*({prefix}1\w+)", text, re.IGNORECASE | re.MULTILINE)
    if len(found) > 1:
        raise InvalidArgumentError(f"{name} holds {len(found)} keys; give only one")
    return _decode(prefix, found[0], name) if found else b""


def _encode(prefix: str, data: bytes) -> str:
    return bech32.bech32_encode(prefix, bech32.convertbits(data, 8, 5) or ())


def _decode(prefix: str, text: str, name: str) -> bytes:
    """The library's own decoder stops at 90 characters."""
    digits = [bech32.CHARSET.find(letter) for letter in text.lower().removeprefix(f"{prefix}1")]
    data = bech32.convertbits(digits[:-_CHECKSUM_DIGITS], 5, 8, pad=False)
    if data is None or not bech32.bech32_verify_checksum(prefix, digits):
        raise InvalidArgumentError(f"{name} fails its checksum, so it is damaged or cut short")
    return bytes(data)
