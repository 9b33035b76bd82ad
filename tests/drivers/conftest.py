"""Every design here is built once: neither a driver nor a path is in a model's hash."""

import shutil
import textwrap
from pathlib import Path

import pytest

from ringmill_accel import ModExp, open_engine
from ringmill_accel.lab.new import write_example

SLAVES = Path(__file__).with_name("rtl") / "slaves.sv"
MANIFEST = """
sources = ["slaves.sv"]
top = "slaves"
driver = "driver.py"
clock = "clk"
clock_mhz = 100
reset = "rst"
reset_active = "high"
watchdog_cycles = 100_000
"""


@pytest.fixture
def open_driver(tmp_path):
    """Opens an engine on slaves.sv, from the body of its driver's class."""
    shutil.copy(SLAVES, tmp_path)

    def open_with(body, more=""):
        heading = "from ringmill_driver import *\nclass Mine(Driver):\n"
        (tmp_path / "driver.py").write_text(heading + textwrap.indent(textwrap.dedent(body), "  "))
        (tmp_path / "core.toml").write_text(MANIFEST + more)
        return open_engine(str(tmp_path / "core.toml"))

    return open_with


@pytest.fixture
def run_in_driver(open_driver):
    """Runs some lines as a driver's modexp, from its file's line 5. Gives what they cost."""

    def run(lines, more=""):
        code = textwrap.indent(textwrap.dedent(lines).strip() + "\nreturn 1", "  ")
        engine = open_driver(f"max_bits = 64\ndef modexp(self, *secrets):\n{code}", more)
        outcome = engine.run([ModExp(1, 1, 3)])
        assert outcome.only() == b"\1"
        return outcome.hardware

    return run


@pytest.fixture
def template(tmp_path):
    """Writes one of `lab new`'s, and gives its manifest."""

    def write(name):
        write_example(tmp_path / name, name)
        return tmp_path / name / "manifest.toml"

    return write
