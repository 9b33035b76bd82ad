"""`wipe` must also clear what the port cannot show, so this compares the model's whole state."""

import random

import pytest

from ringmill_accel import find_design
from ringmill_accel.command_sets.port import WIPE
from ringmill_accel.command_sets.ring import programs as ring
from tests.rtl.whole_state import build_state_saver, final_state
from tests.support.builds import needs_rtl

pytestmark = [needs_rtl, pytest.mark.slow, pytest.mark.xdist_group("xnet-wipe")]

# Two banks, and every kind of register: only this reduction has any in the readout.
DESIGN = "xnet:lanes=70,beta=2,reduceatreadout=1"
CORE = ring.Description(70, 16, 4, 5, 16384, 1, 0b111, 512)
N, Q = 67, 12289

# The last command before the wipe, and the cycles after which a reset cuts it short, or 0.
ENDINGS = [(opcode, when) for opcode in (ring.LOAD, ring.MULTIPLY, ring.STORE) for when in (0, 4)]
ENDINGS += [(ring.MULTIPLY, 30)]


@pytest.mark.parametrize(("last_opcode", "reset_after"), ENDINGS)
def test_wipe_leaves_no_trace(tmp_path, last_opcode, reset_after):
    saver = build_state_saver(find_design(DESIGN))

    def state(seed, *ending):
        terms, _ = ring.random_terms(CORE, random.Random(seed), ring.NTRU_PRIME, N, Q, [15, 15])
        packets = [ring.configure(ring.NTRU_PRIME, N, Q), *(c.packet for c in terms), [ring.STORE]]
        while packets[-1][0] & 0xFF != last_opcode:
            packets.pop()
        commands = [(0, packet) for packet in packets[:-1]] + [(reset_after, packets[-1])]
        return final_state(saver, tmp_path / "state", [*commands, *ending])

    if not reset_after:  # A reset clears this core too.
        assert state(0) != state(1)
    assert state(0, (0, [WIPE])) == state(1, (0, [WIPE]))
