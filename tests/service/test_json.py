"""How REST reads a body: as people write it, or with a refusal that names the cause."""

import base64
import json

import pytest

POWER = {"base": 2, "exponent": 10, "modulus": 1001}
SEED = bytes(range(192, 256))


def refusal(response, status=400):
    assert response.status_code == status
    assert response.headers["content-type"] == "application/json"
    error = response.json()["error"]
    assert error.keys() == {"code", "message", "field", "reason"}
    return error


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("0xc3ab", 0xC3AB),
        ("0XC3AB", 0xC3AB),
        ("0x0000abc", 0xABC),
        (" 0xc3ab\r\n", 0xC3AB),
        ("00:c3:AB", 0xC3AB),
        ("    00:c3:\n    ab:01\n", 0xC3AB01),
        (0, 0),
        (2**53 - 1, 2**53 - 1),
    ],
)
def test_forms_of_an_integer(http, written, value):
    request = {"base": written, "exponent": 1, "modulus": hex(2**64 - 1)}
    assert http.post("/v1/modexp", json=request).json()["result"] == f"0x{value:016x}"


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ('"10001"', "shows its base"),
        ('"c3ab"', "shows its base"),
        ('"0x"', "shows its base"),
        ('"0x1_0"', "shows its base"),
        ('"0x１"', "shows its base"),
        ('""', "empty"),
        ("null", "missing"),
        ("-5", "negative"),
        ('"-0x5"', "negative"),
        pytest.param("-" + "9" * 5000, "negative", id="long and negative"),
        pytest.param("9" * 5000, "2^53", id="long"),
        *((text, "2^53") for text in (str(2**53), "2.0", "1e3", "NaN", "true", "[2]", "{}")),
    ],
)
def test_what_is_not_an_integer(http, written, words):
    body = f'{{"base": {written}, "exponent": 1, "modulus": 7}}'
    error = refusal(http.post("/v1/modexp", content=body))
    assert (error["code"], error["field"]) == ("INVALID_ARGUMENT", "base")
    assert words in error["message"]


@pytest.mark.parametrize(
    "written",
    [
        base64.b64encode(SEED),
        base64.b64encode(SEED).rstrip(b"="),
        base64.urlsafe_b64encode(SEED),
        base64.encodebytes(SEED),
        base64.encodebytes(SEED).replace(b"\n", b"\r\n"),
    ],
    ids=["standard", "unpadded", "url-safe", "wrapped", "wrapped with CRLF"],
)
def test_forms_of_base64(http, written):
    request = {"algorithm": "ML-KEM-512", "randomness": written.decode()}
    reply = http.post("/v1/kem/keygen", json=request).json()
    assert reply["seed"] == base64.b64encode(SEED).decode()


@pytest.mark.parametrize(
    ("written", "words"),
    [
        *((text, "not valid base64") for text in ("A", "AA*A", "AA==AAAA", "AAé=")),
        ("-----BEGIN PUBLIC KEY-----\nAAAA\n-----END PUBLIC KEY-----\n", "PEM"),
        ("-----BEGIN PUBLIC KEY-----\nAAAAAA\n-----END PUBLIC KEY-----\n", "PEM"),
        (5, "string of base64"),
        ([1, 2], "string of base64"),
    ],
)
def test_what_is_not_base64(http, written, words):
    request = {"algorithm": "ML-KEM-512", "public_key": written}
    error = refusal(http.post("/v1/kem/encaps", json=request))
    assert error["field"] == "public_key"
    assert words in error["message"]


@pytest.mark.parametrize(
    "content_type", [None, "text/plain", "application/x-www-form-urlencoded", "application/json"]
)
def test_a_body_is_json_whatever_its_type(http, content_type):
    headers = {"content-type": content_type} if content_type else {}
    response = http.post("/v1/modexp", content=json.dumps(POWER), headers=headers)
    assert response.json()["result"] == "0x0017"
    assert response.headers["cache-control"] == "no-store"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_as_windows_saves_it(http, encoding):
    body = json.dumps(POWER, indent=2).replace("\n", "\r\n").encode(encoding)
    assert http.post("/v1/modexp", content=body).json()["result"] == "0x0017"


BROKEN = {
    "empty": (b"", "not valid JSON"),
    "cut short": (b'{"base": 2,\n "expo', "line 2"),
    "trailing text": (b"{} {}", "not valid JSON"),
    "not UTF-8": (b'{"engine": "\xff"}', "UTF-8"),
    "a list": (b"[]", "must be a JSON object"),
    "null": (b"null", "must be a JSON object"),
    "a repeated field": (b'{"base": 2, "base": 3}', "base is given more than once"),
    "nested lists": (b"[" * 30_000 + b"]" * 30_000, "nested"),
    "nested objects": (b'{"a":' * 50_000, "nested"),
    "megabytes of nesting": (b"[" * 2**22, "nested"),
    "half a character": (rb'{"engine": "\ud800"}', "unknown engine"),
    "half a character as a field": (rb'{"\ud800": 1}', "unknown field"),
    "a number for a name": (b'{"engine": 1}', "must be a string"),
}


@pytest.mark.parametrize("case", BROKEN)
def test_broken_json(http, case):
    body, words = BROKEN[case]
    error = refusal(http.post("/v1/modexp", content=body))
    assert error["code"] == "INVALID_ARGUMENT"
    assert words in error["message"]


def test_an_unknown_field_is_refused(http):
    error = refusal(http.post("/v1/modexp", json=POWER | {"engin": "software"}))
    assert error["field"] == "engin"
    assert "did you mean engine?" in error["message"]


def test_an_unreadable_item_spoils_only_itself(http):
    items = [POWER, POWER | {"engine": "software"}, 5, POWER | {"base": -1}, POWER]
    first, *bad, last = http.post("/v1/modexp/batch", json={"items": items}).json()["results"]
    assert first == last == {"result": "0x0017"}
    assert [result["error"]["field"] for result in bad] == ["engine", "", "base"]


@pytest.mark.parametrize("body", [{}, {"items": {}}, {"items": []}])
def test_a_batch_needs_a_list_of_items(http, body):
    assert refusal(http.post("/v1/modexp/batch", json=body))["field"] == "items"


def test_a_wrong_path_or_method_gets_an_error_of_the_same_shape(http):
    error = refusal(http.post("/v1/kem/encap", json={}), 404)
    assert "the nearest is /v1/kem/encaps" in error["message"]
    response = http.get("/v1/modexp")
    assert "POST" in refusal(response, 405)["message"]
    assert response.headers["allow"] == "POST"


def test_a_misplaced_secret_is_not_repeated(http, server):
    secret = base64.urlsafe_b64encode(SEED[:33]).decode()
    bodies = [{name: secret} for name in ("engine", "algorithm", secret)]
    bodies += [{"algorithm": "ML-KEM-512", "private_key": secret + end} for end in ("", "*")]
    for body in bodies:
        response = http.post("/v1/kem/decaps", json=body)
        refusal(response)
        assert secret[:12] not in response.text + server.log()
