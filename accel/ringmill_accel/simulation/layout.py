"""A copy of a design's files, arranged so that nothing depends on where the originals are."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ringmill_accel import installed
from ringmill_accel.simulation.data_files import find_data_files
from ringmill_accel.simulation.manifest import Manifest
from ringmill_accel.simulation.verilog import reads_memory_files

_INCLUDE = re.compile(rb'^\s*`include\s+"([^"\n]+)"', re.MULTILINE)


class Layout:
    """Every name is a relative path that starts with `prefix`."""

    def __init__(self, design: Manifest, prefix: str) -> None:
        self._prefix = prefix
        folders = list(
            dict.fromkeys([*design.include_folders, *(file.parent for file in design.sources)])
        )
        contents = _with_includes(design.sources, folders)
        self.data_files = {
            name: path.read_bytes() for name, path in find_data_files(design).items()
        }
        """By the RTL's names for them. `files` also has them beside each source that reads one."""
        for reader in filter(reads_memory_files, design.sources):
            for name, content in self.data_files.items():
                contents[Path(os.path.normpath(reader.parent / name))] = content

        places = [*folders, *(path.parent for path in contents)]
        # A user's design may borrow our files, which then have a folder to themselves.
        own = [place for place in places if not (design.path and _is_shipped(place))]
        self.root = Path(os.path.commonpath(own or places))
        """What `prefix` stands for."""
        self.files = {self._name(path): content for path, content in contents.items()}
        self.sources = [self._name(path) for path in design.sources]
        self.include_folders = [self._name(folder) for folder in folders]
        if defines := design.macros:
            # Tools disagree about how to quote a macro's text on a command line.
            self.sources.insert(0, f"{prefix}/ringmill_defines.svh")
            lines = (f"`define {name} {value}\n" for name, value in defines.items())
            self.files[self.sources[0]] = "".join(lines).encode()

    def _name(self, path: Path) -> str:
        if path.is_relative_to(self.root):
            return Path(self._prefix, path.relative_to(self.root)).as_posix()
        return Path(self._prefix, "ringmill", path.relative_to(installed.RTL)).as_posix()


def _is_shipped(path: Path) -> bool:
    return path.is_relative_to(installed.RTL)


def _with_includes(sources: Iterable[Path], folders: list[Path]) -> dict[Path, bytes]:
    """The content of each source, and of each file that one includes."""
    contents: dict[Path, bytes] = {}
    waiting = list(sources)
    while waiting:
        path = waiting.pop(0)
        if path in contents:
            continue
        contents[path] = path.read_bytes()
        for name in _INCLUDE.findall(contents[path]):
            places = (folder / os.fsdecode(name) for folder in (path.parent, *folders))
            waiting += [Path(os.path.normpath(place)) for place in places if place.is_file()]
    return contents
