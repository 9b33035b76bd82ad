"""encrypt, decrypt, rewrap and hpke/open, on both transports."""

from itertools import product
from random import Random

import pytest

from ringmill_accel import ALGORITHMS
from tests.support import vectors
from tests.support.builds import needs_rtl
from tests.support.offers import by_name, kem_offers
from tests.support.peers import AEADS, KDFS, KEMS, PeerKey, header

MIB = 2**20
HPKE_KEMS = ["ML-KEM-512", *KEMS, "MLKEM768-P256"]
USUAL_SUITE = {"key_version": 1, "kdf": "HKDF-SHA256", "aead": "AES-256-GCM"}


def flipped(data, place):
    changed = bytearray(data)
    changed[place] ^= 1
    return bytes(changed)


def test_every_recorded_message_opens(api, client, key_names):
    records = vectors.load("hpke.json")
    assert {record["algorithm"] for record in records} >= {"MLKEM768-P256", "MLKEM1024-P384"}
    for record in records:
        private_key, public_key, plaintext = (
            bytes.fromhex(record[field]) for field in ("private_key", "public_key", "plaintext")
        )
        key = client.import_key(next(key_names), record["algorithm"], private_key=private_key)
        assert key.public_key == public_key
        request = {field: bytes.fromhex(record[field]) for field in ("ciphertext", "info", "aad")}
        request |= {"key": key.name, "key_version": 1, "kdf": record["kdf"], "aead": record["aead"]}
        assert api.call("hpke_open", **request).get("plaintext", b"") == plaintext


@pytest.mark.parametrize("kem", KEMS)
def test_messages_go_both_ways_with_cryptography(api, client, key_names, kem):
    peer = PeerKey(kem)
    key = client.import_key(next(key_names), kem, private_key=peer.seed)

    ours = api.call("encrypt", key=key.name, plaintext=b"from us", context=b"id")["ciphertext"]
    assert ours[:9] == header(key.public_key) == b"\1" + key.fingerprint
    assert peer.open(ours[9:], b"id") == b"from us"

    theirs = header(key.public_key) + peer.seal(b"from them", b"id")
    opened = api.call("decrypt", key=key.name, ciphertext=theirs, context=b"id")
    assert (opened["plaintext"], opened["key_version"]) == (b"from them", 1)
    again = api.call("rewrap", key=key.name, ciphertext=theirs, context=b"id")
    assert "plaintext" not in again
    assert peer.open(again["ciphertext"][9:], b"id") == b"from them"

    items = [
        {"key": key.name, "key_version": 1, "kdf": kdf.lower(), "aead": aead.upper()}
        | {"ciphertext": peer.seal(b"bare", b"info", kdf=kdf, aead=aead), "info": b"info"}
        for kdf, aead in product(KDFS, AEADS)
    ]
    assert api.call("hpke_open", items=items)["results"] == [{"plaintext": b"bare"}] * 9


@pytest.mark.parametrize(
    ("engine", "kem"), [pair for pair in kem_offers() if pair[1].name in HPKE_KEMS], ids=by_name
)
def test_the_kem_runs_on_any_engine(client, key_names, engine, kem):
    key = client.create_key(next(key_names), kem.name).name
    sealed = client.encrypt(key, b"text", engine=engine.name)
    opened = client.decrypt(key, sealed.ciphertext, engine=engine.name)
    moved = client.rewrap(key, sealed.ciphertext, engine=engine.name)
    assert opened.plaintext == client.decrypt(key, moved.ciphertext).plaintext == b"text"
    assert {reply.report.engine for reply in (sealed, opened, moved)} == {engine.name}
    assert sealed.report.cycles == client.encaps(key=key, engine=engine.name).report.cycles
    assert moved.report.cycles == sealed.report.cycles + opened.report.cycles
    assert moved.report.cycles == sum(step.cycles for step in moved.report.steps)


@needs_rtl
def test_a_named_engine_is_never_replaced(api, client, key):
    sealed = client.encrypt(key, b"text").ciphertext
    for operation, request in (
        ("encrypt", {"plaintext": b""}),
        ("decrypt", {"ciphertext": sealed}),
        ("rewrap", {"ciphertext": sealed}),
        ("hpke_open", USUAL_SUITE | {"ciphertext": sealed[9:]}),
    ):
        for form in (request | {"key": key}, {"items": [request | {"key": key}]}):
            refused = api.refusal(operation, engine="mont-compact", **form)
            assert (refused.code, refused.field) == ("FAILED_PRECONDITION", "engine")


@pytest.mark.parametrize("size", [0, 1, 15, 16, 17, 70_000, MIB])
def test_any_size_up_to_the_limit(api, key, size):
    plaintext = Random(size).randbytes(size)
    ciphertext = api.call("encrypt", key=key, plaintext=plaintext)["ciphertext"]
    assert len(ciphertext) == size + 1113
    ciphertext = api.call("rewrap", key=key, ciphertext=ciphertext)["ciphertext"]
    assert api.call("decrypt", key=key, ciphertext=ciphertext).get("plaintext", b"") == plaintext


def test_past_the_limit_the_answer_is_age(api, client, key):
    ciphertext = client.encrypt(key, bytes(MIB)).ciphertext + b"\0"
    for refused in (
        api.refusal("encrypt", key=key, plaintext=bytes(MIB + 1)),
        api.refusal("decrypt", key=key, ciphertext=ciphertext),
        api.refusal("hpke_open", key=key, ciphertext=ciphertext[9:], **USUAL_SUITE),
    ):
        assert refused.code == "RESOURCE_EXHAUSTED"
        assert "with age" in refused.message


