"""What every engine call promises, shown on the software engine."""

import base64
from random import Random

import pytest

from ringmill_accel import (
    FIELDS,
    Call,
    CancelledError,
    Decaps,
    Encaps,
    Encapsulation,
    InvalidArgumentError,
    KeyGen,
    ModExp,
    find_algorithm,
    find_field,
    open_engine,
)
from tests.support import vectors
from tests.support.builds import needs_rtl

KEM = find_algorithm("ML-KEM-768")


@pytest.fixture(scope="module")
def engine():
    return open_engine("Soft-ware")


@pytest.fixture(scope="module")
def key(engine):
    return engine.run([KeyGen(KEM, bytes(range(64)))]).only()


def test_a_random_source_replays_a_call(engine):
    replayed = engine.run([KeyGen(KEM)] * 2, Call(random=Random(1).randbytes)).results
    draws = Random(1)
    assert [key.seed for key in replayed] == [draws.randbytes(64), draws.randbytes(64)]


@pytest.mark.parametrize("size", [0, 63, 65])
def test_randomness_must_be_used_up_exactly(engine, size):
    with pytest.raises(InvalidArgumentError, match=f"64 bytes, but has {size}") as refusal:
        engine.run([KeyGen(KEM, bytes(size))]).only()
    assert refusal.value.field == "randomness"


def test_bad_items_leave_their_neighbours_alone(engine, key):
    unreduced = b"\xff" * KEM.public_key_size
    keys = [b"short", key.public_key, unreduced, key.public_key]
    results = engine.run([Encaps(KEM, public_key) for public_key in keys]).results
    assert [type(result) for result in results] == [InvalidArgumentError, Encapsulation] * 2


def test_a_batch_has_one_operation_and_algorithm(engine):
    with pytest.raises(ValueError, match="share"):
        engine.run([KeyGen(KEM), KeyGen(find_algorithm("ML-KEM-512"))])


def test_a_cancelled_call_stops_between_items(engine):
    draws = []

    def draw_and_cancel(size):
        draws.append(size)
        call.cancellation.cancel()
        return bytes(size)

    call = Call(random=draw_and_cancel)
    with pytest.raises(CancelledError):
        engine.run([KeyGen(KEM)] * 100, call)
    assert draws == [64] * 32  # Keys are made in groups.


@pytest.mark.parametrize(
    ("mistake", "hint"),
    [
        (lambda key: key.hex().upper().encode() + b"\r\n", "hex text"),
        (base64.encodebytes, "base64 text"),
        (lambda key: base64.b64decode(key.hex()), "hex, where base64"),
        (lambda key: base64.b64decode(f"0x{key.hex()}=="), "hex, where base64"),
        (lambda key: key[1:], "but has 1183$"),
    ],
)
def test_a_wrong_length_names_its_cause(engine, key, mistake, hint):
    with pytest.raises(InvalidArgumentError, match=f"must have 1184 bytes.*{hint}"):
        engine.run([Encaps(KEM, mistake(key.public_key))]).only()


def test_secrets_stay_out_of_reprs(engine, key):
    sent = engine.run([Encaps(KEM, key.public_key)]).only()
    shown = repr([key, sent, Decaps(KEM, key.seed, sent.ciphertext)])
    assert repr(key.public_key) in shown
    for secret in (key.private_key, key.seed, sent.shared_secret):
        assert repr(secret) not in shown


def test_names_forgive_spelling_and_suggest_the_nearest():
    assert find_algorithm(" ml_kem 768") is KEM
    with pytest.raises(InvalidArgumentError, match="nearest known name is ML-KEM-768"):
        find_algorithm("ML-KEM-786")
    with pytest.raises(InvalidArgumentError, match="of 64 characters"):
        find_algorithm("ab" * 32)


def test_prime_fields_match_the_published_ones():
    published = vectors.load("fields.json")["prime"]
    assert len(published) == sum(not field.binary for field in FIELDS)
    for field in published:
        assert find_field(field["name"]).modulus == int(field["modulus"], 16)


@needs_rtl
def test_making_the_model_is_not_the_hosts_time():
    outcome = open_engine("mont-scalable").run([ModExp(2, 3, 7)])
    assert 0 < outcome.hardware.setup_us < outcome.hardware.simulator_us < outcome.wall_us
