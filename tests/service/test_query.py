"""Nothing in a URL that could change a request's meaning is ignored."""

import secrets

import pytest

POWER = {"base": 2, "exponent": 10, "modulus": 1001}


def refusal(response):
    assert response.status_code == 400
    assert response.json()["error"]["code"] == "INVALID_ARGUMENT"
    return response.json()["error"]


@pytest.fixture
def key(http):
    """The path of a key that is at its second version."""
    name = f"query-{secrets.token_hex(4)}"
    http.post("/v1/keys", json={"name": name, "algorithm": "ML-KEM-512"})
    http.post(f"/v1/keys/{name}/rotate")
    return f"/v1/keys/{name}"


def state_of(http, key):
    described = http.get(key).json()
    return described["state"], described["version"]


@pytest.mark.parametrize("query", ["version=1", "expected_version=9", "dry_run", "_=1", "=1"])
def test_a_change_to_a_key_refuses_any_parameter(http, key, query):
    refusal(http.delete(f"{key}?{query}"))
    refusal(http.post(f"{key}/rotate?{query}"))
    assert state_of(http, key) == ("enabled", 2)

    http.delete(key)
    for path in (f"{key}/purge", f"{key}/restore", "/v1/reseal"):
        refusal(http.post(f"{path}?{query}"))
    assert state_of(http, key) == ("disabled", 2)

    refusal(http.post(f"/v1/keys?{query}", json={"name": "never", "algorithm": "ML-KEM-512"}))
    assert http.get("/v1/keys/never").status_code == 404


def test_a_change_to_a_key_refuses_a_condition_or_a_body_that_it_would_ignore(http, key):
    error = refusal(http.post(f"{key}/rotate", headers={"If-Match": '"9"'}))
    assert "If-Match" in error["message"]
    assert refusal(http.request("DELETE", key, json={"version": 1}))["field"] == "version"
    assert state_of(http, key) == ("enabled", 2)


@pytest.mark.parametrize("name", ["engine", "ENGINE", "publicExponent", "factors[]", "version"])
def test_an_operation_refuses_a_field_of_the_api(http, name):
    refusal(http.post("/v1/modexp", params={name: "1"}, json=POWER))
    refusal(http.post("/v1/modexp/batch", params={name: "1"}, json={"items": [POWER]}))


def test_a_misplaced_field_is_told_where_to_go(http):
    error = refusal(http.post("/v1/modexp?engine=hunter2", json=POWER))
    assert error["field"] == "engine"
    assert "put it in the JSON body" in error["message"]
    assert "hunter2" not in error["message"]


def test_a_reading_call_refuses_a_field_of_the_api(http, key):
    for url in (f"{key}?version=1", f"{key}?name=x", "/v1/keys?state=x", "/v1/engines?kind=rtl"):
        refusal(http.get(url))


def test_other_parameters_pass_where_no_key_changes(http, key):
    assert http.post("/v1/modexp?_=17&utm_source=x", json=POWER).json()["result"] == "0x0017"
    for path in (key, "/v1/keys", "/v1/engines"):
        assert http.get(f"{path}?_=17").status_code == 200


@pytest.mark.parametrize(
    ("query", "body", "words"),
    [
        ("page_size=1", {"page_size": 2}, "leave it out of the body"),
        ("page_size=1&page_size=2", None, "more than once"),
        ("page_size=9999999999", None, "a whole number below a billion"),
        ("page_size=-1", None, "a whole number"),
    ],
)
def test_an_unclear_parameter_is_explained(http, query, body, words):
    error = refusal(http.request("GET", f"/v1/keys?{query}", json=body))
    assert (error["field"], words in error["message"]) == ("page_size", True)
