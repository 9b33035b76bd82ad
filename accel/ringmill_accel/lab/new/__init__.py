"""Writes a small working core, for a user to change into their own."""

import re
from pathlib import Path

from ringmill_accel.engines import is_taken
from ringmill_accel.lab.folders import write_folder
from ringmill_accel.names import Names

MANIFEST = "manifest.toml"
TEMPLATES = {
    "multiplier": "a Montgomery multiplier with start and done, which needs no driver",
    "modexp-bus": "an exponentiator behind APB registers, with a Python driver",
    "ntt-pins": "ML-KEM's transforms behind bare pins, with a Python driver",
}

_FOLDER = Path(__file__).with_name("templates")
_NAME = re.compile(r'(?<=^name = ")[^"]*', re.MULTILINE)


def write_example(folder: Path, template: str = "multiplier") -> list[Path]:
    """The engine is named after the folder, as far as an engine's name allows."""
    source = Names("template", {name: _FOLDER / name for name in TEMPLATES}).find(template)
    files = {file.name: file.read_text() for file in sorted(source.iterdir()) if file.is_file()}
    if name := "-".join(re.findall(r"[a-z0-9]+", folder.resolve().name.lower()))[:40]:
        files[MANIFEST] = _NAME.sub(f"my-{name}" if is_taken(name) else name, files[MANIFEST])
    return write_folder(folder, {file: text.encode() for file, text in files.items()})
