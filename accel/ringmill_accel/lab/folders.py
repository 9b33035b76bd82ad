"""Writes the folders that the lab hands to its user."""

import os
from collections.abc import Mapping
from pathlib import Path

from ringmill_accel.errors import InvalidArgumentError


def write_folder(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Writes nothing if one of the files is already there."""
    paths = {folder / name: content for name, content in files.items()}
    for path in filter(os.path.lexists, paths):
        raise InvalidArgumentError(f"{path} exists; name another folder")
    try:
        for path, content in paths.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    except OSError as error:
        raise InvalidArgumentError(f"cannot write in {folder}: {error.strerror}") from None
    return list(paths)