def test_no_two_encryptions_are_alike(api, key):
    results = api.call("encrypt", items=[{"key": key, "plaintext": b"same"}] * 80)["results"]
    assert len({result["ciphertext"][-20:] for result in results}) == 80


@pytest.mark.parametrize("kem", HPKE_KEMS)
@pytest.mark.parametrize("operation", ["decrypt", "rewrap"])
def test_every_fault_of_a_ciphertext_gets_one_answer(api, client, key_names, kem, operation):
    key = client.create_key(next(key_names), kem).name
    good = client.encrypt(key, b"text", b"id").ciphertext
    # The format, the lattice, the curve, the data and the tag.
    changed = [flipped(good, place) for place in (0, 9, -21, -17, -1)]
    cut = [good[:size] for size in (0, 1, 8, 9, 100, -20, -16, -1)]
    items = [{"ciphertext": bad, "context": b"id"} for bad in (*changed, *cut, good + b"\0")]
    items += [{"ciphertext": good, "context": wrong} for wrong in (b"", b"ID", b"id\0")]
    items = [item | {"key": key} for item in items]

    refusals = [api.refusal(operation, **item) for item in items]
    [(code, message, field, reason)] = {(r.code, r.message, r.field, r.reason) for r in refusals}
    assert (code, field, reason) == ("INVALID_ARGUMENT", "ciphertext", "")
    errors = [result["error"] for result in api.call(operation, items=items)["results"]]
    assert {(error["code"], error["message"]) for error in errors} == {(code, message)}


def test_a_bare_message_with_anything_wrong_gets_that_answer_too(api, client, key):
    sealed = client.encrypt(key, b"text", b"id").ciphertext
    good = USUAL_SUITE | {"key": key, "ciphertext": sealed[9:], "info": b"id"}
    assert api.call("hpke_open", **good)["plaintext"] == b"text"
    client.rotate_key(key)
    expected = api.refusal("decrypt", key=key, ciphertext=sealed).message
    for wrong in (
        {"info": b""},
        {"aad": b"x"},
        {"kdf": "HKDF-SHA512"},
        {"aead": "ChaCha20-Poly1305"},
        {"key_version": 2},
        {"ciphertext": sealed},
        {"ciphertext": b""},
    ):
        assert api.refusal("hpke_open", **good | wrong).message == expected


def test_an_unknown_fingerprint_says_so(api, client, key):
    ciphertext = flipped(client.encrypt(key, b"text").ciphertext, 1)
    refused = api.refusal("decrypt", key=key, ciphertext=ciphertext)
    assert refused.code == "NOT_FOUND"
    assert f"fingerprint {ciphertext[1:9].hex()}" in refused.message


def test_a_request_that_cannot_be_met_names_its_field(api, client, key, key_names):
    saber = client.create_key(next(key_names), "Saber").name
    message = USUAL_SUITE | {"key": key, "ciphertext": bytes(1200)}
    unversioned = {name: value for name, value in message.items() if name != "key_version"}
    for operation, request, code, field, words in (
        ("encrypt", {"key": key}, "INVALID_ARGUMENT", "plaintext", "give an empty one"),
        ("encrypt", {"plaintext": b""}, "INVALID_ARGUMENT", "key", "missing"),
        ("encrypt", {"key": "absent", "plaintext": b""}, "NOT_FOUND", "key", "no key named"),
        ("encrypt", {"key": saber, "plaintext": b""}, "FAILED_PRECONDITION", "key", "X-Wing"),
        ("hpke_open", unversioned, "INVALID_ARGUMENT", "key_version", "missing"),
        ("hpke_open", message | {"kdf": "HKDF-SHA1"}, "INVALID_ARGUMENT", "kdf", "unknown kdf"),
        ("hpke_open", message | {"aead": ""}, "INVALID_ARGUMENT", "aead", "AES-128-GCM"),
        ("hpke_open", message | {"key_version": 2}, "NOT_FOUND", "key_version", "no version 2"),
    ):
        refused = api.refusal(operation, **request)
        assert (refused.code, refused.field) == (code, field)
        assert words in refused.message


def test_a_batch_mixes_keys_kems_versions_and_refusals(api, client, key_names):
    keys = [client.create_key(next(key_names), kem).name for kem in (*HPKE_KEMS, "Saber")] * 12
    items = [
        {"key": key, "plaintext": b"%d" % number, "context": b"c%d" % number}
        for number, key in enumerate(keys)
    ]
    sealed = api.call("encrypt", items=items)["results"]
    assert ["error" in result for result in sealed] == ([False] * 6 + [True]) * 12

    def again(operation, results):
        pairs = zip(items, results, strict=True)
        return api.call(
            operation,
            items=[
                {"key": item["key"], "context": item["context"]}
                | {"ciphertext": result.get("ciphertext", b"")}
                for item, result in pairs
            ],
        )["results"]

    client.rotate_key(keys[0])
    moved = again("rewrap", sealed)
    assert [result.get("key_version") for result in moved] == [2, 1, 1, 1, 1, 1, None] * 12
    expected = [None if item["key"] == keys[-1] else item["plaintext"] for item in items]
    for results in (sealed, moved):
        assert [result.get("plaintext") for result in again("decrypt", results)] == expected


def test_exactly_these_kems_protect_data():
    assert {kem.name for kem in ALGORITHMS if kem.hpke_id} == set(HPKE_KEMS)
