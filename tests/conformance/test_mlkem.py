"""ML-KEM against NIST's answers, `cryptography` and the text of FIPS 203."""

from functools import partial
from hashlib import shake_256

import pytest
from cryptography.hazmat.primitives.asymmetric import mlkem

from ringmill_accel import Family
from tests.support import vectors
from tests.support.offers import SIMULATED, by_name, kem_offers

Q = 3329
SAMPLE = 3
"""How many of NIST's cases of one kind a simulated engine is given."""
PEERS = {
    "ML-KEM-768": (mlkem.MLKEM768PrivateKey, mlkem.MLKEM768PublicKey),
    "ML-KEM-1024": (mlkem.MLKEM1024PrivateKey, mlkem.MLKEM1024PublicKey),
}

OFFERS = kem_offers(Family.ML_KEM)
every_offer = pytest.mark.parametrize(("engine", "kem"), OFFERS, ids=by_name)
offers_with_a_peer = pytest.mark.parametrize(
    ("engine", "kem"), [offer for offer in OFFERS if offer[1].name in PEERS], ids=by_name
)


@pytest.fixture
def call(api, engine, kem):
    return partial(api.call, engine=engine.name, algorithm=kem.name)


@pytest.fixture
def refusal(api, engine, kem):
    return partial(api.refusal, engine=engine.name, algorithm=kem.name)


@pytest.fixture
def key(api, kem):
    return api.call("keygen", algorithm=kem.name)


def nist_cases(engine, kem, kind, *fields):
    cases = vectors.load(f"mlkem/{kem.name}.json")[kind]
    sample = cases[:SAMPLE] if engine in SIMULATED else cases
    assert sample
    return [[bytes.fromhex(case[field]) for field in fields] for case in sample]


@every_offer
def test_nist_keygen(call, engine, kem):
    for d, z, ek, dk in nist_cases(engine, kem, "keygen", "d", "z", "ek", "dk"):
        key = call("keygen", randomness=d + z)
        assert (key["public_key"], key["private_key"], key["seed"]) == (ek, dk, d + z)


@every_offer
def test_nist_encaps(call, engine, kem):
    for ek, m, c, k in nist_cases(engine, kem, "encaps", "ek", "m", "c", "k"):
        sent = call("encaps", public_key=ek, randomness=m)
        assert (sent["ciphertext"], sent["shared_secret"]) == (c, k)


@every_offer
def test_nist_decaps(call, engine, kem):
    for dk, c, k in nist_cases(engine, kem, "decaps", "dk", "c", "k"):
        assert call("decaps", private_key=dk, ciphertext=c)["shared_secret"] == k


@every_offer
def test_nist_key_checks(call, kem):
    checks = {
        "encapsulation_key_check": ("encaps", "public_key", {}),
        "decapsulation_key_check": (
            "decaps",
            "private_key",
            {"ciphertext": bytes(kem.ciphertext_size)},
        ),
    }
    for kind, (operation, field, rest) in checks.items():
        cases = vectors.load(f"mlkem/{kem.name}.json")[kind]
        items = [{field: bytes.fromhex(case["key"]), **rest} for case in cases]
        results = call(operation, items=items)["results"]
        assert ["error" not in result for result in results] == [case["valid"] for case in cases]


@offers_with_a_peer
def test_cryptography_receives_our_secret(call, kem):
    theirs = PEERS[kem.name][0].generate()
    sent = call("encaps", public_key=theirs.public_key().public_bytes_raw())
    assert theirs.decapsulate(sent["ciphertext"]) == sent["shared_secret"]


@offers_with_a_peer
def test_we_receive_cryptographys_secret(call, kem):
    private_class, public_class = PEERS[kem.name]
    key = call("keygen")
    from_seed = private_class.from_seed_bytes(key["seed"])
    assert from_seed.public_key().public_bytes_raw() == key["public_key"]

    secret, ciphertext = public_class.from_public_bytes(key["public_key"]).encapsulate()
    for form in ("private_key", "seed"):
        received = call("decaps", private_key=key[form], ciphertext=ciphertext)
        assert received["shared_secret"] == secret


@every_offer
def test_the_rejection_secret_is_the_standards(call, key):
    valid = call("encaps", public_key=key["public_key"])["ciphertext"]
    z = key["seed"][32:]
    for ciphertext in (valid[:-1] + bytes([valid[-1] ^ 0x80]), bytes(len(valid))):
        received = call("decaps", private_key=key["private_key"], ciphertext=ciphertext)
        assert received["shared_secret"] == shake_256(z + ciphertext).digest(32)


def with_coefficient(public_key, index, value):
    packed = int.from_bytes(public_key, "little") & ~(0xFFF << 12 * index) | value << 12 * index
    return packed.to_bytes(len(public_key), "little")


@every_offer
def test_a_coefficient_must_be_below_q(call, refusal, key):
    last = (len(key["public_key"]) - 32) * 8 // 12 - 1
    for index, value in ((0, Q), (last, Q), (last, 4095)):
        refused = refusal("encaps", public_key=with_coefficient(key["public_key"], index, value))
        assert (refused.code, refused.field) == ("INVALID_ARGUMENT", "public_key")
        assert str(Q) in refused.message
    assert "ciphertext" in call("encaps", public_key=with_coefficient(key["public_key"], 0, Q - 1))


@every_offer
def test_a_private_key_needs_the_right_hash(refusal, kem, key):
    damaged = bytearray(key["private_key"])
    damaged[-33] ^= 1
    refused = refusal("decaps", private_key=bytes(damaged), ciphertext=bytes(kem.ciphertext_size))
    assert (refused.code, refused.field) == ("INVALID_ARGUMENT", "private_key")
    assert "hash" in refused.message


@every_offer
def test_bad_items_leave_the_good_ones_alone(api, call, kem, key):
    good = [{"public_key": key["public_key"], "randomness": bytes([i]) * 32} for i in range(3)]
    short = {"public_key": key["public_key"][1:]}
    unreduced = {"public_key": with_coefficient(key["public_key"], 7, Q)}
    results = call("encaps", items=[good[0], short, good[1], unreduced, good[2]])["results"]

    for item, result in zip(good, results[::2], strict=True):
        alone = api.call("encaps", algorithm=kem.name, **item)
        assert result == {name: alone[name] for name in ("ciphertext", "shared_secret")}
    for result in results[1::2]:
        assert list(result) == ["error"]
        assert result["error"]["code"] == "INVALID_ARGUMENT"
        assert result["error"]["field"] == "public_key"
