"""Modexp with an RSA key's factors."""

import dataclasses
from math import lcm

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa

from ringmill_accel import (
    EngineFaultError,
    InvalidArgumentError,
    ModExp,
    find_design,
    open_engine,
)
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.simulation.cache import cached_model
from tests.support.builds import needs_rtl
from tests.support.offers import on_every_core, on_every_engine

every_engine = on_every_engine("modexp")

P, Q = 2**127 - 1, 2**89 - 1


def private_operation(base, p=P, q=Q, e=65537):
    return ModExp(base, pow(e, -1, lcm(p - 1, q - 1)), p * q, (p, q), e)


@every_engine
@pytest.mark.parametrize(("p", "q", "e"), [(3, 5, 3), (P, Q, 65537), (Q, P, 2**61 - 1), (P, 3, 1)])
def test_awkward_bases_and_keys(engine, p, q, e):
    items = [private_operation(base, p, q, e) for base in (0, 1, p, q, p * q - 1, p * q + 2, 7**99)]
    results = engine.run(items).results
    assert list(map(int.from_bytes, results)) == [pow(i.base, i.exponent, p * q) for i in items]


@on_every_core("modexp")
def test_cycles_do_not_depend_on_the_base(engine):
    first, second = (engine.run([private_operation(base)]).hardware for base in (0, P - 1))
    assert (first.steps, first.units) == (second.steps, second.units)


@pytest.mark.parametrize("name", ["software", pytest.param("mont-scalable", marks=needs_rtl)])
def test_a_2048_bit_signature_is_cryptographys(name):
    key = rsa.generate_private_key(65537, 2048)
    secret, public = key.private_numbers(), key.public_key().public_numbers()
    signature = key.sign(b"message", padding.PKCS1v15(), hashes.SHA256())
    padded = pow(int.from_bytes(signature), public.e, public.n)
    outcome = open_engine(name).run(
        [ModExp(padded, secret.d, public.n, (secret.p, secret.q), public.e)]
    )
    assert outcome.only() == signature
    if outcome.hardware:
        assert outcome.hardware.cycles == 3_357_533


@every_engine
@pytest.mark.parametrize(
    ("change", "field", "message"),
    [
        ({"factors": (P, Q + 2)}, "factors", "not the modulus"),
        ({"factors": (P,)}, "factors", "two primes, but has 1"),
        ({"factors": ()}, "factors", "leave out public_exponent"),
        ({"factors": (1, P * Q)}, "factors", "different odd primes"),
        ({"factors": (P, P), "modulus": P * P}, "factors", "different odd primes"),
        ({"factors": (-P, -Q)}, "factors", "negative"),
        ({"public_exponent": None}, "public_exponent", "needs public_exponent"),
        ({"public_exponent": 3}, "public_exponent", "one RSA key"),
        ({"public_exponent": 0}, "public_exponent", "one RSA key"),
        ({"exponent": 0}, "public_exponent", "one RSA key"),
    ],
)
def test_parts_that_are_not_one_key(engine, change, field, message):
    with pytest.raises(InvalidArgumentError, match=message) as refusal:
        engine.run([dataclasses.replace(private_operation(2), **change)]).only()
    assert refusal.value.field == field


@every_engine
def test_a_composite_factor_fails_the_check(engine):
    with pytest.raises(InvalidArgumentError, match="withheld; both factors must be prime"):
        engine.run([private_operation(5, q=2**67 - 1)]).only()


@on_every_core("modexp")
def test_factors_that_fit_the_core_are_enough(engine):
    assert engine.refusal(ModExp(2, 3, P * (2**4096 - 1), (P, 2**4096 - 1), 3)) is None
    refusal = engine.refusal(ModExp(2, 3, P * (2**4097 - 1), (P, 2**4097 - 1), 3))
    assert (refusal.field, "4097 bits" in refusal.message) == ("factors", True)


@needs_rtl
def test_the_host_does_what_needs_a_modulus_that_the_core_cannot_hold():
    item = private_operation(7**70)
    narrow = open_engine("mont-scalable:w=2,p=2,maxbits=130,slots=128").run([item])
    wide = open_engine("mont-scalable").run([item])
    assert int.from_bytes(narrow.only()) == pow(item.base, item.exponent, item.modulus)
    products = [
        next(step.count for step in outcome.hardware.steps if step.name == "mont_mul")
        for outcome in (narrow, wide)
    ]
    assert products[1] - products[0] == 2 * 2 + 18  # by the other factors, and the check


@needs_rtl
@pytest.mark.slow
def test_a_faulty_cores_result_is_withheld(tmp_path):
    """The core's table lookup is made to ignore a bit of its index."""
    design = find_design("mont-scalable:w=2,p=2,maxbits=256")
    fault = "== arguments.b}", "== (arguments.b & 8'd14)}"
    sources = []
    for source in design.sources:
        sources.append(tmp_path / source.name)
        sources[-1].write_text(source.read_text().replace(*fault))
    faulty = dataclasses.replace(design, sources=tuple(sources))
    engine = SimulatedEngine(faulty, cached_model(faulty, print))
    with pytest.raises(EngineFaultError, match="withheld"):
        engine.run([private_operation(5)])
