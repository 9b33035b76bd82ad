"""Reads the small files that people write or save. No message quotes one: it may hold a secret.

`what` is the file's kind, for messages: "the manifest".
"""

import io
import os
import re
from pathlib import Path

from ringmill_common.errors import InvalidArgumentError

_MAX_BYTES = 2**20
_SECRET = re.compile(r"ringmill_[\w-]{40,}|[\w+/-]{40,}={1,2}|[0-9A-Fa-f]{64,}")


def home_expanded(name: str | Path) -> Path:
    """For a `~` that no shell has seen. `Path.expanduser` would raise on an unknown user."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def read_file(path: Path, what: str = "") -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise unreadable(path, what, str(error.strerror)) from None
    if len(content) > _MAX_BYTES:
        raise unreadable(path, what, "it is over 1 MiB, which is the limit")
    return content


def read_text(path: Path, what: str = "") -> str:
    return as_utf8(read_file(path, what), path, what)


def as_utf8(content: bytes, path: Path, what: str = "") -> str:
    """UTF-8, with or without a byte order mark, and with any line ends."""
    try:
        return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise unreadable(path, what, "it is not UTF-8 text; save it as UTF-8") from None


def unreadable(path: Path, what: str, problem: str) -> InvalidArgumentError:
    if _SECRET.fullmatch(str(path)):
        return InvalidArgumentError(
            f"cannot read {what or 'a file'}: its name looks like a token or a key; give the path "
            "of a file that holds it"
        )
    name = f"{what} {path}" if what else path
    return InvalidArgumentError(f"cannot read {name}: {problem}")
