import re

import pytest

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
    if schema["type"] == "array":
        return all(fits(document, schema["items"], inner) for inner in value)
    if schema["type"] == "object":
        return all(fits(document, schema["properties"][key], inner) for key, inner in value.items())
    return isinstance(value, JSON_TYPES[schema["type"]]) and (
        "pattern" not in schema or re.search(schema["pattern"], value)
    )


def body_of(message):
    return message["content"]["application/json"]


def test_every_route_is_described(document):
    assert document["paths"].keys() == {*PATHS, *KEY_PATHS, "/v1/engines", "/v1/algorithms"}


@pytest.mark.parametrize("path", PATHS)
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


@pytest.mark.parametrize("path", ["/v1/engines", "/v1/algorithms"])
def test_a_listing_fits_its_schema(http, document, path):
    schema = body_of(document["paths"][path]["get"]["responses"]["200"])["schema"]
    assert fits(document, schema, http.get(path).json())


def test_a_key_fits_its_schema(http, document):
    operation = document["paths"]["/v1/keys"]["post"]
    key = http.post("/v1/keys", json=body_of(operation["requestBody"])["example"]).json()
    assert fits(document, body_of(operation["responses"]["200"])["schema"], key)
