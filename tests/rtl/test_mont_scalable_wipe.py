"""`wipe` must also clear what the port cannot show, so this compares the model's whole state."""

import random
import subprocess
from pathlib import Path

import pytest

from ringmill_accel import installed
from tests.rtl.port import BENCH_CACHE, MANIFESTS, WIPE
from tests.rtl.programs.montgomery import ADD, MULTIPLY, Program, header

pytestmark = [
    pytest.mark.skipif(not installed.MODELS.exists(), reason="built with RTL=0"),
    pytest.mark.xdist_group("mont-scalable"),
]

DESCRIPTION = [4096, 32, 64]


@pytest.fixture(scope="module")
def save_state():
    folder = BENCH_CACHE / "mont_scalable-state"
    folder.mkdir(parents=True, exist_ok=True)
    build = ["verilator", "--cc", "--exe", "--build", "--savable", "--prefix", "Vcore"]
    build += ["--Mdir", folder, "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"]
    build += [*MANIFESTS["mont-scalable"].verilator_arguments]
    subprocess.run([*build, Path(__file__).with_name("save_state.cpp")], check=True)
    return folder / "Vcore"


def secret_packets(bits, seed):
    rng = random.Random(seed)
    program = Program(DESCRIPTION, 1 << bits - 1 | rng.getrandbits(bits) | 1)
    for slot in (0, 1):
        program.load(slot, rng.randrange(program.modulus))
    program.select(5, 0, 2, seed)
    program.compute(ADD, 9, 0, 1)
    return [command.packet for command in program]


@pytest.mark.parametrize(
    ("bits", "reset_after"), [(40, 0), (521, 0), (521, 300), (521, 665), (4096, 0), (4096, 900)]
)
def test_state_after_wipe_does_not_depend_on_operands(save_state, tmp_path, bits, reset_after):
    def state(seed, *ending):
        commands = [(0, packet) for packet in secret_packets(bits, seed)]
        commands += [(reset_after, [header(MULTIPLY, 12, 0, 1)]), *ending]
        text = " ".join(str(n) for when, packet in commands for n in (when, len(packet), *packet))
        subprocess.run([save_state, tmp_path / "state"], input=text, text=True, check=True)
        return (tmp_path / "state").read_bytes()

    assert state(0) != state(1)
    assert state(0, (0, [WIPE])) == state(1, (0, [WIPE]))
    assert state(0, (5, [WIPE]), (0, [WIPE])) == state(1, (5, [WIPE]), (0, [WIPE]))
