"""The whole-KEM core: its cycles, and the cases that such cores get wrong."""

import itertools
from functools import cache
from hashlib import sha3_256, shake_128, shake_256
from random import Random

import pytest

from ringmill_accel import Decaps, Encaps, KeyGen, find_algorithm, open_engine
from ringmill_accel.command_sets.kem.programs import (
    DECAPS,
    DECAPS_SEED,
    ENCAPS,
    KEY_ACCEPTED,
    KEY_REFUSED,
    KEYGEN,
    words,
)
from ringmill_accel.command_sets.port import Command
from ringmill_accel.errors import InvalidArgumentError
from tests.lab.planted.copies import Bug, copy_core
from tests.models import mlkem as model
from tests.models.bits import pack, unpack
from tests.models.mlkem import MODELS, Q
from tests.support.builds import needs_rtl

pytestmark = [needs_rtl, pytest.mark.xdist_group("mlkem")]

SETS = list(MODELS)
SEED, MESSAGE = bytes(range(64)), bytes(32)
SMALL = pytest.param("mlkem:small", marks=pytest.mark.slow)

# For SEED: key generation, encapsulation, decapsulation, and decapsulation from the seed.
CYCLES = {
    "mlkem": [(1312, 1518, 1857, 2732), (1869, 1977, 2433, 3581), (2840, 2890, 3520, 5220)],
    "mlkem:small": [(2049, 2414, 3220, 4734), (3149, 3152, 4037, 6457), (4408, 4551, 5482, 8927)],
}
# Our own targets, 0.45 of Adams Bridge's cycles, and Xing and Li's.
LIMITS = [
    ("mlkem", "ML-KEM-768", (2000, 2200, 3000)),
    ("mlkem", "ML-KEM-1024", (2988, 3568, 4974)),
    pytest.param("mlkem:small", "ML-KEM-768", (6316, 7925, 10049), marks=pytest.mark.slow),
]

engine = cache(open_engine)
keys_of = cache(lambda name: MODELS[name].keygen(SEED))


@pytest.fixture(params=["mlkem", SMALL])
def core(request):
    return engine(request.param)


@pytest.fixture(params=SETS)
def name(request):
    return request.param


def count_cycles(core, name, seed):
    kem = find_algorithm(name)
    made = core.run([KeyGen(kem, randomness=seed)])
    sent = core.run([Encaps(kem, made.only().public_key)])
    opened = [
        core.run([Decaps(kem, key, sent.only().ciphertext)])
        for key in (made.only().private_key, seed)
    ]
    assert {each.only() for each in opened} == {sent.only().shared_secret}
    return tuple(each.hardware.cycles for each in (made, sent, *opened))


def command(opcode, name, operands, results, verdict=KEY_ACCEPTED):
    verdicts = [] if opcode == KEYGEN else [verdict]
    return Command([SETS.index(name) << 8 | opcode, *words(*operands)], words(*results) + verdicts)


def check(core, program):
    """With no wipe between the commands."""
    replies = core.exchange([each.packet for each in program])
    for each, (reply, _) in zip(program, replies, strict=True):
        each.require(reply)


def every_command(name, seed):
    public_key, private_key = MODELS[name].keygen(seed)
    ciphertext, secret = MODELS[name].encaps(public_key, MESSAGE)
    return [
        command(KEYGEN, name, [seed], [private_key, public_key]),
        command(ENCAPS, name, [public_key, MESSAGE], [ciphertext, secret]),
        command(DECAPS, name, [ciphertext, private_key], [secret]),
        command(DECAPS_SEED, name, [seed, ciphertext], [secret]),
    ]


def test_cycles(core):
    assert [count_cycles(core, name, SEED) for name in SETS] == CYCLES[core.info.name]


@pytest.mark.parametrize(("core_name", "name", "limits"), LIMITS)
def test_cycles_stay_within_their_limits_whatever_the_key(core_name, name, limits):
    rng = Random(0)
    counts = [count_cycles(engine(core_name), name, rng.randbytes(64)) for _ in range(30)]
    most = [max(column) for column in zip(*counts, strict=True)]
    assert all(cycles <= limit for cycles, limit in zip(most, limits, strict=False)), most


def test_any_command_of_any_set_can_follow_any_other(core):
    commands = [each for name in SETS for each in every_command(name, SEED)]
    check(core, [each for pair in itertools.product(commands, repeat=2) for each in pair])


def test_each_entry_of_the_matrix_may_need_a_fourth_block(core, name):
    def falls_short(rho, row, column):
        stream = shake_128(rho + bytes([column, row])).digest(3 * 168)
        return sum(value < Q for value in unpack(stream, 12)) < 256

    k = MODELS[name].k
    for entry in [(0, 0), (0, k - 1), (k - 1, k - 1)]:
        seeds = (number.to_bytes(64, "little") for number in itertools.count())
        rhos = ((seed, model.sha3_512(seed[:32] + bytes([k])).digest()[:32]) for seed in seeds)
        seed = next(seed for seed, rho in rhos if falls_short(rho, *entry))
        check(core, every_command(name, seed))


