"""The files of an exported core."""

import json
import math
from importlib import metadata
from pathlib import Path, PurePosixPath
from string import Template

from ringmill_accel.engines import open_design
from ringmill_accel.errors import InvalidArgumentError, UnsupportedError
from ringmill_accel.lab.export.packets import format_packets, record_session
from ringmill_accel.lab.export.pages import find_pages
from ringmill_accel.lab.folders import write_folder
from ringmill_accel.simulation.compiler import Progress, silent
from ringmill_accel.simulation.layout import Layout
from ringmill_accel.simulation.manifest import Manifest

_TEMPLATES = Path(__file__).with_name("templates")


class _Template(Template):
    delimiter = "%%"  # Verilog has its own use for `$`.


def export(design: Manifest, folder: Path, progress: Progress = silent) -> list[Path]:
    """The core is simulated first, to record its test bench's packets."""
    if design.wiring:
        raise UnsupportedError(
            f"the test bench drives Ringmill's port, and {design.name} has a driver instead"
        )
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        raise InvalidArgumentError(f"{folder} is in use; name a new or an empty folder")
    engine = open_design(design, progress=progress)
    session, layout, pages = record_session(engine), Layout(design, "rtl"), find_pages(design)

    top = f"{design.top}_top"
    sources = [*layout.sources, f"rtl/{top}.sv"]
    # A name that leaves the folder can be served only by the copy beside its source.
    data = {name: content for name, content in layout.data_files.items() if ".." not in name}
    include_folders = layout.include_folders if design.path else []
    values = {
        "name": design.name,
        "description": design.description,
        "quoted_description": json.dumps(design.description),
        "version": metadata.version("ringmill"),
        "module": design.top,
        "top": top,
        "parameters": _format_parameters(design),
        "top_unit": len(engine.info.units) - 1,
        "units": ", ".join(f"`{unit}`" for unit in engine.info.units),
        "mhz": f"{design.clock_mhz:g}",
        "clock_origin": "timed on a 0.18 µm library" if design.clock_timed else "assumed",
        "period_ns": f"{math.ceil(1e6 / design.clock_mhz) / 1000:.3f}",
        "command_words": sum(map(len, session.commands)),
        "reply_words": sum(map(len, session.replies)),
        "cycles": session.cycles,
        "contents": "every command" + (session.operation and f", and then `{session.operation}`"),
        "pages": ", ".join(f"[{name}](docs/{name})" for name in pages),
        "core_files": _list_for_fusesoc(layout, sources, data),
        "lenience": " -Wno-fatal" if design.path else "",
    }

    def fill(template: str) -> str:
        return _Template((_TEMPLATES / template).read_text()).substitute(values)

    lines = [*(f"+incdir+{each}" for each in include_folders), *sources]
    texts = {
        "README.md": fill("README.md.in"),
        "files.f": "".join(f'"{line}"\n' if " " in line else f"{line}\n" for line in lines),
        f"{top}.core": fill("fusesoc.core.in"),
        f"{top}.sdc": fill("clock.sdc.in"),
        f"rtl/{top}.sv": fill("top.sv.in"),
        "bench/bench.sv": fill("bench.sv.in"),
        "bench/commands.hex": format_packets(session.commands),
        "bench/replies.hex": format_packets(session.replies),
        **{f"docs/{name}": text for name, text in pages.items()},
    }
    files = {name: text.encode() for name, text in texts.items()}
    return write_folder(folder, {**data, **layout.files, **files})


def _format_parameters(design: Manifest) -> str:
    settings = [f"      .{name}({value})" for name, value in design.top_parameters.items()]
    return "#(\n" + ",\n".join(settings) + "\n  ) " if settings else ""


def _list_for_fusesoc(layout: Layout, sources: list[str], data: dict[str, bytes]) -> str:
    """A YAML list's lines. JSON is YAML too."""
    data_names = {PurePosixPath(name).name for name in layout.data_files}
    others = (name for name in layout.files if name not in sources)
    included = (name for name in others if PurePosixPath(name).name not in data_names)
    entries = [
        *({name: {"is_include_file": True}} for name in included),
        *({name: {"file_type": "user", "copyto": name}} for name in data),
        *sources,
    ]
    return "\n".join(f"      - {json.dumps(entry)}" for entry in entries)
