"""A core's pages from the manual, made to stand without the rest of it."""

import re
from collections.abc import Collection
from functools import partial

from ringmill_accel import installed
from ringmill_accel.simulation.manifest import Manifest

_LINK = re.compile(r"!?\[([^\]]*)\]\((?!https?:)(?:[^)#]*/)?([^)#/]+)(#[^)]*)?\)")


def find_pages(design: Manifest) -> dict[str, str]:
    """By their files' names: the core's own page, its command set's, and the port's."""
    manual = {page.name: page for page in installed.MANUAL.rglob("*.md")}
    own = [] if design.path else [design.name.partition(":")[0]]
    commands = f"{design.command_set}-commands"
    topics = [*own, commands if f"{commands}.md" in manual else design.command_set, "port"]
    names = [name for topic in topics if (name := f"{topic}.md") in manual]
    return {name: _LINK.sub(partial(_relink, names), manual[name].read_text()) for name in names}


def _relink(kept: Collection[str], link: re.Match[str]) -> str:
    text, page, anchor = link.groups("")
    return f"[{text}]({page}{anchor})" if page in kept else text
