"""A glance at Verilog's text, for a manifest's defaults. Verilator judges what it means."""

import os
import re
from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"((?:\\.|[^"\\\n])*)"', re.DOTALL)
_MODULE = re.compile(r"\bmodule\s+(\w+)(.*?)\bendmodule\b", re.DOTALL)
_DECLARATION = re.compile(r"\bparameter\b(.*?)(?=;|\blocalparam\b|\)\s*\()", re.DOTALL)
_ASSIGNED = re.compile(r"\b([A-Za-z_]\w*)\s*=(?!=)", re.ASCII)
_INPUTS = re.compile(r"\binput\b(.*?)(?=;|\boutput\b|\binout\b)", re.DOTALL)
_PACKAGE = re.compile(r"\bpackage\s+(\w+)\s*;")
_PACKAGE_USED = re.compile(r"\b(\w+)\s*::")
_WORD = re.compile(r"\w+")


class Module(NamedTuple):
    body: str

    @property
    def parameters(self) -> list[str]:
        return _ASSIGNED.findall(" ".join(_DECLARATION.findall(self.body)))

    @property
    def input_words(self) -> list[str]:
        """Its inputs' names, among the other words of their declarations."""
        return _WORD.findall(" ".join(_INPUTS.findall(self.body)))


def declared_modules(sources: Iterable[Path]) -> dict[str, Module]:
    return {name: Module(body) for file in sources for name, body in _MODULE.findall(_code(file))}


def unused_modules(modules: dict[str, Module]) -> list[str]:
    """Those that no other instantiates."""
    used = {word for module in modules.values() for word in _WORD.findall(module.body)}
    return [name for name in modules if name not in used]


def packages_first(sources: Sequence[Path]) -> list[Path]:
    """Each package comes before what uses it. Other files keep their order."""
    code = {file: _code(file) for file in sources}
    homes = {name: file for file in sources for name in _PACKAGE.findall(code[file])}
    needs = {
        file: [
            homes[used]
            for used in _PACKAGE_USED.findall(code[file])
            if homes.get(used, file) != file
        ]
        for file in homes.values()
    }
    try:
        return list(dict.fromkeys([*TopologicalSorter(needs).static_order(), *sources]))
    except CycleError:
        return list(sources)


def quoted_names(source: Path) -> list[str]:
    """Its strings that could be relative paths."""
    strings = _COMMENT_OR_STRING.findall(_text(source))
    names = (os.fsdecode(string.encode("latin-1")) for string in strings)
    return [name for name in names if name and not name.startswith("/")]


def reads_memory_files(source: Path) -> bool:
    return "$readmem" in _text(source)


def _text(source: Path) -> str:
    return source.read_text(encoding="latin-1")


def _code(source: Path) -> str:
    return _COMMENT_OR_STRING.sub(" ", _text(source))
