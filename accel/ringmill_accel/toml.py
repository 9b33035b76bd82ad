"""TOML as people write it: the server's settings, scenarios and manifests."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.names import Names
from ringmill_common.files import read_text, unreadable

_POSITION = re.compile(r"at line (\d+), column (\d+)")
_NEVER_QUOTED = ("int_type", "float_type", "bool_type")


def read_toml(path: Path, what: str = "") -> dict[str, Any]:
    text = read_text(path, what)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem = f"it is not valid TOML: {error}{_cure(text, str(error))}"
    except ValueError:
        problem = "it has a number with too many digits"
    except RecursionError:
        problem = "it is nested too deeply"
    raise unreadable(path, what, problem)


def _cure(text: str, complaint: str) -> str:
    """For the mistakes that are hard to see: a pasted space or quote, and a Windows path."""
    if not (position := _POSITION.search(complaint)):
        return ""
    line, column = text.split("\n")[int(position[1]) - 1], int(position[2]) - 1
    if not (character := line[column : column + 1]).isascii():
        return f"; retype the {unicodedata.name(character, 'character').lower()} there in ASCII"
    if "\\" in line[:column]:
        return "; put text that has backslashes in single quotes"
    return ""


def respell(table: Mapping[str, Any], keys: Iterable[str], kind: str = "key") -> dict[str, Any]:
    """The table under its keys' own spellings. An unknown key is refused."""
    find = Names(kind, {key: key for key in keys}).find
    respelt = {}
    for written, value in table.items():
        if (key := find(written)) in respelt:
            raise InvalidArgumentError(
                f"{kind} {written!r} is given twice, in two spellings; keep one"
            )
        respelt[key] = value
    return respelt


def explain_value(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors, as words that can follow the key's name."""
    match error["type"]:
        case "missing":
            return "is missing"
        case "extra_forbidden":
            return "is not a known key"
        case "value_error":
            return str(error["ctx"]["error"])
    problem: str = error["msg"].removeprefix("Input ").removeprefix("String ")
    quoted = error["type"] in _NEVER_QUOTED and isinstance(error["input"], str)
    return f"{problem}, with no quotes" if quoted else problem
