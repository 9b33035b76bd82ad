"""What holds for every KEM on every engine, whatever bytes it is given."""

from hashlib import sha3_256, sha512, shake_256
from random import Random

import pytest

from ringmill_accel import (
    ALGORITHMS,
    Call,
    Decaps,
    Encaps,
    Family,
    InvalidArgumentError,
    KeyGen,
    RingmillError,
    _native,
    find_algorithm,
)
from ringmill_accel.engines.software import SoftwareEngine

REFERENCE = SoftwareEngine("portable")


def run(engine, items):
    """The results under a fixed random source, with each refusal as its class and message."""
    results = engine.run(items, Call(random=Random(0).randbytes)).results
    return [(type(r), r.message) if isinstance(r, RingmillError) else r for r in results]


def exchange(kem):
    (keys,) = run(REFERENCE, [KeyGen(kem)])
    (sent,) = run(REFERENCE, [Encaps(kem, keys.public_key)])
    return keys, sent


def strings(random, size):
    return [bytes(size), b"\xff" * size, random.randbytes(size)]


def rejection_secret(kem, private_key, ciphertext):
    def prime_hash(domain, data):
        return sha512(bytes([domain]) + data).digest()[:32]

    z = private_key[-32:]
    if kem.family is Family.ML_KEM:
        return shake_256(z + ciphertext).digest(32)
    if kem.family is Family.KYBER:
        return shake_256(z + sha3_256(ciphertext).digest()).digest(32)
    if kem.family is Family.SABER:
        return sha3_256(z + sha3_256(ciphertext).digest()).digest()
    if kem.family is Family.NTRU:
        return sha3_256(z + ciphertext).digest()
    if kem.family is Family.NTRU_LPRIME:
        return prime_hash(0, private_key[-64:-32] + ciphertext)
    rho_size = -(-kem.ring.n // 4)
    return prime_hash(0, prime_hash(3, private_key[-32 - rho_size : -32]) + ciphertext)


def test_arbitrary_public_keys_give_the_same_bytes(kem_engine, kem):
    items = [Encaps(kem, key) for key in strings(Random(kem.name), kem.public_key_size)]
    expected = run(REFERENCE, items)
    assert run(kem_engine, items) == expected
    refused = [result for result in expected if isinstance(result, tuple)]
    checks_keys = kem.family in (Family.ML_KEM, Family.HYBRID)
    assert len(refused) == (3 if kem.checked_point_size else 2 if checks_keys else 0)


def test_arbitrary_private_keys_and_ciphertexts_give_the_same_bytes(kem_engine, kem):
    random = Random(kem.name)
    keys, ciphertexts = strings(random, kem.private_key_size), strings(random, kem.ciphertext_size)
    items = [Decaps(kem, *pair) for pair in zip(keys, reversed(ciphertexts), strict=True)]
    assert run(kem_engine, items) == run(REFERENCE, items)


@pytest.mark.kems(Family.ML_KEM, Family.KYBER, Family.SABER)
def test_a_secret_that_is_not_small_is_multiplied_exactly(kem_engine, kem):
    """Saber's secret counts only mod 2^10, so it must still decrypt with a higher bit flipped.

    The others' keys are in the NTT domain, where one flipped bit changes every coefficient.
    """
    keys, sent = exchange(kem)
    if kem.family is Family.SABER:
        damage = (int.from_bytes(keys.private_key[:2], "little") ^ 1 << 11).to_bytes(2, "little")
        expected = sent.shared_secret
    else:
        damage = bytes([keys.private_key[0] ^ 1])
        expected = rejection_secret(kem, keys.private_key, sent.ciphertext)
    damaged = damage + keys.private_key[len(damage) :]
    assert run(kem_engine, [Decaps(kem, damaged, sent.ciphertext)]) == [expected]


@pytest.mark.kems(*(family for family in Family if family is not Family.HYBRID))
def test_a_tampered_ciphertext_gives_the_rejection_secret_at_the_same_cost(kem_engine, kem):
    keys, sent = exchange(kem)
    valid = kem_engine.run([Decaps(kem, keys.private_key, sent.ciphertext)])
    assert valid.only() == sent.shared_secret
    # The last bit is one of NTRU's spare ones, and is in NTRU Prime's confirmation hash.
    for bit in (0, 8 * kem.ciphertext_size - 1):
        number = int.from_bytes(sent.ciphertext, "little") ^ 1 << bit
        tampered = number.to_bytes(kem.ciphertext_size, "little")
        outcome = kem_engine.run([Decaps(kem, keys.private_key, tampered)])
        assert outcome.only() == rejection_secret(kem, keys.private_key, tampered)
        if cost := outcome.hardware:
            assert (cost.steps, cost.units) == (valid.hardware.steps, valid.hardware.units)


@pytest.mark.parametrize("kem", ALGORITHMS, ids=lambda kem: kem.name)
def test_fresh_exchanges_agree(every_isa, kem):
    keys = every_isa.run([KeyGen(kem)] * 20).results
    sent = every_isa.run([Encaps(kem, key.public_key) for key in keys]).results
    pairs = zip(keys, sent, strict=True)
    secrets = every_isa.run([Decaps(kem, key.private_key, one.ciphertext) for key, one in pairs])
    assert secrets.results == [one.shared_secret for one in sent]
    assert len(set(secrets.results)) == 20


@pytest.mark.parametrize("kem", ALGORITHMS, ids=lambda kem: kem.name)
@pytest.mark.parametrize("instruction_set", _native.instruction_sets())
def test_a_private_key_or_its_seed_gives_the_public_key(instruction_set, kem, monkeypatch):
    monkeypatch.setenv("RINGMILL_ISA", instruction_set)
    for keys in run(REFERENCE, [KeyGen(kem)] * 8):
        for private_key in filter(None, (keys.private_key, keys.seed)):
            assert kem.recover_public_key(private_key) == keys.public_key
            if kem.is_seed(private_key):
                assert run(REFERENCE, [KeyGen(kem, private_key)]) == [keys]
    with pytest.raises(InvalidArgumentError, match="wrong length"):
        kem.recover_public_key(keys.private_key[:-1])


def test_sntrup_draws_again_for_a_g_with_no_inverse(every_isa):
    kem = find_algorithm("sntrup761")
    randomness = Random(1).randbytes(2 * 4 * 761 + 191)
    zero_g = (2**29).to_bytes(4, "little") * 761
    first, second = every_isa.run(
        [KeyGen(kem, randomness), KeyGen(kem, zero_g + randomness)]
    ).results
    assert first == second
    with pytest.raises(InvalidArgumentError, match="randomness"):
        every_isa.run([KeyGen(kem, zero_g + randomness[4 * 761 :])]).only()


def test_kyber_and_mlkem_do_not_interoperate():
    keys, sent = exchange(find_algorithm("ML-KEM-768"))
    item = Decaps(find_algorithm("Kyber768"), keys.private_key, sent.ciphertext)
    ciphertext_hash = sha3_256(sent.ciphertext).digest()
    assert run(REFERENCE, [item]) == [shake_256(sent.shared_secret + ciphertext_hash).digest(32)]


@pytest.mark.parametrize("kem", ALGORITHMS, ids=lambda kem: kem.name)
def test_keys_that_share_work_are_those_made_one_by_one(every_isa, kem):
    count = 35  # A whole group, which takes the widest lanes, and part of another.
    call = Call(random=Random(0).randbytes)
    one_by_one = [every_isa.run([KeyGen(kem)], call).only() for _ in range(count)]
    assert run(every_isa, [KeyGen(kem)] * count) == one_by_one
    assert len(set(one_by_one)) == count


def test_a_key_with_no_inverse_spoils_no_other(every_isa):
    kem = find_algorithm("NTRU-HRSS-701")
    degenerate = KeyGen(kem, randomness=bytes(2 * 700 + 32))
    assert run(every_isa, [degenerate, KeyGen(kem)])[1:] == run(every_isa, [KeyGen(kem)])
