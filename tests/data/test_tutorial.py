"""The tutorial's commands work in order, and print what it says."""

from ringmill.constants import DEFAULT_TARGET
from tests.support.manual import DOCS, blocks, follow_tutorial
from tests.support.servers import software_server


def test_the_tutorial(tmp_path):
    with software_server() as server:
        assert (
            follow_tutorial(
                DOCS / "applications/tutorial.md", tmp_path, RINGMILL_TARGET=server.target
            )
            == 6
        )


def test_the_python_example(capsys):
    [example] = blocks(DOCS / "applications/data.md", "python")
    assert DEFAULT_TARGET in example
    with software_server() as server:
        exec(example.replace(DEFAULT_TARGET, server.target), {})
    assert capsys.readouterr().out == "Two tickets, row F\n"
