"""The files that a design reads with `$readmemh`: beside its manifest, or beside their source."""

import filecmp
import hashlib
import os
from contextlib import suppress
from pathlib import Path

from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.simulation.cache import cache_folder
from ringmill_accel.simulation.manifest import Manifest
from ringmill_accel.simulation.verilog import quoted_names, reads_memory_files


def find_data_files(design: Manifest) -> dict[str, Path]:
    """By the RTL's names for them.

    A name may reach `$readmemh` through parameters, so any string that names a file counts.
    """
    sources = [source for source in design.sources if source.is_file()]
    if not design.path or not any(map(reads_memory_files, sources)):
        return {}
    found: dict[str, Path] = {}
    for source in sources:
        for name in quoted_names(source):
            places = (folder / name for folder in (design.path.parent, source.parent))
            # Unlike `Path.is_file`, it takes a string that is too long to be a name.
            if not (path := next(filter(os.path.isfile, places), None)):
                continue
            if not filecmp.cmp(
                other := found.setdefault(name, path.resolve()), path, shallow=False
            ):
                raise InvalidArgumentError(
                    f'{design.name} has two files named "{name}", {other} and {path}; rename one',
                    "engine",
                )
    return found


def working_folder(design: Manifest) -> Path:
    """Where a user's design is simulated, since `$readmemh` looks only there.

    It is the manifest's folder if that serves, and otherwise one of links, in the cache.
    """
    assert design.path
    home = design.path.parent
    links = find_data_files(design)
    if all((home / name).is_file() for name in links):
        return home
    folder = cache_folder() / "folders" / hashlib.sha256(repr((home, links)).encode()).hexdigest()
    depth = max(Path(name).parts.count(os.pardir) for name in links)
    folder = folder.joinpath(*["within"] * depth)
    # The manifest's own files stay in reach, for names that the RTL puts together.
    for name, target in [*links.items(), *((entry.name, entry) for entry in home.iterdir())]:
        link = Path(os.path.normpath(folder / name))
        for parent in (folder, link.parent):
            parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            link.symlink_to(target)
    return folder
