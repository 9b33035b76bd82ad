"""ML-KEM's kernels, on every instruction set, against a plain model and NIST's answers."""

import itertools
from hashlib import sha3_256, shake_128
from random import Random

import pytest

from ringmill_accel import Decaps, Encaps, InvalidArgumentError, KeyGen, find_algorithm
from tests.models.bits import pack, unpack
from tests.models.mlkem import MODELS, Q
from tests.support import vectors

pytestmark = pytest.mark.parametrize("name", MODELS)


def encaps(engine, name, public_key, message):
    sent = engine.run([Encaps(find_algorithm(name), public_key, message)]).only()
    return sent.ciphertext, sent.shared_secret


def decaps(engine, name, private_key, ciphertext):
    return engine.run([Decaps(find_algorithm(name), private_key, ciphertext)]).only()


def test_an_exchange_matches_the_model(every_isa, name):
    model, random = MODELS[name], Random(name)
    seed, message = random.randbytes(64), random.randbytes(32)

    key = every_isa.run([KeyGen(find_algorithm(name), seed)]).only()
    assert (key.public_key, key.private_key, key.seed) == (*model.keygen(seed), seed)

    ciphertext, secret = encaps(every_isa, name, key.public_key, message)
    assert (ciphertext, secret) == model.encaps(key.public_key, message)
    assert decaps(every_isa, name, key.private_key, ciphertext) == secret
    assert decaps(every_isa, name, seed, ciphertext) == secret

    for position in (0, len(ciphertext) - 1):
        tampered = bytearray(ciphertext)
        tampered[position] ^= 1
        rejection = model.decaps(key.private_key, bytes(tampered))
        assert decaps(every_isa, name, seed, bytes(tampered)) == rejection != secret


def test_a_matrix_entry_that_needs_a_fourth_block(every_isa, name):
    def falls_short(rho):
        return sum(value < Q for value in unpack(shake_128(rho + bytes(2)).digest(504), 12)) < 256

    rho = next(filter(falls_short, (i.to_bytes(32) for i in itertools.count())))
    public_key = bytes(384 * MODELS[name].k) + rho
    expected = MODELS[name].encaps(public_key, bytes(32))
    assert encaps(every_isa, name, public_key, bytes(32)) == expected


def test_the_largest_coefficients_do_not_overflow(every_isa, name):
    model = MODELS[name]
    public_key = pack([Q - 1] * 256 * model.k, 12) + bytes(32)
    expected = model.encaps(public_key, b"\xff" * 32)
    assert encaps(every_isa, name, public_key, b"\xff" * 32) == expected


def test_a_private_keys_values_act_as_their_residues(every_isa, name):
    model, size = MODELS[name], 384 * MODELS[name].k
    public_key, private_key = model.keygen(bytes(64))
    ciphertext, secret = model.encaps(public_key, bytes(32))

    values = unpack(private_key[:size], 12)
    raised = pack([value + Q if value + Q < 4096 else value for value in values], 12)
    assert raised != private_key[:size]
    assert decaps(every_isa, name, raised + private_key[size:], ciphertext) == secret


@pytest.mark.parametrize("value", [Q, 4095])
def test_a_public_key_is_checked_in_every_lane(every_isa, name, value):
    count = 256 * MODELS[name].k
    positions = [*range(33), count - 1]
    keys = [(value << 12 * i).to_bytes(count * 3 // 2 + 32, "little") for i in positions]
    results = every_isa.run([Encaps(find_algorithm(name), key) for key in keys]).results
    assert {type(result) for result in results} == {InvalidArgumentError}


def test_a_private_key_needs_the_right_hash(every_isa, name):
    algorithm = find_algorithm(name)
    key = every_isa.run([KeyGen(algorithm)]).only()
    damaged = key.private_key[:-64] + sha3_256(b"another key").digest() + key.private_key[-32:]
    with pytest.raises(InvalidArgumentError, match="hash stored in private_key"):
        decaps(every_isa, name, damaged, bytes(algorithm.ciphertext_size))


def test_many_fresh_exchanges_agree(every_isa, name):
    algorithm = find_algorithm(name)
    keys = every_isa.run([KeyGen(algorithm)] * 500).results
    sent = every_isa.run([Encaps(algorithm, key.public_key) for key in keys]).results
    items = [
        Decaps(algorithm, key.seed, one.ciphertext) for key, one in zip(keys, sent, strict=True)
    ]
    secrets = every_isa.run(items).results
    assert secrets == [one.shared_secret for one in sent]
    assert len(set(secrets)) == len({key.seed for key in keys}) == 500


def test_nist_vectors(every_isa, name):
    cases = vectors.load(f"mlkem/{name}.json")
    for case in cases["keygen"]:
        seed = bytes.fromhex(case["d"] + case["z"])
        key = every_isa.run([KeyGen(find_algorithm(name), seed)]).only()
        assert (key.public_key.hex(), key.private_key.hex()) == (case["ek"], case["dk"])
    for case in cases["encaps"]:
        ek, m, c, k = (bytes.fromhex(case[field]) for field in ("ek", "m", "c", "k"))
        assert encaps(every_isa, name, ek, m) == (c, k)
    for case in cases["decaps"]:
        dk, c, k = (bytes.fromhex(case[field]) for field in ("dk", "c", "k"))
        assert decaps(every_isa, name, dk, c) == k
