"""A user's design, in folders of the tests' own."""

import shutil
from pathlib import Path

FICKLE = Path(__file__).parents[1] / "own_rtl" / "fickle"
PRIME = 2**61 - 1
ENDLESS_LOOP = 105
FINISH = 107
CRASH = 113


def copy_fickle(folder, more=""):
    """Returns the manifest's path. Every copy shares one build, since paths are not in its hash."""
    manifest = Path(shutil.copytree(FICKLE, folder)) / "core.toml"
    manifest.write_text(manifest.read_text() + more)
    return manifest


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def spinning(folder, seconds=0.05):
    """The simulation that has had so much processor time, which only an endless loop takes."""
    for process in simulations_in(folder):
        try:
            if int((process / "stat").read_text().split()[13]) >= 100 * seconds:
                return process
        except OSError:
            continue
    return None


def simulations_in(folder):
    """The live processes that run a model for the manifest in this folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            arguments = (process / "cmdline").read_bytes().split(b"\0")
        except OSError:
            continue
        is_child = arguments[0].endswith(b"ringmill-model-host") or b"-I" in arguments
        if is_child and bytes(folder) in arguments:
            found.append(process)
    return found
