"""Polynomial products, on every engine that offers them, against Python's integers."""

from random import Random

import pytest

from tests.models.rings import RINGS, product
from tests.support.builds import needs_rtl
from tests.support.offers import by_name, engines_for

ANY_RING = [
    engine for engine in engines_for("poly_multiply") if engine.name in ("software", "xnet")
]
any_ring = pytest.mark.parametrize("engine", ANY_RING, ids=by_name)

VALID = {"ring": "cyclic", "q": 256, "a": [1, 2, 3], "b": [1, 0, -1]}


@any_ring
@pytest.mark.parametrize("ring", RINGS)
@pytest.mark.parametrize(("n", "q", "bound"), [(2, 2, 1), (256, 3329, 2), (761, 16384, None)])
def test_a_product(api, engine, ring, n, q, bound):
    random = Random(n)
    a = [-(2**31), *(random.randrange(-q, 2 * q) for _ in range(n - 2)), 2**31 - 1]
    b = [random.randint(-(bound or q), bound or q) for _ in range(n)]
    promise = {"b_bound": bound} if bound else {}
    reply = api.call(
        "poly_multiply", engine=engine.name, ring=ring.upper(), q=q, a=a, b=b, **promise
    )
    assert reply["result"] == product(ring, q, a, b)


@pytest.mark.parametrize("engine", engines_for("poly_multiply"), ids=by_name)
@pytest.mark.parametrize(
    ("change", "code", "field", "message"),
    [
        ({"b_bound": 0}, "INVALID_ARGUMENT", "b_bound", "above b_bound, 0"),
        ({"b": [1, 0, 255], "b_bound": 1}, "INVALID_ARGUMENT", "b_bound", "centred"),
        ({"b": [1, 0]}, "INVALID_ARGUMENT", "b", "a has 3 coefficients and b has 2"),
        ({"a": [], "b": []}, "INVALID_ARGUMENT", "a", "missing"),
        ({"ring": "ntru-prime", "a": [1], "b": [1]}, "INVALID_ARGUMENT", "a", "2 coefficients"),
        ({"ring": "negacylic"}, "INVALID_ARGUMENT", "ring", "negacyclic"),
        ({"q": None}, "INVALID_ARGUMENT", "q", "missing"),
        ({"q": 1}, "INVALID_ARGUMENT", "q", "2 or more"),
        ({"q": 65537}, "RESOURCE_EXHAUSTED", "q", "65536"),
        ({"a": [0] * 4097, "b": [0] * 4097}, "RESOURCE_EXHAUSTED", "a", "4096"),
    ],
)
def test_a_bad_request_is_refused(api, engine, change, code, field, message):
    refused = api.refusal("poly_multiply", engine=engine.name, **VALID | change)
    assert (refused.code, refused.field) == (code, field)
    assert message in refused.message


@needs_rtl
@pytest.mark.parametrize(
    ("ring", "promise", "passes"),
    [
        ("cyclic", {"b_bound": 5}, 1),
        ("cyclic", {"b_bound": 6}, 2),
        ("ntru-prime", {"b_bound": 2}, 1),
        ("cyclic", {}, 4),
    ],
)
def test_xnet_makes_a_pass_for_each_digit(api, ring, promise, passes):
    reply = api.call("poly_multiply", engine="xnet", **VALID | {"ring": ring, "q": 3329}, **promise)
    assert {step["name"]: step["count"] for step in reply["report"]["steps"]}["multiply"] == passes


@needs_rtl
@pytest.mark.parametrize(
    ("change", "message"),
    [({"q": 16385}, "q up to 16384"), ({"a": [0] * 1278, "b": [0] * 1278}, "up to 1277")],
)
def test_xnet_refuses_a_ring_that_it_cannot_hold(api, change, message):
    refused = api.refusal("poly_multiply", engine="xnet", **VALID | change)
    assert refused.code == "FAILED_PRECONDITION"
    assert message in refused.message
    assert "engines that can do it: software" in refused.message


@needs_rtl
def test_ntt_says_what_it_needs_and_who_can_help(api):
    request = {"engine": "ntt", "ring": "negacyclic", "a": [1] * 256, "b": [2] * 256}
    reply = api.call("poly_multiply", q=3329, **request)
    assert reply["result"] == product("negacyclic", 3329, request["a"], request["b"])
    refused = api.refusal("poly_multiply", q=8192, **request)
    assert (refused.code, refused.field) == ("FAILED_PRECONDITION", "q")
    assert "needs q to be a prime below 2^15 that is 1 mod n" in refused.message
    assert "engines that can do it: software, xnet" in refused.message
