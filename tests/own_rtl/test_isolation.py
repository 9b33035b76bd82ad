"""A user's core runs in a child process, and whatever it does there is only an error here."""

import dataclasses
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ringmill_accel import (
    Call,
    CancelledError,
    EngineFaultError,
    FieldMultiply,
    ModExp,
    find_design,
    open_engine,
)
from ringmill_accel.engines import design_library, open_design
from ringmill_accel.engines.simulated import SimulatedEngine
from tests.support.builds import needs_rtl
from tests.support.designs import (
    CRASH,
    ENDLESS_LOOP,
    FINISH,
    PRIME,
    copy_fickle,
    simulations_in,
    spinning,
)
from tests.support.waiting import wait_until

pytestmark = [needs_rtl, pytest.mark.builds]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own") / "my $HOME core"
    return open_engine(str(copy_fickle(folder, "watchdog_seconds = 200")))


def test_it_computes_and_what_it_prints_is_discarded(engine, capfd):
    power = engine.run([ModExp(3, 2**60 + 5, PRIME)]).only()
    assert int.from_bytes(power) == pow(3, 2**60 + 5, PRIME)
    assert (engine.info.name, engine.info.units) == ("fickle", ("unit0", "unit1"))
    assert engine.exchange([[0x01], [0x02]]) == [([64, 128, 64, 1, 0x100], 7), ([0x200], 3)]
    assert capfd.readouterr() == ("", "")


def test_a_child_counts_as_this_process_does():
    design, item = find_design("mont-compact"), FieldMultiply(3**600, 5**400, 2**1024 - 105)
    child = SimulatedEngine(design, design_library(design), shows_output=True)
    here, there = open_design(design).run([item]), child.run([item])
    assert there.results == here.results
    assert (there.hardware.steps, there.hardware.units) == (
        here.hardware.steps,
        here.hardware.units,
    )


@pytest.mark.parametrize(
    ("modulus", "message"),
    [
        (101, "command 0x10 tripped the watchdog: no reply after 100000 cycles$"),
        (103, "has a combinational loop that never settles"),
        (FINISH, r"^the core called \$finish at faults.sv:15$"),
        (109, r"^the core called \$stop, \$error or \$fatal at faults.sv:16$"),
        (111, r"^the core called \$stop, \$error or \$fatal at faults.sv:17$"),
        (CRASH, "^the core's simulation crashed: (Illegal instruction|Trace)"),
    ],
)
def test_a_fault_fails_only_its_call(engine, modulus, message, capfd):
    with pytest.raises(EngineFaultError, match=message):
        engine.run([FieldMultiply(2, 3, modulus)])
    assert engine.run([FieldMultiply(20, 30, 251)]).only() == bytes([600 % 251])
    assert simulations_in(engine.manifest.path.parent) == []
    assert capfd.readouterr() == ("", "")


def test_an_endless_evaluation_trips_the_watchdog(engine):
    impatient = open_design(dataclasses.replace(engine.manifest, watchdog_seconds=1.5))
    with pytest.raises(EngineFaultError, match=r"its clock stood still for 1\.5 s"):
        impatient.run([FieldMultiply(2, 3, ENDLESS_LOOP)])


def test_cancellation_ends_an_endless_evaluation(engine):
    folder, call = engine.manifest.path.parent, Call()
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(engine.run, [FieldMultiply(2, 3, ENDLESS_LOOP)], call)
        try:
            environment = (wait_until(lambda: spinning(folder)) / "environ").read_text()
        finally:
            call.cancellation.cancel()
        with pytest.raises(CancelledError):
            running.result(30)
    assert "RINGMILL" not in environment
    assert simulations_in(folder) == []


def test_a_child_dies_with_its_parent(engine):
    path = engine.manifest.path
    program = (
        "import sys, ringmill_accel as a; "
        f"a.open_engine(sys.argv[1]).run([a.FieldMultiply(2, 3, {ENDLESS_LOOP})])"
    )
    with subprocess.Popen([sys.executable, "-c", program, path]) as parent:
        try:
            wait_until(lambda: spinning(path.parent))
        finally:
            parent.kill()
    wait_until(lambda: not simulations_in(path.parent))