@pytest.mark.slow
def test_an_entry_may_need_a_fifth_block_and_more(tmp_path, monkeypatch):
    """No such key can be found: one in 2^105 is. So this copy's sampler takes far fewer."""
    bound = 1900
    manifest = copy_core("mlkem", tmp_path)
    choosy = Bug("", None, "mlkem_sampler.sv", "window[lane] < ‹12'(Q)›", f"12'd{bound}")
    choosy.plant(tmp_path)

    def uniform(rho, row, column):
        stream = unpack(shake_128(rho + bytes([column, row])).digest(7 * 168), 12)
        places = [place for place, value in enumerate(stream) if value < bound][:256]
        blocks.add(places[255] // 112 + 1)
        return [stream[place] for place in places]

    blocks = set()
    monkeypatch.setattr(model, "uniform", uniform)
    program = [each for name in SETS for each in every_command(name, SEED)]
    assert blocks >= {5, 6}
    check(open_engine(manifest), program)


def test_a_difference_in_any_one_word_of_the_ciphertext_is_rejected(core, name):
    """A field's lowest bit changes too little to spoil the message, so only that word differs."""
    parameters, rng = MODELS[name], Random(0)
    public_key, private_key = keys_of(name)
    ciphertext, _ = parameters.encaps(public_key, MESSAGE)
    u_bits = 256 * parameters.k * parameters.du
    lowest = [*range(0, u_bits, parameters.du), *range(u_bits, 8 * len(ciphertext), parameters.dv)]
    program = []
    for _, bits in itertools.groupby(lowest, key=lambda bit: bit // 64):
        number = int.from_bytes(ciphertext, "little") ^ 1 << rng.choice(list(bits))
        changed = number.to_bytes(len(ciphertext), "little")
        rejection = shake_256(SEED[32:] + changed).digest(32)
        program.append(command(DECAPS, name, [changed, private_key], [rejection]))
    assert len(program) == len(ciphertext) // 8
    assert parameters.decrypt(private_key, changed) == MESSAGE
    check(core, program)


def with_coefficient(key, index, value):
    """In a key's leading polynomials."""
    number = int.from_bytes(key, "little") & ~(0xFFF << 12 * index) | value << 12 * index
    return number.to_bytes(len(key), "little")


def test_a_public_key_may_have_q_less_one_but_not_q(core, name):
    parameters = MODELS[name]
    for index in (0, 1, 2, 3, 5, 255, 256, 256 * parameters.k - 1):
        allowed = with_coefficient(keys_of(name)[0], index, Q - 1)
        sent = parameters.encaps(allowed, MESSAGE)
        program = [command(ENCAPS, name, [allowed, MESSAGE], sent)]
        for value in (Q, 4095):
            key = with_coefficient(allowed, index, value)
            results = [parameters.encaps(key, MESSAGE)[0], bytes(32)]
            program.insert(0, command(ENCAPS, name, [key, MESSAGE], results, KEY_REFUSED))
        check(core, program)


def test_a_private_keys_values_may_be_q_or_more(core, name):
    parameters = MODELS[name]
    values = [Q, 4095, 4095, 4095] * 64 * parameters.k
    public_key = pack(values, 12) + bytes(32)
    private_key = pack(values, 12) + public_key + sha3_256(public_key).digest() + SEED[32:]
    ciphertext, _ = parameters.encaps(public_key, MESSAGE)
    secret = parameters.decaps(private_key, ciphertext)

    # A key whose s is q throughout decrypts as s = 0 does, and with t = q that is right.
    zero = pack([Q] * 256 * parameters.k, 12)
    working = zero + zero + bytes(32) + sha3_256(zero + bytes(32)).digest() + SEED[32:]
    sent, shared = parameters.encaps(zero + bytes(32), MESSAGE)
    check(
        core,
        [
            command(DECAPS, name, [ciphertext, private_key], [secret]),
            command(DECAPS, name, [sent, working], [shared]),
        ],
    )


def test_a_difference_in_any_word_of_the_stored_hash_gives_no_secret(core, name):
    public_key, private_key = keys_of(name)
    ciphertext, secret = MODELS[name].encaps(public_key, MESSAGE)
    program = []
    for index in (-64, -49, -48, -33, -65, -len(public_key) - 64):
        damaged = bytearray(private_key)
        damaged[index] ^= 0x80
        program.append(command(DECAPS, name, [ciphertext, damaged], [bytes(32)], KEY_REFUSED))
    check(core, [*program, command(DECAPS, name, [ciphertext, private_key], [secret])])


def test_a_refused_key_gets_the_error_that_software_gives():
    kem = find_algorithm("ML-KEM-768")
    public_key, private_key = keys_of(kem.name)
    damaged = private_key[:-40] + bytes(8) + private_key[-32:]
    for item in (
        Encaps(kem, with_coefficient(public_key, 7, Q)),
        Decaps(kem, damaged, bytes(kem.ciphertext_size)),
    ):
        ours, softwares = (engine(name).run([item]).results[0] for name in ("mlkem", "software"))
        assert isinstance(ours, InvalidArgumentError)
        assert (ours.message, ours.field) == (softwares.message, softwares.field)


def test_x_wing_gives_the_core_all_of_ml_kem():
    kem, core = find_algorithm("X-Wing"), engine("mlkem")
    made = core.run([KeyGen(kem)])
    sent = core.run([Encaps(kem, made.only().public_key)])
    opened = core.run([Decaps(kem, made.only().private_key, sent.only().ciphertext)])
    assert [[step.name for step in each.hardware.steps] for each in (made, sent, opened)] == [
        ["keygen", "wipe"],
        ["encaps", "wipe"],
        ["decaps_seed", "wipe"],
    ]
