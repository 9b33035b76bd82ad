"""Bytes and big integers written as text. No message quotes the text, which may be a secret."""

import binascii
import re
import string

from ringmill_accel import InvalidArgumentError, TooLargeError
from ringmill_accel.checks import MAX_INTEGER_BITS

_TO_STANDARD_ALPHABET = bytes.maketrans(b"-_", b"+/")
_WHITESPACE = string.whitespace.encode()

_PREFIXED_HEX = re.compile(r"-?0[xX][0-9a-fA-F]+")
_OPENSSL_HEX = re.compile(r"[0-9a-fA-F]{2}(?::\s*[0-9a-fA-F]{2})+")
# Far more than the largest integer needs, however it is padded and indented.
_MAX_INTEGER_CHARACTERS = 4 * MAX_INTEGER_BITS


def read_base64(text: str, field: str) -> bytes:
    """Reads either alphabet, padded or not, on any number of lines."""
    # PEM's armour is itself made of URL-safe digits and spaces, so it would decode.
    if "-----BEGIN " in text:
        raise InvalidArgumentError(f"{field} looks like PEM, where the bare key is expected", field)
    try:
        digits = text.encode("ascii").translate(_TO_STANDARD_ALPHABET, _WHITESPACE).rstrip(b"=")
        return binascii.a2b_base64(digits + b"=" * (-len(digits) % 4), strict_mode=True)
    except ValueError:
        raise InvalidArgumentError(f"{field} is not valid base64", field) from None


def write_base64(value: bytes) -> str:
    return binascii.b2a_base64(value, newline=False).decode("ascii")


def read_hex_integer(text: str, field: str) -> int:
    """Reads `0xc3ab`, or `00:c3:ab` as OpenSSL prints it."""
    if len(text) > _MAX_INTEGER_CHARACTERS:
        raise TooLargeError(
            f"{field} has {len(text)} characters; the limit is {MAX_INTEGER_BITS} bits", field
        )
    text = text.strip()
    if _PREFIXED_HEX.fullmatch(text):
        return int(text, 16)
    if _OPENSSL_HEX.fullmatch(text):
        return int("".join(text.replace(":", " ").split()), 16)
    problem = "is not in a form that shows its base" if text else "is empty"
    raise InvalidArgumentError(
        f"{field} {problem}; write hex as 0x10001 or 01:00:01, or give a plain number", field
    )


def write_hex_integer(value: bytes) -> str:
    """Keeps leading zeros, so that the text's length says nothing of the value."""
    return "0x" + value.hex()
