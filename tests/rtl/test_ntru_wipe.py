"""`wipe` must also clear what the port cannot show, so this compares the model's whole state."""

from random import Random

import pytest

from ringmill_accel.command_sets.ntru.programs import A, Do, Set, T, Y, exchange, instruction, load
from ringmill_accel.command_sets.port import WIPE
from tests.rtl.whole_state import build_state_saver, final_state
from tests.support.builds import needs_rtl
from tests.support.manifests import MANIFESTS

pytestmark = [
    needs_rtl,
    pytest.mark.slow,
    pytest.mark.xdist_group("ntru-wipe"),
]


@pytest.fixture
def check_wipe(tmp_path):
    """Takes a function from a seed to commands, each with the cycles after which to reset, or 0."""
    saver = build_state_saver(MANIFESTS["ntru"])

    def check(commands_for):
        def state(seed, *ending):
            # The first wipe leaves every page clean, so the last must know which were written.
            commands = [(0, [WIPE]), *commands_for(seed), *ending]
            return final_state(saver, tmp_path / "state", commands)

        assert state(0) != state(1)
        assert state(0, (0, [WIPE])) == state(1, (0, [WIPE]))
        assert state(0, (20, [WIPE]), (0, [WIPE])) == state(1, (20, [WIPE]), (0, [WIPE]))

    return check


@pytest.mark.parametrize("chosen", [Set(29, 11, 8), Set(53, 13)], ids=str)
def test_an_exchange_leaves_no_trace(check_wipe, chosen):
    check_wipe(lambda seed: [(0, command.packet) for command in exchange(chosen, Random(seed))])


@pytest.mark.parametrize("reset_after", [0, 15, 60], ids=["whole", "reset early", "reset later"])
@pytest.mark.parametrize("operation", list(Do)[1:], ids=lambda operation: operation.name)
def test_an_instruction_leaves_no_trace(check_wipe, operation, reset_after):
    def commands(seed):
        random = Random(seed)
        loads = [load(page, [random.getrandbits(64) for _ in range(64)]) for page in (A, T)]
        run = Set(101, 13).run(instruction(operation, Y, A, T))
        return [*((0, command.packet) for command in loads), (reset_after, run.packet)]

    check_wipe(commands)


def test_the_last_word_of_memory_leaves_no_trace(check_wipe):
    """The memory's read register sees that word's old value as `wipe` ends."""
    check_wipe(lambda seed: [(0, load(63, [seed + 1] * 32).packet)])
