"""Reads bytes and integers as people save and type them."""

import codecs
import re
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from ringmill.text import read_base64, read_hex_integer
from ringmill_accel import InvalidArgumentError, TooLargeError
from ringmill_accel.checks import MAX_INTEGER_BITS, check_integer, check_length
from ringmill_common.files import home_expanded, read_file

RAW = "raw bytes"

_RAW_PREFIX = "raw:"
_HEX = re.compile(r"(?:0[xX])?([0-9a-fA-F][0-9a-fA-F:]*)")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]+={0,2}")
# With a leading zero it is more likely hex that lacks its prefix.
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)")
# Twice what the largest integer needs. Converting takes quadratic time.
_MAX_DECIMAL_DIGITS = 10_000
_SPACED_DECIMAL = re.compile(r"[0-9]+(\s+[0-9]+)+")
_LISTED_DIGEST = re.compile(
    r"\\?([0-9a-fA-F]{64,}) [ *].+|SHA(?:2-)?(?:256|384|512) ?\(.+\) ?= ([0-9a-fA-F]{64,})"
)
_CONTINUATION = re.compile(r"\\\r?\n")


class Decoded(NamedTuple):
    form: str
    value: bytes


def read_bytes(path: Path, field: str, algorithm: str, size: int) -> bytes:
    content = read_file(path)
    if "-----BEGIN" in as_text(content):
        raise InvalidArgumentError(f"{path} is PEM; give the bare {field}: raw, hex or base64")
    return with_size(decode(content, path, field), path, field, algorithm, size)


def read_digest(path: Path, hash_name: str, size: int) -> bytes:
    """Bare, or as `sha256sum` or `openssl dgst` prints it, beside a file's name."""
    content = read_file(path)
    if listed := _LISTED_DIGEST.fullmatch(as_text(content).strip()):
        content = (listed[1] or listed[2]).encode()
    return with_size(decode(content, path, "digest"), path, "digest", hash_name, size)


def decode(content: bytes, path: Path | str, field: str) -> Decoded:
    """Reads raw bytes, hex or base64.

    Keys and ciphertexts look random, so a file of nothing but digits is never the raw form.
    """
    digits = "".join(as_text(content).split())
    try:
        if hexadecimal := _HEX.fullmatch(digits):
            return Decoded("hex", _read_hex(hexadecimal[1].replace(":", ""), field))
        if _BASE64.fullmatch(digits):
            return Decoded("base64", read_base64(digits, field))
    except InvalidArgumentError as error:
        raise InvalidArgumentError(f"{path}: {error.message}; is it cut short?", field) from None
    return Decoded(RAW, content)


def with_size(
    decoded: Decoded, path: Path, field: str, algorithm: str, size: int, seed_size: int = 0
) -> bytes:
    form, value = decoded
    if form == RAW:
        value = _without_line_end(value, size, seed_size)
    try:
        check_length(value, field, algorithm, size, seed_size)
    except InvalidArgumentError as error:
        raise InvalidArgumentError(
            f"{path}, read as {form}: {error.message}; check the file and --algorithm", field
        ) from None
    return value


def read_integer(argument: str, field: str) -> int:
    """Reads decimal, hex, `@FILE` that holds either, or `raw:FILE` of big-endian bytes."""
    if argument[: len(_RAW_PREFIX)].lower() == _RAW_PREFIX:
        return _read_raw_integer(home_expanded(argument[len(_RAW_PREFIX) :]), field)
    text = argument
    if argument.startswith("@"):
        text = as_text(read_file(home_expanded(argument[1:])))
        if not "".join(text.split()).isprintable() or "\N{REPLACEMENT CHARACTER}" in text:
            raise InvalidArgumentError(
                f"{argument[1:]} is not text; for big-endian bytes, write raw:FILE in place of "
                f"@FILE for {field}",
                field,
            )
    # `bc` ends each full line of a long number with a backslash.
    text = _CONTINUATION.sub("", text).strip()
    if _DECIMAL.fullmatch(text):
        if len(text) > _MAX_DECIMAL_DIGITS:
            raise TooLargeError(
                f"{field} has {len(text)} digits; the limit is {MAX_INTEGER_BITS} bits", field
            )
        return int(Decimal(text))  # `int` alone stops at 4,300 digits, short of our limit.
    if _SPACED_DECIMAL.fullmatch(text):
        raise InvalidArgumentError(
            f"{field} could be one number or several; write its digits with no break", field
        )
    if text.lower().startswith("0x"):
        text = "".join(text.split())
    return read_hex_integer(text, field)


def _read_raw_integer(path: Path, field: str) -> int:
    if not (content := read_file(path)):
        raise InvalidArgumentError(f"{path} is empty, which is not taken for 0", field)
    check_integer(value := int.from_bytes(content), field)
    return value


def _read_hex(digits: str, field: str) -> bytes:
    if len(digits) % 2:
        raise InvalidArgumentError(f"{field} has an odd number of hex digits", field)
    return bytes.fromhex(digits)


def as_text(content: bytes) -> str:
    # Windows PowerShell's `>` writes UTF-16.
    encoding = "utf-16" if content.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig"
    return content.decode(encoding, errors="replace")


def _without_line_end(content: bytes, *sizes: int) -> bytes:
    """Drops a line end only where it is surplus: raw bytes may end in one by chance."""
    for size in sizes:
        if size and content[size:] in (b"\n", b"\r\n"):
            return content[:size]
    return content
