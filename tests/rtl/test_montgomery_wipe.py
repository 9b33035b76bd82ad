"""`wipe` must also clear what the port cannot show, so this compares the model's whole state."""

import random

import pytest

from ringmill_accel import open_engine
from ringmill_accel.command_sets.montgomery.programs import (
    ADD,
    BINARY,
    CYCLIC,
    MAY_OVERLAP,
    MULTIPLY,
    PRIME,
    SECOND_MODULUS,
    CyclicProgram,
    Program,
    header,
    overlapping,
    random_modulus,
)
from ringmill_accel.command_sets.port import WIPE
from ringmill_accel.simulation.variants import choose_variant
from tests.rtl.whole_state import build_state_saver, final_state
from tests.support.builds import needs_rtl
from tests.support.manifests import MANIFESTS

pytestmark = [
    needs_rtl,
    pytest.mark.xdist_group("montgomery-wipe"),
]

DESCRIPTION = [4096, 32, 8, 0]  # only a cyclic program's packets depend on the radix step


def build_save_state(core, choice):
    return build_state_saver(choose_variant(MANIFESTS[core], choice))


def secret_packets(bits, mode, seed):
    rng = random.Random(seed)
    if mode == CYCLIC:
        program = CyclicProgram(DESCRIPTION, bits // 8, 256)
        for slot in (0, 1):
            program.load(slot, rng.randbytes(bits // 8))
    else:
        program = Program(DESCRIPTION, random_modulus(rng, bits, mode), mode)
        for slot in (0, 1):
            program.load(slot, rng.randrange(program.residues))
        program.compute(ADD, 9, 0, 1)
    program.select(5, 0, 2, seed)
    return [command.packet for command in program]


def check_wipe(save_state, file, bits, mode, reset_after):
    def state(seed, *ending):
        commands = [(0, packet) for packet in secret_packets(bits, mode, seed)]
        commands += [(reset_after, [header(MULTIPLY, 12, 0, 1)]), *ending]
        return final_state(save_state, file, commands)

    assert state(0) != state(1)
    assert state(0, (0, [WIPE])) == state(1, (0, [WIPE]))
    assert state(0, (5, [WIPE]), (0, [WIPE])) == state(1, (5, [WIPE]), (0, [WIPE]))


@pytest.mark.parametrize(
    "choice", ["tencakoc=0", pytest.param("tencakoc=1", marks=pytest.mark.slow)]
)
@pytest.mark.parametrize(
    ("bits", "mode", "reset_after"),
    [
        (40, PRIME, 0),
        (521, PRIME, 0),
        (571, BINARY, 0),
        (521, PRIME, 300),
        (521, PRIME, 665),
        (4096, PRIME, 0),
        (4096, PRIME, 900),
    ],
)
def test_mont_scalable_keeps_no_trace(choice, tmp_path, bits, mode, reset_after):
    save_state = build_save_state("mont-scalable", choice)
    check_wipe(save_state, tmp_path / "state", bits, mode, reset_after)


@pytest.mark.parametrize(
    "choice", ["pipelined=1", pytest.param("pipelined=0", marks=pytest.mark.slow)]
)
@pytest.mark.parametrize(
    ("bits", "mode", "reset_after"),
    [
        (8, PRIME, 0),
        (521, PRIME, 0),
        (163, BINARY, 0),
        (521, PRIME, 7),
        (521, PRIME, 300),
        (856, CYCLIC, 0),
        (8192, CYCLIC, 2500),
    ],
)
def test_mont_compact_keeps_no_trace(choice, tmp_path, bits, mode, reset_after):
    save_state = build_save_state("mont-compact", choice)
    check_wipe(save_state, tmp_path / "state", bits, mode, reset_after)


@pytest.mark.parametrize("reset_after", [0, 3, 12, 30])
@pytest.mark.parametrize("sizes", [(40, 64), (256, 521), (4096, 130)], ids=str)
@pytest.mark.slow
def test_mont_wide_keeps_no_trace(tmp_path, sizes, reset_after):
    """The wipe, or the reset, comes while products under both moduli are under way."""
    save_state = build_save_state("mont-wide", "multipliers=4")
    description = open_engine("mont-wide").command_set.description

    def state(seed, *ending):
        program = overlapping(description, sizes, 40, random.Random(0), random.Random(seed))
        commands = [(0, command.packet) for command in program]
        commands.append((0, [header(MULTIPLY, 31, 4, 5) | SECOND_MODULUS | MAY_OVERLAP]))
        commands.append(
            (reset_after, [header(MULTIPLY, 12, 0, 1) | MAY_OVERLAP * (not reset_after)])
        )
        return final_state(save_state, tmp_path / "state", [*commands, *ending])

    assert state(0) != state(1)
    assert state(0, (0, [WIPE])) == state(1, (0, [WIPE]))
    assert state(0, (5, [WIPE]), (0, [WIPE])) == state(1, (5, [WIPE]), (0, [WIPE]))
