"""Names, limits and test inputs, which both transports share."""

import json

import pytest

from tests.support.offers import ENGINES, by_name, small_request
from tests.support.wire import Grpc, Rest

MIB = 2**20
POWER = {"base": 2, "exponent": 10, "modulus": 1001}


@pytest.mark.parametrize("algorithm", ["ml-kem-768", "MLKEM768", "ml_kem 768"])
def test_an_algorithm_as_people_type_it(api, algorithm):
    assert len(api.call("keygen", algorithm=algorithm)["public_key"]) == 1184


@pytest.mark.parametrize("engine", ENGINES, ids=by_name)
def test_an_engine_as_people_type_it(api, engine):
    envelope, item = small_request(engine, engine.operations[0])
    envelope["engine"] = engine.name.upper().replace("-", "_")
    reply = api.call(engine.operations[0], **envelope, **item)
    assert reply["report"]["engine"] == engine.name


@pytest.mark.parametrize(
    ("names", "field", "words"),
    [
        ({}, "algorithm", "missing"),
        ({"algorithm": "ML-KEM-769"}, "algorithm", "nearest known name is ML-KEM-768"),
        ({"algorithm": "ML-KEM-768", "engine": "sofware"}, "engine", "name is software"),
        ({"algorithm": "ML-KEM-768", "engine": "é\n%"}, "engine", "unknown engine 'é\\n%'"),
        ({"algorithm": "x" * MIB}, "algorithm", f"of {MIB} characters"),
    ],
)
def test_an_unknown_name(api, names, field, words):
    refused = api.refusal("keygen", **names)
    assert (refused.code, refused.field) == ("INVALID_ARGUMENT", field)
    assert words in refused.message


def test_the_largest_batch_keeps_its_order(api):
    items = [POWER | {"base": base} for base in range(1024)]
    results = api.call("modexp", items=items)["results"]
    assert results == [{"result": pow(base, 10, 1001).to_bytes(2)} for base in range(1024)]


def test_the_largest_keys_fill_the_largest_batch(api):
    kem = max(ENGINES[0].algorithms, key=lambda kem: kem.private_key_size + kem.ciphertext_size)
    key = api.call("keygen", algorithm=kem.name)
    items = [{"public_key": key["public_key"]}] * 1024
    sent = api.call("encaps", algorithm=kem.name, items=items)["results"]
    items = [{"private_key": key["private_key"], "ciphertext": one["ciphertext"]} for one in sent]
    received = api.call("decaps", algorithm=kem.name, items=items)["results"]
    assert received == [{"shared_secret": one["shared_secret"]} for one in sent]


@pytest.mark.parametrize("size", [1025, 30_000, 70_000])
def test_a_batch_past_the_limit(api, size):
    refused = api.refusal("keygen", algorithm="ML-KEM-512", items=[{}] * size)
    assert (refused.code, refused.overloaded) == ("RESOURCE_EXHAUSTED", False)
    assert "1024" in refused.message


def test_an_empty_batch(api):
    refused = api.refusal("modexp", items=[])
    assert (refused.code, refused.field) == ("INVALID_ARGUMENT", "items")


def test_an_integer_of_megabytes(api):
    refused = api.refusal("modexp", **POWER | {"exponent": 1 << 8 * MIB})
    assert (refused.code, refused.field) == ("RESOURCE_EXHAUSTED", "exponent")


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_may_have_16_mib(http, chunked):
    for size, status in ((16 * MIB, 200), (16 * MIB + 1, 413)):
        body = json.dumps(POWER).encode().ljust(size)
        response = http.post("/v1/modexp", content=iter([body]) if chunked else body)
        assert response.status_code == status
    assert "16 MiB" in response.json()["error"]["message"]


def test_a_grpc_message_may_have_16_mib(server):
    api = Grpc(server)
    assert api.call("modexp", **POWER | {"base": bytes(16 * MIB - 64)})["result"] == bytes(2)
    assert api.refusal("modexp", **POWER | {"base": bytes(16 * MIB)}).code == "RESOURCE_EXHAUSTED"


@pytest.mark.parametrize("transport", [Rest, Grpc], ids=by_name)
def test_randomness_needs_the_flag(strict_server, transport):
    api = transport(strict_server)
    envelope = {"algorithm": "ML-KEM-512"}
    public_key = api.call("keygen", **envelope)["public_key"]
    for operation, item in (
        ("keygen", {"randomness": bytes(64)}),
        ("keygen", {"randomness": b""}),
        ("encaps", {"public_key": public_key, "randomness": bytes(32)}),
    ):
        refused = api.refusal(operation, **envelope, **item)
        assert (refused.code, refused.field) == ("INVALID_ARGUMENT", "randomness")
        assert "--allow-test-inputs" in refused.message
        (result,) = api.call(operation, **envelope, items=[item])["results"]
        assert result["error"]["message"] == refused.message
