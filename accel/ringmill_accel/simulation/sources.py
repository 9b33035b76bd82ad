"""Finds a design's files, from the names, patterns and file lists in its manifest."""

import glob
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.names import Names
from ringmill_accel.simulation import file_lists
from ringmill_accel.simulation.file_lists import Listing
from ringmill_accel.simulation.manifest_table import IDENTIFIER, Table
from ringmill_accel.simulation.verilog import packages_first

SHIPPED_PREFIX = "ringmill:"

_PATTERN = re.compile(r"[*?[]")
_VHDL_SUFFIXES = (".vhd", ".vhdl")


class Sources(NamedTuple):
    files: tuple[Path, ...]
    include_folders: tuple[Path, ...]
    defines: dict[str, str]


def find_sources(table: Table, home: Path, first: Iterable[str]) -> Sources:
    """`home` is the manifest's folder. The sources in `first` come before the table's."""
    variables = _read_variables(table, home)
    listing = Listing()
    has_pattern = False
    for written in (*first, *table.texts("sources")):
        found = _find_files(written, home, variables)
        has_pattern |= len(found) > 1
        for file in found:
            if file.suffix.lower() in file_lists.SUFFIXES:
                file_lists.read_list(file, home, variables, listing)
            else:
                listing.files.append(file)
    files = list(dict.fromkeys(listing.files))
    if not files:
        raise table.wrong("sources", "is empty")
    _refuse_vhdl(files)

    folders = [*_find_folders(table, home, variables), *listing.include_folders, home]
    return Sources(
        tuple(packages_first(files) if has_pattern else files),
        tuple(dict.fromkeys([*folders, *(file.parent for file in files)])),
        _read_defines(table, listing.defines),
    )


def locate(written: str, folder: Path) -> Path:
    """Takes Windows' separators too."""
    return (folder / written.replace("\\", "/")).resolve()


def _read_variables(table: Table, home: Path) -> dict[str, str]:
    """A value that is a folder's path is taken from the manifest, wherever it is used."""
    variables = {}
    for name, value in table.table("variables").items():
        if not isinstance(value, str) or "\0" in value:
            raise table.wrong("variables", f"must give {name} text in quotes")
        variables[name] = value
        if value.startswith(".") and locate(value, home).is_dir():
            variables[name] = str(locate(value, home))
    return variables


def _expand(written: str, home: Path, variables: Mapping[str, str]) -> str:
    """A real name may have a `$` in it."""
    exists = locate(written, home).exists()
    return (written if exists else file_lists.expand(written, variables)).replace("\\", "/")


def _find_files(written: str, home: Path, variables: Mapping[str, str]) -> list[Path]:
    if written.lower().startswith(SHIPPED_PREFIX):
        # It needs the native module, which does not exist yet when the build reads manifests.
        from ringmill_accel import installed

        shipped = {file.name: file for file in sorted((installed.RTL / "common").iterdir())}
        return [Names("shipped file in sources", shipped).find(written[len(SHIPPED_PREFIX) :])]
    name = _expand(written, home, variables)
    if (source := locate(name, home)).is_file():
        return [source]
    if not _PATTERN.search(name):
        raise InvalidArgumentError(
            f"sources lists {written}, and there is no file {source}; "
            "name each file, relative to the manifest"
        )
    # Unlike `Path.glob`, it takes an absolute pattern, which a variable may make.
    matches = sorted(glob.glob(name, root_dir=home, recursive=True))  # noqa: PTH207
    if files := [file for match in matches if (file := locate(match, home)).is_file()]:
        return files
    raise InvalidArgumentError(f"sources lists {written}, and no file matches it in {home}")


def _find_folders(table: Table, home: Path, variables: Mapping[str, str]) -> list[Path]:
    written = table.texts("include_folders", [])
    folders = [locate(_expand(each, home, variables), home) for each in written]
    for folder in folders:
        if not folder.is_dir():
            raise table.wrong("include_folders", f"leads to {folder}, which is not a folder")
    return folders


def _read_defines(table: Table, listed: Mapping[str, str]) -> dict[str, str]:
    """The manifest's own have the last word, and `false` takes one of a list's away."""
    given = table.table_or_texts("defines")
    if isinstance(given, list):
        given = dict(map(file_lists.read_define, given))
    defines = {}
    for name, value in {**listed, **given}.items():
        is_one_line = isinstance(value, int | float | str) and str(value).isprintable()
        if not IDENTIFIER.fullmatch(name) or not is_one_line:
            raise table.wrong("defines", f"must give {name!r} a number, a line of text or true")
        if value is not False:
            defines[name] = "1" if value is True else str(value)
    return defines


def _refuse_vhdl(files: Iterable[Path]) -> None:
    for file in files:
        if file.suffix.lower() in _VHDL_SUFFIXES:
            raise InvalidArgumentError(
                f"{file.name} is VHDL, which Verilator cannot simulate; convert the design with "
                "`ghdl synth --std=08 --out=verilog FILES -e TOP > design.v`, and list design.v"
            )
