"""The tutorial's commands work in order, and print what it says."""

import subprocess
import sys

from ringmill.constants import DEFAULT_TARGET
from tests.support.manual import DOCS, FENCED, blocks
from tests.support.servers import environment, software_server

END_OF_BLOCK = "--- end of block"


def test_the_tutorial(tmp_path):
    commands, outputs = [], {}
    for language, code in FENCED.findall((DOCS / "tutorial.md").read_text()):
        if language == "sh":
            commands.append(code)
        else:
            outputs[len(commands) - 1] = code
    assert len(outputs) == 6

    (tmp_path / ".venv").symlink_to(sys.prefix)
    with software_server() as server:
        variables = {"RINGMILL_TARGET": server.target, "TMPDIR": tmp_path, "PATH": "/usr/bin:/bin"}
        done = subprocess.run(
            ["sh", "-ec", f"echo {END_OF_BLOCK}\n".join(commands)],
            cwd=tmp_path,
            env=environment(variables),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
    assert done.returncode == 0, done.stdout
    printed = done.stdout.split(f"{END_OF_BLOCK}\n")
    assert {block: printed[block] for block in outputs} == outputs


def test_the_python_example(capsys):
    [example] = blocks(DOCS / "data.md", "python")
    assert DEFAULT_TARGET in example
    with software_server() as server:
        exec(example.replace(DEFAULT_TARGET, server.target), {})
    assert capsys.readouterr().out == "Two tickets, row F\n"
