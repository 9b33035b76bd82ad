"""Checks on single inputs, with messages that name the cause and the cure."""

import base64
import math
import re

from ringmill_accel.errors import InvalidArgumentError, TooLargeError

MAX_INTEGER_BITS = 16_384

_HEX_TEXT = re.compile(rb"(0x)?[0-9a-f]+", re.IGNORECASE)
_BASE64_TEXT = re.compile(rb"[A-Za-z0-9+/_-]+=*")


def check_length(value: bytes, field: str, owner: str, size: int, seed_size: int = 0) -> None:
    """Requires `size` bytes or, where there is a seed form, `seed_size`."""
    sizes = (size, seed_size) if seed_size else (size,)
    if len(value) in sizes:
        return
    expected = f"{size} bytes" + (f" (or {seed_size}, as a seed)" if seed_size else "")
    message = f"{field} must have {expected} for {owner}, but has {len(value)}"
    for candidate in sizes:
        if hint := _encoding_mistake(value, candidate):
            raise InvalidArgumentError(f"{message}; {hint}", field)
    raise InvalidArgumentError(message, field)


def _encoding_mistake(value: bytes, size: int) -> str:
    """Recognises `size` bytes that went through the wrong encoding on their way here."""
    if len(value) > 3 * size:
        return ""
    text = b"".join(value.split())
    if len(text) in (2 * size, 2 * size + 2) and _HEX_TEXT.fullmatch(text):
        return "it looks like hex text, so decode it first"
    if len(text.rstrip(b"=")) == math.ceil(size * 4 / 3) and _BASE64_TEXT.fullmatch(text):
        return "it looks like base64 text, so decode it first"
    # Hex is also valid base64. Decoding it as that may drop bits of the last digit.
    as_sent = base64.b64encode(value).rstrip(b"=")
    if len(as_sent) in (2 * size, 2 * size + 2) and _HEX_TEXT.fullmatch(as_sent[:-1]):
        return "it looks like hex, where base64 is expected"
    return ""


def check_integer(value: int, field: str) -> None:
    if value < 0:
        raise InvalidArgumentError(f"{field} must not be negative", field)
    if value.bit_length() > MAX_INTEGER_BITS:
        raise TooLargeError(
            f"{field} has {value.bit_length()} bits; the limit is {MAX_INTEGER_BITS}", field
        )


def check_modulus(modulus: int) -> None:
    check_integer(modulus, "modulus")
    if modulus == 0:
        raise InvalidArgumentError("modulus must not be 0", "modulus")


def check_factor_count(count: int, field: str) -> None:
    if count != 2:
        raise InvalidArgumentError(
            f"{field} must list two primes, but has {count}; "
            "without them, leave out public_exponent too",
            field,
        )
