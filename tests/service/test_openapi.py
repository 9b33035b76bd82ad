import re

import pytest

from tests.support.examples import with_stored_key
from tests.support.wire import OPERATIONS, UNBATCHED

PATHS = [
    path + form
    for name, (path, *_) in OPERATIONS.items()
    for form in ("", "/batch")[: 1 if name in UNBATCHED else 2]
]
KEY_PATHS = [
    "/v1/keys",
    "/v1/reseal",
    *(f"/v1/keys/{{name}}{action}" for action in ("", "/rotate", "/restore", "/purge")),
    "/v1/keys/{name}/versions",
    *(f"/v1/keys/{{name}}/versions/{{version}}{a}" for a in ("", "/disable", "/restore", "/purge")),
]
DATA_PATHS = [
    path for path in PATHS if re.match("/v1/(encrypt|decrypt|rewrap|hpke|sign|ecdh)", path)
]
JSON_TYPES = {"string": str, "boolean": bool, "integer": int, "number": int | float}


@pytest.fixture(scope="module")
def document(http):
    return http.get("/openapi.json").json()


def fits(document, schema, value):
    """Stricter than JSON Schema: every field of an object must be described."""
    if "$ref" in schema:
        return fits(
            document, document["components"]["schemas"][schema["$ref"].split("/")[-1]], value
        )
    if "anyOf" in schema:
        return any(fits(document, choice, value) for choice in schema["anyOf"])
    if "oneOf" in schema:
        return sum(bool(fits(document, choice, value)) for choice in schema["oneOf"]) == 1
    if schema["type"] == "array":
        return all(fits(document, schema["items"], inner) for inner in value)
    if schema["type"] == "object":
        described = schema["properties"]
        return {*schema["required"]} <= value.keys() <= described.keys() and all(
            fits(document, described[key], inner) for key, inner in value.items()
        )
    return isinstance(value, JSON_TYPES[schema["type"]]) and (
        "pattern" not in schema or re.search(schema["pattern"], value)
    )


def body_of(message):
    return message["content"]["application/json"]


def test_every_route_is_described(document):
    assert document["paths"].keys() == {*PATHS, *KEY_PATHS, "/v1/engines", "/v1/algorithms"}


@pytest.mark.parametrize("path", [path for path in PATHS if path not in DATA_PATHS])
def test_an_example_works_without_test_inputs(http, strict_server, document, path):
    operation = document["paths"][path]["post"]
    request = body_of(operation["requestBody"])
    assert fits(document, request["schema"], request["example"])

    for body, status in ((request["example"], 200), ({}, 400)):
        response = http.post(strict_server.url + path, json=body)
        assert response.status_code == status
        assert ('"error"' in response.text) == (status != 200)
        schema = body_of(operation["responses"][str(status)])["schema"]
        assert fits(document, schema, response.json())


@pytest.mark.parametrize("path", DATA_PATHS)
def test_an_example_works_given_a_key_and_its_ciphertext(http, document, path):
    operation = document["paths"][path]["post"]
    request = body_of(operation["requestBody"])
    example = with_stored_key(lambda to, body: http.post(to, json=body), path, request["example"])
    assert fits(document, request["schema"], example)
    reply = http.post(path, json=example).json()
    assert not any("error" in result for result in reply.get("results", [reply]))
    assert fits(document, body_of(operation["responses"]["200"])["schema"], reply)


@pytest.mark.parametrize("path", ["/v1/engines", "/v1/algorithms"])
def test_a_listing_fits_its_schema(http, document, path):
    schema = body_of(document["paths"][path]["get"]["responses"]["200"])["schema"]
    assert fits(document, schema, http.get(path).json())


def test_a_key_fits_its_schema(http, document):
    operation = document["paths"]["/v1/keys"]["post"]
    key = http.post("/v1/keys", json=body_of(operation["requestBody"])["example"]).json()
    assert fits(document, body_of(operation["responses"]["200"])["schema"], key)


@pytest.mark.parametrize(
    ("schema", "required"),
    [
        ("KeyGenRequest", {"algorithm"}),
        ("KeyGenResponse", {"report", "public_key", "private_key", "seed"}),
        ("EncapsRequest", set()),
        ("EncapsResponse", {"report", "ciphertext", "shared_secret"}),
        ("DecapsResult", {"shared_secret"}),
        ("BatchModExpRequest", {"items"}),
        ("ModExpItem", {"base", "exponent", "modulus"}),
        ("Report", {"engine", "queue_us", "wall_us"}),
        ("Error", {"code", "message", "field", "reason"}),
    ],
)
def test_what_is_always_there_is_required(document, schema, required):
    assert set(document["components"]["schemas"][schema]["required"]) == required


@pytest.mark.parametrize("path", PATHS)
def test_a_request_is_refused_without_a_required_field(http, document, path):
    request = body_of(document["paths"][path]["post"]["requestBody"])
    schema = document["components"]["schemas"][request["schema"]["$ref"].split("/")[-1]]
    example = request["example"]
    if path in DATA_PATHS:
        example = with_stored_key(lambda to, body: http.post(to, json=body), path, example)
    for missing in schema["required"]:
        body = {name: value for name, value in example.items() if name != missing}
        assert http.post(path, json=body).status_code == 400


def test_a_refused_item_fits_its_schema(http, document):
    schema = body_of(document["paths"]["/v1/modexp/batch"]["post"]["responses"]["200"])["schema"]
    reply = http.post("/v1/modexp/batch", json={"items": [{}]}).json()
    assert "error" in reply["results"][0]
    assert fits(document, schema, reply)


def test_every_refusal_has_the_one_named_schema(document):
    schemas = {
        body_of(response)["schema"]["$ref"]
        for calls in document["paths"].values()
        for call in calls.values()
        for status, response in call["responses"].items()
        if status != "200"
    }
    assert schemas == {"#/components/schemas/ErrorReply"}
