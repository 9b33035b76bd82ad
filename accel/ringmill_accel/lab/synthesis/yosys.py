"""Runs Yosys on a design, and keeps its reports in the user's cache folder."""

import hashlib
import json
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ringmill_accel.errors import EngineFaultError, InvalidArgumentError
from ringmill_accel.lab.synthesis.tools import (
    LONGEST_SECONDS,
    package_version,
    python_command,
    run_tool,
)
from ringmill_accel.simulation.cache import build_once, cache_folder
from ringmill_accel.simulation.compiler import Progress
from ringmill_accel.simulation.layout import Layout
from ringmill_accel.simulation.manifest import Manifest

_LAUNCH = "from pyosys import libyosys; libyosys.run_pass('script script.ys')"
_COMPLAINT = re.compile(r"^.*\berror\b.*$", re.IGNORECASE | re.MULTILINE)
_MOST_COMPLAINTS = 10

_SOURCES = "design-sources"
READ = (
    "read_slang -j 1 --single-unit --best-effort-hierarchy --ignore-timing "
    "--unroll-limit 1000000 --allow-use-before-declare --timescale 1ns/1ps -f design.f"
)
# A module without state joins its parent, so that logic can be optimised across it.
_ELABORATE = f"""
{READ} --ignore-assertions
setattr -mod -set keep_hierarchy 1 t:$*ff* t:$*latch* t:$mem* %u %u %m
flatten -noscopeinfo
opt_clean
write_rtlil design.il
write_json design.json
"""


def version() -> str:
    return package_version("pyosys")


class Sources:
    """A design's files as they are now, laid out so that no result depends on where they are."""

    def __init__(self, design: Manifest) -> None:
        self._name = design.name
        layout = Layout(design, _SOURCES)
        self._root = layout.root
        overrides = sorted(design.top_parameters.items())
        arguments = [f"--top {design.top}", *(f"-G {name}={value}" for name, value in overrides)]
        arguments += [f'-I "{folder}"' for folder in layout.include_folders]
        arguments += [f'"{source}"' for source in layout.sources]
        self.files = {**layout.files, "design.f": "\n".join(arguments).encode()}

    def copy_to(self, work: Path) -> None:
        for name, content in self.files.items():
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            (work / name).write_bytes(content)

    def run(self, script: str, work: Path, seconds: float = LONGEST_SECONDS) -> None:
        """Runs Yosys where the files were copied to. Its complaints name the originals."""
        (work / "script.ys").write_text(script)
        done = run_tool("Yosys", python_command(_LAUNCH), work, seconds)
        if done.returncode == 0:
            return
        complaints = list(dict.fromkeys(_COMPLAINT.findall(done.stdout)))[:_MOST_COMPLAINTS]
        if not complaints:
            raise EngineFaultError(f"Yosys failed:\n{done.stdout[-2000:].strip()}")
        named = "\n".join(complaints).replace(f"{_SOURCES}/", f"{str(self._root).rstrip('/')}/")
        raise InvalidArgumentError(f"Yosys cannot synthesize {self._name}:\n{named}", "engine")


@dataclass(frozen=True)
class LaterStep:
    """Another tool, which runs in the folder where Yosys left its files, and adds reports."""

    identity: str
    """Changes with the tool's version and its options."""
    run: Callable[[Path], None]


def synthesize(
    design: Manifest,
    purpose: str,
    script: str,
    progress: Progress,
    inputs: Mapping[str, bytes] | None = None,
    then: LaterStep | None = None,
) -> dict[str, str]:
    """The text of each `NAME.report` that `script` writes, by name. It can read `inputs`."""
    sources = Sources(design)
    sources.files |= inputs or {}

    def build(work: Path) -> Path:
        progress(f"{design.name}: synthesizing to {purpose}")
        start = time.monotonic()
        sources.copy_to(work)
        sources.run(_ELABORATE, work)
        modules = json.loads((work / "design.json").read_bytes())["modules"]
        sources.run(f"{_share_copies(design.top, _find_copies(modules))}\n{script}", work)
        if then:
            then.run(work)
        reports = {path.stem: path.read_text() for path in work.glob("*.report")}
        (work / "reports.json").write_text(json.dumps(reports))
        progress(f"{design.name}: done in {time.monotonic() - start:.0f} s")
        return work / "reports.json"

    recipe = (version(), _ELABORATE, script, sources.files, then and then.identity)
    key = hashlib.sha256(repr(recipe).encode()).hexdigest()
    target = cache_folder() / "synthesis" / f"{design.top}-{key[:24]}.json"
    return dict(json.loads(build_once(target, build, progress).read_bytes()))


def _share_copies(top: str, originals: Mapping[str, str]) -> str:
    """Reads the design again, with one module for all its copies, which is marked `repeated`."""
    return "\n".join(
        [
            "read_rtlil design.il",
            *(f"chtype -map {copy} {original}" for copy, original in originals.items()),
            *(f"setattr -mod -set repeated 1 {name}" for name in sorted({*originals.values()})),
            f"hierarchy -top {top}",
        ]
    )


def _find_copies(modules: dict[str, Any]) -> dict[str, str]:
    """Maps each module that repeats an earlier one to that one, which is synthesized for both.

    The front end makes a module of every instance, and names it DEFINITION$PATH.
    """
    first_with_circuit: dict[str, str] = {}
    originals: dict[str, str] = {}

    def original(name: str) -> str:
        if name in modules and name not in originals:
            module = modules[name]
            cells = [
                (original(cell["type"]), cell["parameters"], cell["connections"])
                for cell in module["cells"].values()
            ]
            initial = [net for net in module["netnames"].values() if "init" in net["attributes"]]
            circuit = (definition(name), module["ports"], module.get("memories"), cells, initial)
            originals[name] = first_with_circuit.setdefault(repr(circuit), name)
        return originals.get(name, name)

    return {name: original(name) for name in modules if original(name) != name}


def definition(module: str) -> str:
    """The name that a module of the netlist has in the source."""
    return module.removeprefix("\\").partition("$")[0]
