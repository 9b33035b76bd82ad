"""Curves, binary fields and CRT, as each transport carries them."""

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.offers import by_name, engines_for

every_engine = pytest.mark.parametrize("engine", engines_for("point_multiply"), ids=by_name)
with_binary_fields = pytest.mark.parametrize(
    "engine", engines_for("point_multiply", binary=True), ids=by_name
)


def multiple(scalar):
    point = ec.derive_private_key(scalar, ec.SECP192R1()).public_key().public_numbers()
    return {"x": point.x, "y": point.y}


@every_engine
def test_a_point_or_the_generator(api, engine):
    for start, scalar in (({"generator": True}, 35), (multiple(5), 7)):
        reply = api.call(
            "point_multiply", engine=engine.name, curve="Prime192V1", scalar=scalar, **start
        )
        assert {name: int.from_bytes(reply[name]) for name in "xy"} == multiple(35)
        assert not reply.get("infinity")


@every_engine
def test_a_batch_of_points_in_every_form(api, engine):
    x, y = multiple(5).values()
    encodings = [b"\4" + x.to_bytes(24) + y.to_bytes(24), bytes([2 + y % 2]) + x.to_bytes(24)]
    starts = [multiple(5), *({"point": encoding} for encoding in encodings), {"x": x, "y": y + 1}]
    items = [{"curve": "P-192", "scalar": 7, **start} for start in starts]
    *products, refused = api.call("point_multiply", engine=engine.name, items=items)["results"]
    assert [{n: int.from_bytes(each[n]) for n in "xy"} for each in products] == [multiple(35)] * 3
    assert refused["error"]["field"] == "y"


@with_binary_fields
def test_the_point_at_infinity(api, engine):
    reply = api.call("point_multiply", engine=engine.name, curve="k163", scalar=0, generator=True)
    assert (reply["infinity"], reply["x"], reply["y"]) == (True, bytes(21), bytes(21))


@pytest.mark.parametrize(
    ("fields", "blamed", "words"),
    [
        ({}, "generator", "either x and y"),
        ({"x": 1, "y": 2, "generator": True}, "generator", "either x and y"),
        ({"point": b"\2" + bytes(32), "generator": True}, "generator", "either x and y"),
        ({"point": b"\2" + (1).to_bytes(32)}, "point", "not on the curve"),
        ({"point": b"\2" + bytes(48)}, "point", "33"),
        ({"x": 1}, "y", "missing"),
        ({"x": 1, "y": 2}, "y", "not on the curve"),
        ({"generator": True, "scalar": None}, "scalar", "missing"),
        ({"generator": True, "curve": "secp256k2"}, "curve", "secp256k1"),
    ],
)
@every_engine
def test_a_bad_request_is_refused(api, engine, fields, blamed, words):
    request = {"engine": engine.name, "curve": "P-256", "scalar": 1} | fields
    refused = api.refusal("point_multiply", **request)
    assert (refused.code, refused.field) == ("INVALID_ARGUMENT", blamed)
    assert words in refused.message


@with_binary_fields
def test_binary_fields_by_polynomial_and_by_name(api, engine):
    items = [
        {"a": 0x57, "b": 0x83, "polynomial": 0x11B},
        {"a": 2**162, "b": 2, "field": "gf(2^163)"},
    ]
    results = api.call("field_multiply", engine=engine.name, items=items)["results"]
    assert [result["result"] for result in results] == [b"\xc1", (0b11001001).to_bytes(21)]


@every_engine
def test_crt(api, engine):
    key = {"exponent": 2753, "modulus": 3233, "factors": [61, 53], "public_exponent": 17}
    items = [{"base": 2790, **key}, {"base": 2790, **key, "factors": [61, 59]}]
    good, bad = api.call("modexp", engine=engine.name, items=items)["results"]
    assert (good["result"], bad["error"]["field"]) == ((65).to_bytes(2), "factors")
    assert api.call("modexp", engine=engine.name, **items[0])["result"] == good["result"]
