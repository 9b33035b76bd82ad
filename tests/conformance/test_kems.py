"""What holds for every KEM, on every engine that offers it."""

import base64

import pytest

from tests.support.offers import by_name, kem_offers

pytestmark = pytest.mark.parametrize(("engine", "kem"), kem_offers(), ids=by_name)


def test_an_exchange_crosses_engines_both_ways(api, engine, kem):
    for owner, sender in ((engine.name, "software"), ("software", engine.name)):
        key = api.call("keygen", engine=owner, algorithm=kem.name)
        sent = api.call("encaps", engine=sender, algorithm=kem.name, public_key=key["public_key"])
        received = api.call(
            "decaps",
            engine=owner,
            algorithm=kem.name,
            private_key=key["private_key"],
            ciphertext=sent["ciphertext"],
        )
        assert received["shared_secret"] == sent["shared_secret"]
        outputs = key | sent
        for name in ("public_key", "private_key", "seed", "ciphertext", "shared_secret"):
            assert len(outputs.get(name, b"")) == getattr(kem, f"{name}_size")


def test_a_tampered_ciphertext_costs_the_same_and_gives_one_secret_everywhere(api, engine, kem):
    key = api.call("keygen", algorithm=kem.name)
    sent = api.call("encaps", algorithm=kem.name, public_key=key["public_key"])
    tampered = bytes([sent["ciphertext"][0] ^ 1]) + sent["ciphertext"][1:]
    request = {"algorithm": kem.name, "private_key": key["private_key"]}

    accepted = api.call("decaps", engine=engine.name, ciphertext=sent["ciphertext"], **request)
    rejected = api.call("decaps", engine=engine.name, ciphertext=tampered, **request)
    on_software = api.call("decaps", ciphertext=tampered, **request)

    assert on_software["shared_secret"] == rejected["shared_secret"] != sent["shared_secret"]
    for name in ("cycles", "steps", "units"):
        assert rejected["report"].get(name) == accepted["report"].get(name)


def test_the_items_of_a_batch_draw_their_own_randomness(api, engine, kem):
    envelope = {"engine": engine.name, "algorithm": kem.name}
    first, second = api.call("keygen", items=[{}, {}], **envelope)["results"]
    assert first["public_key"] != second["public_key"]
    items = [{"public_key": first["public_key"]}] * 2
    first, second = api.call("encaps", items=items, **envelope)["results"]
    assert first["shared_secret"] != second["shared_secret"]


def test_a_wrong_length_is_told_with_the_right_one(api, engine, kem):
    sizes = {
        "encaps": {"public_key": kem.public_key_size},
        "decaps": {"private_key": kem.private_key_size, "ciphertext": kem.ciphertext_size},
    }
    for operation, fields in sizes.items():
        request = {"engine": engine.name, "algorithm": kem.name}
        request |= {field: bytes(size) for field, size in fields.items()}
        for field, size in fields.items():
            for wrong in (0, size - 1, size + 1):
                refused = api.refusal(operation, **request | {field: bytes(wrong)})
                assert (refused.code, refused.field) == ("INVALID_ARGUMENT", field)
                assert f"{size} bytes" in refused.message
                assert f"has {wrong}" in refused.message


def test_a_key_in_the_wrong_encoding_is_noticed(api, engine, kem):
    key = api.call("keygen", algorithm=kem.name)["public_key"]
    # A string goes on the wire as it stands, where base64 is expected.
    mistakes = {key.hex(): "hex", key.hex().encode(): "hex", base64.b64encode(key): "base64 text"}
    for sent, hint in mistakes.items():
        refused = api.refusal("encaps", engine=engine.name, algorithm=kem.name, public_key=sent)
        assert f"looks like {hint}" in refused.message


@pytest.mark.parametrize("size", [0, 1, 100_000])
def test_randomness_must_be_exactly_what_is_drawn(api, engine, kem, size):
    refused = api.refusal("keygen", engine=engine.name, algorithm=kem.name, randomness=bytes(size))
    assert (refused.code, refused.field) == ("INVALID_ARGUMENT", "randomness")
