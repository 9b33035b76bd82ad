"""What every core must do at its port, whatever its command set."""

import pytest

from ringmill_accel import _native, installed
from ringmill_accel.command_sets import find_programs
from ringmill_accel.command_sets.port import DESCRIBE, WIPE
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.errors import EngineFaultError
from ringmill_accel.lab.check.port_checks import (
    PORT_CHECKS,
    PortChecks,
    check_program,
    one_of_each_opcode,
)
from tests.support.builds import needs_rtl
from tests.support.manifests import BENCH_CACHE, MANIFESTS

pytestmark = needs_rtl


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in MANIFESTS],
)
def core(request):
    design = MANIFESTS[request.param]
    return PortChecks(design, find_programs(design.command_set), BENCH_CACHE)


def harness(design, watchdog_cycles=None):
    library = str(installed.MODELS / design.library_name)
    return _native.Design(library, design.command_set, watchdog_cycles or design.watchdog_cycles)


def test_sample_program_uses_every_opcode(core):
    assert set(one_of_each_opcode(core.program())) == {DESCRIBE, WIPE, *core.programs.OPCODES}


@pytest.mark.parametrize("check", PORT_CHECKS)
def test_the_core_keeps_the_ports_rules(core, check):
    """Each check raises. tests/lab/test_check.py shows that they can."""
    PORT_CHECKS[check](core)


@pytest.mark.parametrize("state", [1, 2, 3, 4], ids=["ones", "seed 2", "seed 3", "seed 4"])
def test_replies_and_cycles_do_not_depend_on_the_state_at_power_up(core, state):
    library = installed.MODELS / core.design.library_name
    # From the wipe on, since that is what stumbles on a mark that has no reset.
    packets = [list(command.packet) for command in core.program()[1:]]
    from_zeros, from_state = (
        SimulatedEngine(core.design, library, power_up=each).exchange(packets)
        for each in (0, state)
    )
    assert from_state == from_zeros


def test_harness_and_bench_agree_on_replies_and_cycles(core):
    program = core.program()
    cycles = check_program(core.bench(), program)
    exchanged = harness(core.design).exchange([command.packet for command in program])
    assert exchanged == [(c.reply, count) for c, count in zip(program, cycles, strict=True)]


def test_harness_watchdog_trips_one_cycle_past_its_limit(core):
    packets = [command.packet for command in core.program()]
    exchanged = harness(core.design).exchange(packets)
    longest = max(cycles for _, cycles in exchanged)
    assert harness(core.design, longest).exchange(packets) == exchanged
    with pytest.raises(EngineFaultError, match="watchdog"):
        harness(core.design, longest - 1).exchange(packets)
