"""Reads the `.f` lists with which simulators are given a project's files."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ringmill_accel.errors import InvalidArgumentError
from ringmill_common.files import read_text

SUFFIXES = (".f", ".vf", ".flist")

_DEEPEST = 16
_TOKEN = re.compile(r'(?:/\*.*?\*/|//[^\n]*|#[^\n]*)|((?:"[^"\n]*"|[^\s"])+)', re.DOTALL)
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|\((\w+)\)|(\w+))")
# They choose a language or a unit of time, which Ringmill does itself.
_NEEDLESS = re.compile(r"-sv|-sverilog|\+v2k|\+systemverilogext\+.*|-timescale=.*")


@dataclass
class Listing:
    """What some lists name, in their order."""

    files: list[Path] = field(default_factory=list)
    include_folders: list[Path] = field(default_factory=list)
    defines: dict[str, str] = field(default_factory=dict)


def read_list(path: Path, home: Path, variables: Mapping[str, str], listing: Listing) -> None:
    """Adds to `listing`. A path is relative to its list, or else to `home`."""
    reader = _Reader(home, variables, listing)
    reader.read(path, _DEEPEST)
    for folder in reader.libraries:
        suffixes = reader.library_suffixes or (".v", ".sv")
        listing.files += sorted(file for file in folder.iterdir() if file.suffix in suffixes)


def expand(text: str, variables: Mapping[str, str]) -> str:
    """Replaces `$NAME`, `${NAME}` and `$(NAME)`, from `variables` or else the environment."""

    def value(match: re.Match[str]) -> str:
        name = match[match.lastindex or 0]
        if (found := variables.get(name, os.environ.get(name))) is None:
            raise InvalidArgumentError(
                f"the variable {name} is not set; set it in the environment, or in the "
                f'manifest as variables = {{ {name} = "path" }}'
            )
        return found

    return _VARIABLE.sub(value, text)


def read_define(text: str) -> tuple[str, str]:
    """`NAME` or `NAME=VALUE`."""
    name, equals, value = text.partition("=")
    return name.strip(), value.strip() if equals else "1"


class _Reader:
    def __init__(self, home: Path, variables: Mapping[str, str], listing: Listing) -> None:
        self._home = home
        self._variables = variables
        self._listing = listing
        self.libraries: list[Path] = []
        self.library_suffixes: list[str] = []

    def read(self, path: Path, depth_left: int) -> None:
        if not depth_left:
            raise InvalidArgumentError(f"the file list {path} includes itself")
        words = filter(None, _TOKEN.findall(read_text(path, "the file list")))
        tokens = (expand(word, self._variables) for word in words)
        for token in tokens:
            self._take(token, tokens, path, depth_left)

    def _take(self, token: str, rest: Iterator[str], path: Path, depth_left: int) -> None:
        listing = self._listing
        values = [value for value in token.split("+")[2:] if value]
        if token.startswith("+incdir+"):
            listing.include_folders += [self._find(value, path) for value in values]
        elif token.startswith("+define+"):
            listing.defines.update(map(read_define, values))
        elif token.startswith("+libext+"):
            self.library_suffixes += values
        elif token.startswith("-I"):
            listing.include_folders.append(self._find(token[2:] or next(rest, ""), path))
        elif token.startswith("-D"):
            listing.defines.update([read_define(token[2:] or next(rest, ""))])
        elif token in ("-f", "-F"):
            self.read(self._find(next(rest, ""), path), depth_left - 1)
        elif token == "-y":
            self.libraries.append(self._find(next(rest, ""), path))
        elif token == "-v" or not token.startswith(("-", "+")):
            listing.files.append(self._find(next(rest, "") if token == "-v" else token, path))
        elif not _NEEDLESS.fullmatch(token):
            raise InvalidArgumentError(
                f"the file list {path} has the option {token}; it may have only files, "
                "+incdir+, +define+, +libext+, -I, -D, -f, -F, -v and -y"
            )

    def _find(self, written: str, path: Path) -> Path:
        name = written.replace('"', "").replace("\\", "/")
        for folder in (path.parent, self._home):
            if name and (folder / name).exists():
                return (folder / name).resolve()
        raise InvalidArgumentError(
            f"the file list {path} names {written or 'nothing after an option'}, which is neither "
            "beside the list nor beside the manifest"
        )
