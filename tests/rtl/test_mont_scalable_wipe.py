"""`wipe` must also clear what the port cannot show, so this compares the model's whole state."""

import random
import subprocess
from pathlib import Path

import pytest

from ringmill_accel import installed
from ringmill_accel.simulation.variants import choose_variant
from tests.rtl.port import BENCH_CACHE, MANIFESTS, WIPE
from tests.rtl.programs.montgomery import (
    ADD,
    BINARY,
    MULTIPLY,
    PRIME,
    Program,
    header,
    random_modulus,
)

pytestmark = [
    pytest.mark.skipif(not installed.MODELS.exists(), reason="built with RTL=0"),
    pytest.mark.xdist_group("mont-scalable"),
]

DESCRIPTION = [4096, 32, 64, 0b11]


@pytest.fixture(
    scope="module", params=["tencakoc=0", pytest.param("tencakoc=1", marks=pytest.mark.slow)]
)
def save_state(request):
    folder = BENCH_CACHE / f"mont_scalable-state-{request.param[-1]}"
    folder.mkdir(parents=True, exist_ok=True)
    build = ["verilator", "--cc", "--exe", "--build", "--savable", "--prefix", "Vcore"]
    build += ["--Mdir", folder, "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"]
    build += choose_variant(MANIFESTS["mont-scalable"], request.param).verilator_arguments
    subprocess.run([*build, Path(__file__).with_name("save_state.cpp")], check=True)
    return folder / "Vcore"


def secret_packets(bits, mode, seed):
    rng = random.Random(seed)
    program = Program(DESCRIPTION, random_modulus(rng, bits, mode), mode)
    for slot in (0, 1):
        program.load(slot, rng.randrange(program.residues))
    program.select(5, 0, 2, seed)
    program.compute(ADD, 9, 0, 1)
    return [command.packet for command in program]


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
def test_state_after_wipe_does_not_depend_on_operands(
    save_state, tmp_path, bits, mode, reset_after
):
    def state(seed, *ending):
        commands = [(0, packet) for packet in secret_packets(bits, mode, seed)]
        commands += [(reset_after, [header(MULTIPLY, 12, 0, 1)]), *ending]
        text = " ".join(str(n) for when, packet in commands for n in (when, len(packet), *packet))
        subprocess.run([save_state, tmp_path / "state"], input=text, text=True, check=True)
        return (tmp_path / "state").read_bytes()

    assert state(0) != state(1)
    assert state(0, (0, [WIPE])) == state(1, (0, [WIPE]))
    assert state(0, (5, [WIPE]), (0, [WIPE])) == state(1, (5, [WIPE]), (0, [WIPE]))
