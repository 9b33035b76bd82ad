"""What the whole-KEM core must not show, at its pins or after a wipe."""

from hashlib import sha3_256
from random import Random

import pytest

from ringmill_accel import find_design
from ringmill_accel.command_sets.kem.programs import DECAPS, DECAPS_SEED, ENCAPS, KEYGEN, words
from ringmill_accel.command_sets.port import WIPE
from ringmill_accel.simulation.bench import Bench
from tests.models.mlkem import MODELS
from tests.rtl.whole_state import build_state_saver, final_state
from tests.support.builds import needs_rtl
from tests.support.manifests import BENCH_CACHE, MANIFESTS

pytestmark = [needs_rtl, pytest.mark.xdist_group("mlkem")]

SETS = list(MODELS)


class WatchedBench(Bench):
    """Notes in each cycle all that the pins show, but for the results themselves."""

    def __init__(self):
        self.seen = []
        super().__init__(MANIFESTS["mlkem"], BENCH_CACHE)

    def _set_clock(self, level):
        super()._set_clock(level)
        pins = self.pins
        if level:
            idle_data = None if pins["out_tvalid_o"] else pins["out_tdata_o"]
            self.seen.append((pins["activity_o"], pins["in_tready_o"], idle_data))


def watch(opcode, name, *operands):
    bench = WatchedBench()
    bench.seen.clear()
    bench.exchange([SETS.index(name) << 8 | opcode, *words(*operands)])
    return bench.seen


@pytest.mark.parametrize("name", SETS)
def test_only_rho_changes_what_the_pins_show_in_each_cycle(name):
    model, rng = MODELS[name], Random(0)
    public_key, private_key = model.keygen(rng.randbytes(64))
    valid, _ = model.encaps(public_key, rng.randbytes(32))
    other_public_key = rng.randbytes(len(public_key) - 32) + public_key[-32:]
    other_s, other_z = rng.randbytes(384 * model.k), rng.randbytes(32)
    other_key = other_s + other_public_key + sha3_256(other_public_key).digest() + other_z

    expected = watch(DECAPS, name, valid, private_key)
    for ciphertext in (bytes([valid[0] ^ 1]) + valid[1:], rng.randbytes(len(valid))):
        assert watch(DECAPS, name, ciphertext, private_key) == expected
    assert watch(DECAPS, name, valid, other_key) == expected
    assert watch(DECAPS, name, valid, model.keygen(rng.randbytes(64))[1]) != expected

    encaps = [watch(ENCAPS, name, key, rng.randbytes(32)) for key in (public_key, other_public_key)]
    assert encaps[0] == encaps[1]


def packet(opcode, name, seed):
    rng = Random(seed)
    key_seed, message = rng.randbytes(64), rng.randbytes(32)
    public_key, private_key = MODELS[name].keygen(key_seed)
    ciphertext, _ = MODELS[name].encaps(public_key, message)
    operands = {
        KEYGEN: [key_seed],
        ENCAPS: [public_key, message],
        DECAPS: [ciphertext, private_key],
        DECAPS_SEED: [key_seed, ciphertext],
    }
    return [SETS.index(name) << 8 | opcode, *words(*operands[opcode])]


@pytest.mark.slow
@pytest.mark.parametrize("design", ["mlkem", "mlkem:small"])
@pytest.mark.parametrize("opcode", [KEYGEN, ENCAPS, DECAPS, DECAPS_SEED])
def test_wipe_leaves_no_trace_in_any_register_or_ram(tmp_path, design, opcode):
    saver = build_state_saver(find_design(design))

    def state(*commands):
        return final_state(saver, tmp_path / "state", [(0, [WIPE]), *commands])

    # The resets fall inside Keccak's first permutation, and among the transforms and products.
    endings = [(name, 0) for name in SETS] + [(SETS[0], 30), (SETS[1], 450), (SETS[2], 1100)]
    for name, reset_after in endings:
        one, other = ((reset_after, packet(opcode, name, seed)) for seed in (0, 1))
        assert state(one) != state(other)
        assert state(one, (0, [WIPE])) == state(other, (0, [WIPE])), (name, reset_after)

    # A small set's wipe is short, unless a larger set ran since the last one.
    one, other = ([(0, packet(opcode, name, seed)) for name in SETS[::-2]] for seed in (0, 1))
    assert state(*one, (0, [WIPE])) == state(*other, (0, [WIPE]))
