"""Items that share a hash's lanes, and parsed keys, give what an item gives alone."""

from random import Random

import pytest

from ringmill_accel import (
    ALGORITHMS,
    Decaps,
    Encaps,
    InvalidArgumentError,
    KeyGen,
    find_algorithm,
    open_engine,
)

COUNT = 11  # a whole group, and part of one
every_kem = pytest.mark.parametrize("kem", ALGORITHMS, ids=lambda kem: kem.name)


def exchanges(engine, kem):
    keys = engine.run([KeyGen(kem)] * COUNT).results
    return keys, engine.run([Encaps(kem, key.public_key) for key in keys]).results


@every_kem
def test_a_batch_agrees_with_single_calls(every_isa, kem):
    keys, sent = exchanges(every_isa, kem)
    items = [
        Decaps(kem, (index % 2 and key.seed) or key.private_key, one.ciphertext)
        for index, (key, one) in enumerate(zip(keys, sent, strict=True))
    ]
    assert every_isa.run(items).results == [one.shared_secret for one in sent]

    for item in items[::3]:
        item.ciphertext = bytes([item.ciphertext[0] ^ 1]) + item.ciphertext[1:]
    alone = [every_isa.run([item]).only() for item in items]
    assert every_isa.run(items).results == alone
    is_accepted = [mine == one.shared_secret for mine, one in zip(alone, sent, strict=True)]
    assert is_accepted == [index % 3 != 0 for index in range(COUNT)]

    for item in items[:6]:
        item.parsed = kem.parse(item.private_key)
    assert every_isa.run(items).results == alone


def test_no_two_items_of_a_group_share_their_randomness(every_isa):
    for kem in ALGORITHMS:
        public_key = every_isa.run([KeyGen(kem)]).only().public_key
        sent = every_isa.run([Encaps(kem, public_key)] * COUNT).results
        for end in (slice(32), slice(-32, None)):
            assert len({one.ciphertext[end] for one in sent}) == COUNT, kem.name


def test_a_bad_key_spoils_only_its_own_item(every_isa):
    kem = find_algorithm("ML-KEM-768")
    keys, sent = exchanges(every_isa, kem)
    encaps = [Encaps(kem, key.public_key) for key in keys]
    decaps = [
        Decaps(kem, key.private_key, one.ciphertext) for key, one in zip(keys, sent, strict=True)
    ]
    encaps[3].public_key = b"\xff" * kem.public_key_size
    decaps[3].private_key = Random(1).randbytes(kem.private_key_size)

    secrets, resent = every_isa.run(decaps).results, every_isa.run(encaps).results
    assert (secrets.pop(3).field, resent.pop(3).field) == ("private_key", "public_key")
    del keys[3], sent[3]
    assert secrets == [one.shared_secret for one in sent]
    for key, one in zip(keys, resent, strict=True):
        assert every_isa.run([Decaps(kem, key.seed, one.ciphertext)]).only() == one.shared_secret
    with pytest.raises(InvalidArgumentError, match="hash stored in private_key"):
        kem.parse(decaps[3].private_key)


@pytest.mark.parametrize("name", ["ML-KEM-768", "X-Wing", "Saber"])
def test_software_reads_the_parsed_key_in_place_of_the_bytes(name):
    kem, engine = find_algorithm(name), open_engine("software")
    keys, sent = exchanges(engine, kem)
    item = Decaps(kem, keys[1].private_key, sent[0].ciphertext)
    item.parsed = kem.parse(keys[0].private_key)
    assert engine.run([item]).only() == sent[0].shared_secret


def test_a_key_that_another_algorithm_parsed_is_not_read():
    kem, other = find_algorithm("ML-KEM-1024"), find_algorithm("X-Wing")
    engine = open_engine("software")
    keys, sent = exchanges(engine, kem)
    item = Decaps(kem, keys[0].seed, sent[0].ciphertext, parsed=other.parse(bytes(32)))
    assert engine.run([item]).only() == sent[0].shared_secret
