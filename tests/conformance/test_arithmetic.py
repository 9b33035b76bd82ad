"""Modular arithmetic against Python's integers."""

from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support import vectors
from tests.support.offers import SIMULATED, by_name, engines_for

on_modexp = pytest.mark.parametrize("engine", engines_for("modexp"), ids=by_name)
on_fields = pytest.mark.parametrize("engine", engines_for("field_multiply"), ids=by_name)

PRIME = 2**127 - 1
P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
AWKWARD_MODULI = {
    "one": 1,
    "three": 3,
    "all ones, one word": 2**64 - 1,
    "all ones": 2**1024 - 1,
    "one bit into a word": 2**64 + 1,
    "runs of zero words": 2**1023 + 2**512 + 1,
}
POWERS = {
    "base 0": (0, 5, PRIME),
    "base equal to the modulus": (PRIME, 5, PRIME),
    "base above the modulus": (PRIME + 2, 5, PRIME),
    "base far above the modulus": (3**600, 5, PRIME),
    "exponent 0": (7, 0, PRIME),
    "exponent 1": (7, 1, PRIME),
    "0 to the 0": (0, 0, PRIME),
    "exponent 0, modulus 1": (7, 0, 1),
    "the last public exponent": (7, 2**32 - 1, PRIME),
    "the first secret exponent": (7, 2**32, PRIME),
    "exponent longer than the modulus": (7, 3**200, PRIME),
    "leading zero bytes": (2, 8, P256),
    "a power that is the modulus": (3, 50, 3**50),
    **{f"modulus: {name}": (m * 2 // 3, 65537, m) for name, m in AWKWARD_MODULI.items()},
}


def padded(value, modulus):
    return value.to_bytes((modulus.bit_length() + 7) // 8)


def power_item(base, exponent, modulus):
    return {"base": base, "exponent": exponent, "modulus": modulus}


def check_power(api, engine, *operands):
    reply = api.call("modexp", engine=engine.name, **power_item(*operands))
    assert reply["result"] == padded(pow(*operands), operands[2])


def check_products(api, engine, modulus, **field):
    pairs = [(0, 5), (1, 1), (modulus - 1, modulus - 1), (modulus, 3), (modulus + 2, 3**600)]
    pairs.append((modulus // 3, modulus // 5))
    items = [{"a": a, "b": b, **(field or {"modulus": modulus})} for a, b in pairs]
    results = api.call("field_multiply", engine=engine.name, items=items)["results"]
    assert results == [{"result": padded(a * b % modulus, modulus)} for a, b in pairs]


@on_modexp
@pytest.mark.parametrize("case", POWERS)
def test_awkward_powers(api, engine, case):
    check_power(api, engine, *POWERS[case])


@on_modexp
def test_random_powers(api, engine):
    random = Random(api.name)
    for bits in (2, 15, 16, 17, 63, 65, 255, 521, 1025, 4096):
        modulus = random.getrandbits(bits) | 1 << bits - 1 | 1
        exponent = random.getrandbits(64 if bits < 1000 else 3)
        check_power(api, engine, random.getrandbits(bits), exponent, modulus)


@on_modexp
def test_an_rsa_signature_is_opened(api, engine):
    key = rsa.generate_private_key(65537, 2048).private_numbers()
    modulus = key.public_numbers.n
    signature = pow(0xC0FFEE, key.d, modulus)
    reply = api.call("modexp", engine=engine.name, **power_item(signature, 65537, modulus))
    assert reply["result"] == (0xC0FFEE).to_bytes(256)


@on_modexp
def test_secret_exponents_of_one_length_cost_the_same(api, engine):
    reports = [
        api.call("modexp", engine=engine.name, **power_item(base, exponent, PRIME))["report"]
        for base, exponent in ((0, 2**64), (PRIME - 1, 2**128 - 1))
    ]
    assert ("steps" in reports[0]) == (engine in SIMULATED)
    assert reports[0].get("steps") == reports[1].get("steps")


@on_modexp
@pytest.mark.parametrize("modulus", [2, 1000, 2**256])
def test_an_even_modulus_is_for_software(api, engine, modulus):
    if engine not in SIMULATED:
        check_power(api, engine, 3, 65537, modulus)
        return
    refused = api.refusal("modexp", engine=engine.name, **power_item(3, 65537, modulus))
    assert (refused.code, refused.field) == ("FAILED_PRECONDITION", "modulus")
    assert "must be odd" in refused.message
    assert "engines that can do it: software" in refused.message


@on_modexp
def test_modulus_0_is_refused(api, engine):
    refused = api.refusal("modexp", engine=engine.name, **power_item(3, 5, 0))
    assert (refused.code, refused.field) == ("INVALID_ARGUMENT", "modulus")


@on_modexp
@pytest.mark.parametrize("field", ["base", "exponent", "modulus"])
def test_a_missing_or_empty_integer_is_not_0(api, engine, field):
    rest = power_item(3, 5, 7)
    del rest[field]
    for item in (rest, rest | {field: ""}):
        refused = api.refusal("modexp", engine=engine.name, **item)
        assert (refused.code, refused.field) == ("INVALID_ARGUMENT", field)


@on_modexp
@pytest.mark.parametrize("field", ["base", "exponent", "modulus"])
def test_the_limits_of_integers(api, engine, field):
    request = {"engine": engine.name, **power_item(3, 3, 1001)}
    limit = 4096 if engine in SIMULATED else 16_384
    check_power(api, engine, *(power_item(3, 3, 1001) | {field: 2**limit - 1}).values())

    refused = api.refusal("modexp", **request | {field: 2**limit + 1})
    code = "FAILED_PRECONDITION" if engine in SIMULATED else "RESOURCE_EXHAUSTED"
    assert (refused.code, refused.field, refused.overloaded) == (code, field, False)
    assert f"{limit + 1} bits" in refused.message
    assert str(limit) in refused.message


@on_modexp
def test_bad_items_leave_the_good_ones_alone(api, engine):
    good = [(2, 10, 1001), (3, 2**40, P256), (5, 3, 7)]
    first, second, third = (power_item(*operands) for operands in good)
    items = [first, power_item(2, 3, 0), second, {"base": 2, "modulus": 7}, third]
    results = api.call("modexp", engine=engine.name, items=items)["results"]
    assert results[::2] == [{"result": padded(pow(*operands), operands[2])} for operands in good]
    assert [result["error"]["field"] for result in results[1::2]] == ["modulus", "exponent"]


@on_fields
@pytest.mark.parametrize("name", AWKWARD_MODULI)
def test_products_by_modulus(api, engine, name):
    check_products(api, engine, AWKWARD_MODULI[name])


@on_fields
@pytest.mark.parametrize(
    ("name", "modulus"),
    [
        ("P-256", P256),
        ("p 256", P256),
        ("P_521", 2**521 - 1),
        ("SECP256K1", 2**256 - 2**32 - 977),
        ("2^255-19", 2**255 - 19),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_products_by_name(api, engine, name, modulus):
    check_products(api, engine, modulus, field=name)


@on_fields
def test_every_published_prime_field(api, engine):
    for field in vectors.load("fields.json")["prime"]:
        check_products(api, engine, int(field["modulus"], 16), field=field["name"])


@on_fields
@pytest.mark.parametrize(
    ("choice", "blamed", "words"),
    [
        ({}, "field", "exactly one"),
        ({"field": "P-256", "modulus": 7}, "field", "exactly one"),
        ({"field": "P-257"}, "field", "nearest known name is P-256"),
        ({"modulus": 0}, "modulus", "must not be 0"),
    ],
)
def test_a_product_needs_one_field(api, engine, choice, blamed, words):
    refused = api.refusal("field_multiply", engine=engine.name, a=2, b=3, **choice)
    assert (refused.code, refused.field) == ("INVALID_ARGUMENT", blamed)
    assert words in refused.message
