"""The README's commands work as printed, and the manual's links lead somewhere."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from ringmill.cli import main
from ringmill.constants import DEFAULT_HOST, DEFAULT_HTTP_PORT, DEFAULT_TARGET
from tests.support import ROOT
from tests.support.builds import needs_rtl
from tests.support.manual import DOCS, FENCED, blocks, follow_tutorial
from tests.support.servers import free_ports, running_server

README = ROOT / "README.md"
PAGES = [README, *sorted(DOCS.rglob("*.md"))]
DEFAULT_URL = f"http://{DEFAULT_HOST}:{DEFAULT_HTTP_PORT}"


def block_starting(word):
    [block] = (block for block in blocks(README, "sh") if block.startswith(word))
    return block


def prose(page):
    return FENCED.sub("", page.read_text())


def links(page):
    """Each relative link, as a path and an anchor."""
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def redirected(code, default, address):
    assert default in code, "the example would not reach the test's server"
    return code.replace(default, address)


@pytest.fixture(scope="module")
def newcomers_server():
    """As `make run` starts it, but on free ports."""
    with running_server() as server:
        yield server


@pytest.fixture
def shell(newcomers_server, tmp_path):
    (tmp_path / ".venv").symlink_to(sys.prefix)
    environment = {**os.environ, "RINGMILL_TARGET": newcomers_server.target, "no_proxy": "*"}

    def run(script):
        command = ["sh", "-ec", script]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    return run


def test_every_block_of_commands_is_tested_here():
    commands = [block.split()[0] for block in blocks(README, "sh")]
    # Docker's cannot run here. tests/deploy/test_compose.py holds it against the Compose file.
    assert commands == [
        "make",
        ".venv/bin/ringmill",
        "curl",
        ".venv/bin/ringmill",
        "docker",
        "make",
    ]


def test_a_newcomer_encrypts_a_record(shell, tmp_path):
    assert shell(block_starting(".venv/bin/ringmill keys")).endswith("\nTwo tickets, row F\n")
    assert b"tickets" not in (tmp_path / "order.bin").read_bytes()


@needs_rtl
@pytest.mark.slow
def test_the_operators_tutorial(tmp_path):
    page, ports = tmp_path / "tutorial.md", free_ports(2)
    text = (DOCS / "operators/tutorial.md").read_text()
    page.write_text(redirected(redirected(text, "18080", str(ports[0])), "18051", str(ports[1])))
    assert follow_tutorial(page, tmp_path, no_proxy="*") == 2


@needs_rtl
@pytest.mark.slow
def test_the_architects_tutorial(tmp_path):
    follow_tutorial(DOCS / "hardware/tutorial.md", tmp_path)
    assert list(tmp_path.glob("*/schedule.png"))
    rows = CliRunner().invoke(main, "lab compare decaps --no-area").stdout
    cycles = re.compile(r"^(\w+) +([\d,]+) +[\d.]+ timed", re.MULTILINE)
    shown = blocks(DOCS / "hardware/tutorial.md", "console")[0]
    assert sorted(cycles.findall(rows)) == sorted(cycles.findall(shown)) != []


@needs_rtl
@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_rest_example(shell, newcomers_server):
    reply = json.loads(shell(redirected(block_starting("curl"), DEFAULT_URL, newcomers_server.url)))
    assert int(reply["result"], 16) == pow(4, 13, 497)
    assert reply["report"]["cycles"] > 0


@needs_rtl
def test_the_lab_example(shell):
    printed = shell(block_starting(".venv/bin/ringmill lab"))
    assert re.search(r"^xnet +3,630 ", printed, re.MULTILINE)


@needs_rtl
def test_the_python_examples(newcomers_server, capsys):
    for example in blocks(DOCS / "applications/python-client.md", "python"):
        exec(redirected(example, DEFAULT_TARGET, newcomers_server.target), {})
    assert re.fullmatch(
        r"True [1-9]\d+\n\[8, 27, 64\]\n445\nmodulus must not be 0\norder-7\n",
        capsys.readouterr().out,
    )


@needs_rtl
@pytest.mark.slow
def test_the_labs_python_example(capsys):
    [example] = blocks(DOCS / "hardware/lab.md", "python")
    exec(example, {})
    assert capsys.readouterr().out.endswith(f"[10, {0x1200}] 0\n")


def test_every_make_target_that_is_named_exists():
    targets = re.findall(r"^([a-z-]+):.*## ", (ROOT / "Makefile").read_text(), re.MULTILINE)
    text = "".join(page.read_text() for page in PAGES)
    named = set(re.findall(r"(?:`|^)make ([a-z-]+)(?:`| +[#&A-Z])", text, re.MULTILINE))
    assert {"run", "test"} <= named <= {*targets, "help"}


@needs_rtl
def test_the_headline_cycles_are_current():
    command = "lab reproduce --markdown"
    table = CliRunner().invoke(main, command, catch_exceptions=False).stdout
    page = (DOCS / "engines/papers.md").read_text()
    assert f"`ringmill {command}`" in page
    assert table.count("\n") > 2
    assert f"\n\n{table}\n" in page, f"the page's table should now be\n{table}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_are_named_exist(page):
    named = re.findall(r"`((?:accel|deploy|rtl|service|tests|tools)/[a-z0-9_./-]*)`", prose(page))
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_index_lists_every_page():
    index = DOCS / "README.md"
    assert set(PAGES) - {README, index} <= {path for path, _ in links(index)}
