"""A glance at Verilog's text, for a manifest's defaults. Verilator judges what it means."""

import re
from collections.abc import Iterable
from pathlib import Path

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_MODULE = re.compile(r"\bmodule\s+(\w+)(.*?)\bendmodule\b", re.DOTALL)
_DECLARATION = re.compile(r"\bparameter\b(.*?)(?=;|\blocalparam\b|\)\s*\()", re.DOTALL)
_ASSIGNED = re.compile(r"\b([A-Za-z_]\w*)\s*=(?!=)", re.ASCII)


def declared_modules(sources: Iterable[Path]) -> dict[str, list[str]]:
    """Each module's name, with its parameters' names."""
    modules = {}
    for source in sources:
        code = _COMMENT_OR_STRING.sub(" ", source.read_text(encoding="latin-1"))
        for name, body in _MODULE.findall(code):
            modules[name] = _ASSIGNED.findall(" ".join(_DECLARATION.findall(body)))
    return modules
