"""What the port cannot show: the banks' assertions, and the wipe."""

import dataclasses
import random
import subprocess

import pytest

from ringmill_accel import find_design
from ringmill_accel.command_sets.port import WIPE
from ringmill_accel.lab.programs import ntt
from tests.rtl.whole_state import build_state_saver, final_state
from tests.support.builds import needs_rtl

pytestmark = [
    needs_rtl,
    pytest.mark.xdist_group("ntt-internals"),
]


def every_pass(rings):
    for n, q, layers in rings:
        yield ntt.configure(n, q, layers)
        for slots in ((0, 1), (1, 0)):
            yield [ntt.header(ntt.FORWARD, ntt.BOTH, *slots)]
            yield [ntt.header(ntt.INVERSE, ntt.BOTH, *slots)]
            yield ntt.multiply(ntt.MEMORY_A, *slots, accumulate=True)
            yield [ntt.header(ntt.LOAD, ntt.MEMORY_B, slots[0]), *[0] * (n // 4)]
            yield [ntt.header(ntt.STORE, ntt.MEMORY_A, slots[0])]
    yield [WIPE]


@pytest.mark.parametrize("name", ["ntt", pytest.param("ntt:paper", marks=pytest.mark.slow)])
def test_no_two_accesses_meet_in_a_bank(name, tmp_path):
    rings = [(256, 3329, 7), (256, 7681, 8), (512, 12289, 9), (1024, 12289, 10)]
    commands = [(0, packet) for packet in every_pass(rings)]
    assert final_state(build_state_saver(find_design(name)), tmp_path / "state", commands)


@pytest.mark.slow
def test_the_banks_assertions_catch_a_wrong_choice_of_bank(tmp_path, capfd):
    design = find_design("ntt:butterflies=2")
    sources = [tmp_path / source.name for source in design.sources]
    for source, copy in zip(design.sources, sources, strict=True):
        copy.write_text(source.read_text().replace("^read_rows_i[i]", "read_rows_i[i][0]"))
    saver = build_state_saver(dataclasses.replace(design, sources=tuple(sources)))
    with pytest.raises(subprocess.CalledProcessError):
        final_state(saver, tmp_path / "state", [(0, p) for p in every_pass([(256, 7681, 8)])])
    assert "ReadsNeverMeet" in capfd.readouterr().out


@pytest.mark.parametrize("reset_after", [0, 20])
def test_wipe_leaves_no_trace(tmp_path, reset_after):
    saver = build_state_saver(find_design("ntt"))

    def state(seed, *ending):
        program = ntt.sample_program([4], random.Random(seed))
        commands = [(0, command.packet) for command in program]
        commands += [(reset_after, ntt.multiply(ntt.MEMORY_A, 0, 1, 1, accumulate=True)), *ending]
        return final_state(saver, tmp_path / "state", commands)

    assert state(0) != state(1)
    assert state(0, (0, [WIPE])) == state(1, (0, [WIPE]))
