"""Writes a small working core, for a user to change into their own."""

import re
from importlib import resources
from pathlib import Path

from ringmill_accel.errors import InvalidArgumentError

_EXAMPLE_NAME = "my-multiplier"
MANIFEST = "manifest.toml"
_FILES = (MANIFEST, "multiplier.v")


def write_example(folder: Path) -> list[Path]:
    """The engine is named after the folder, as far as an engine's name allows."""
    name = "-".join(re.findall(r"[a-z0-9]+", folder.resolve().name.lower()))[:40] or _EXAMPLE_NAME
    paths = [folder / file for file in _FILES]
    try:
        for path in paths:
            if path.exists() or path.is_symlink():
                raise InvalidArgumentError(f"{path} exists; name another folder")
        folder.mkdir(parents=True, exist_ok=True)
        for path in paths:
            text = (resources.files(__package__) / "example" / path.name).read_text()
            path.write_text(text.replace(_EXAMPLE_NAME, name))
    except OSError as error:
        raise InvalidArgumentError(f"cannot write in {folder}: {error.strerror}") from None
    return paths
