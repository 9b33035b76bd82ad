"""The manual's blocks of code, for the tests that run them."""

import re
import subprocess
import sys

from tests.support import ROOT
from tests.support.servers import environment

DOCS = ROOT / "docs"
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return [code for tag, code in FENCED.findall(page.read_text()) if tag == language]


def follow_tutorial(page, folder, **variables):
    """Runs its `sh` blocks in order. Each `text` block is what the one before it must print.

    Returns how many outputs were compared.
    """
    commands, outputs = [], {}
    for language, code in FENCED.findall(page.read_text()):
        if language == "sh":
            commands.append(code)
        elif language == "text":
            outputs[len(commands) - 1] = code

    (folder / ".venv").symlink_to(sys.prefix)
    end_of_block = "--- end of block"
    # A failure must not leave behind a server that the page started.
    script = "trap 'kill $! 2> /dev/null || :' EXIT\n" + f"echo {end_of_block}\n".join(commands)
    done = subprocess.run(
        ["sh", "-ec", script],
        cwd=folder,
        env=environment({"TMPDIR": folder, "PATH": "/usr/bin:/bin", **variables}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    printed = re.sub(r" +$", "", done.stdout, flags=re.MULTILINE).split(f"{end_of_block}\n")
    assert {block: printed[block] for block in outputs} == outputs
    return len(outputs)
