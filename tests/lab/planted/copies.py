"""Copies of our cores, as a user's designs, with expressions replaced."""

import json
import shutil
from pathlib import Path
from typing import NamedTuple

from ringmill_accel import find_design

SMALL = {
    "mont-compact": "mont-compact:maxbits=256,maxcoefficients=32",
    "xnet": "xnet:lanes=16",
    "ntt": "ntt:butterflies=2",
    "ntru": "ntru",
}


class Bug(NamedTuple):
    name: str
    found_by: str | None
    """The check or the property that fails. None if the bug is beyond both tools."""
    file: str
    line: str
    """Text that is in the file once, with the expression to replace between ‹ and ›."""
    wrong: str

    def plant(self, folder, awake=None):
        """For good, or for whenever the expression `awake` holds."""
        before, rest = self.line.split("‹")
        right, after = rest.split("›")
        text = (folder / self.file).read_text()
        assert text.count(before + right + after) == 1, self.line
        new = f"({awake} ? ({self.wrong}) : ({right}))" if awake else f"({self.wrong})"
        (folder / self.file).write_text(text.replace(before + right + after, before + new + after))


def copy_core(name, folder, *first_sources):
    """Returns the copy's manifest."""
    design = find_design(name)
    sources = [Path(shutil.copy(source, folder)).name for source in first_sources + design.sources]
    parameters = ", ".join(f"{name} = {value}" for name, value in design.parameters.items())
    manifest = folder / "manifest.toml"
    manifest.write_text(
        f'name = "copy"\ntop = "{design.top}"\ncommand_set = "{design.command_set}"\n'
        f"sources = {json.dumps(sources)}\nparameters = {{ {parameters} }}\n"
        f"clock_mhz = 100\nwatchdog_cycles = {design.watchdog_cycles}\n"
    )
    return str(manifest)
