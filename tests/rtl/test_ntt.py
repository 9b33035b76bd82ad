"""The NTT core and its driver: products against Python's, and cycles against the paper's."""

from random import Random

import pytest

from ringmill_accel import (
    ALGORITHMS,
    Decaps,
    Encaps,
    Family,
    KeyGen,
    PolyMultiply,
    Shape,
    UnsupportedError,
    find_algorithm,
    open_engine,
)
from ringmill_accel.command_sets.ring.programs import NEGACYCLIC, schoolbook
from tests.models.rings import product
from tests.support.builds import needs_rtl

pytestmark = [
    needs_rtl,
    pytest.mark.xdist_group("ntt"),
]

# Built in, whole and in pairs; then loaded, up to the largest primes that will do.
RINGS = [(256, 12289), (512, 12289), (1024, 12289), (256, 7681), (512, 7681), (256, 3329)]
RINGS += [(256, 257), (256, 10753), (512, 32257), (1024, 18433), (1024, 25601), (256, 32257)]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def multiply(engine, q, a, b):
    outcome = engine.run([PolyMultiply(Shape.NEGACYCLIC, q, a, b)])
    assert outcome.only() == product("negacyclic", q, a, b)
    return outcome.hardware


def check_ring(engine, n, q):
    """Gives the steps of a product, which must be the same for all operands."""
    random = Random(n * q)
    drawn = [[random.randrange(q) for _ in range(n)] for _ in range(2)]
    top = [0] * (n - 1) + [1]
    first, *others = (multiply(engine, q, *pair) for pair in (drawn, [[q - 1] * n] * 2, [top] * 2))
    assert all((cost.steps, cost.units) == (first.steps, first.units) for cost in others)
    return {step.name: step.cycles for step in first.steps}


def computing(steps):
    return sum(cycles for name, cycles in steps.items() if name not in ("load", "store", "wipe"))


@pytest.mark.parametrize("name", ["ntt", slow("ntt:butterflies=4"), slow("ntt:butterflies=2")])
@pytest.mark.parametrize(("n", "q"), RINGS)
def test_products(name, n, q):
    check_ring(open_engine(name), n, q)


def test_the_model_of_products_is_the_schoolbooks():
    a, b = ([Random(seed).randrange(7681) for _ in range(256)] for seed in range(2))
    assert product("negacyclic", 7681, a, b) == schoolbook(NEGACYCLIC, 7681, [(a, b)])


@pytest.mark.parametrize(
    ("name", "transform", "whole"),
    [("ntt", 298, 683), ("ntt:paper", 1226, 3019), slow("ntt:l-ntt", 2414, 5907)],
)
def test_cycles_in_the_papers_ring(name, transform, whole):
    steps = check_ring(open_engine(name), 512, 12289)
    assert (steps["forward"], steps["inverse"], computing(steps)) == (transform, transform, whole)


def test_only_a_ring_that_is_not_built_in_pays_for_its_table():
    engine = open_engine("ntt")
    built_in, loaded = (check_ring(engine, 256, q) for q in (7681, 10753))
    assert loaded == built_in | {"load": built_in["load"] + 256 // 4 + 2}
    items = [PolyMultiply(Shape.NEGACYCLIC, q, [1] * 256, [1] * 256) for q in (10753, 10753, 7681)]
    assert engine.run(items).hardware.cycles == 2 * sum(loaded.values()) + sum(built_in.values())


@pytest.mark.parametrize(
    ("name", "shape", "n", "q", "message"),
    [
        ("ntt", Shape.CYCLIC, 256, 12289, "only the negacyclic ring"),
        ("ntt", Shape.NEGACYCLIC, 128, 12289, "256, 512 or 1024"),
        ("ntt", Shape.NEGACYCLIC, 768, 12289, "256, 512 or 1024"),
        ("ntt", Shape.NEGACYCLIC, 2048, 12289, "256, 512 or 1024"),
        ("ntt", Shape.NEGACYCLIC, 512, 3329, "1 mod n"),
        ("ntt", Shape.NEGACYCLIC, 256, 513, "a prime"),
        ("ntt", Shape.NEGACYCLIC, 256, 40961, "below 2.15"),
        ("ntt:paper", Shape.NEGACYCLIC, 256, 12289, "needs n = 512 and q = 12289"),
    ],
)
def test_other_rings_are_refused(name, shape, n, q, message):
    with pytest.raises(UnsupportedError, match=message):
        open_engine(name).run([PolyMultiply(shape, q, [0] * n, [0] * n)]).only()


@pytest.mark.parametrize(
    ("name", "cycles"),
    [
        ("ML-KEM-512", [1933, 2088, 3036]),
        ("ML-KEM-768", [3283, 3413, 4731]),
        ("ML-KEM-1024", [4933, 5038, 6726]),
    ],
)
def test_cycles_of_mlkem(name, cycles):
    engine, kem = open_engine("ntt"), find_algorithm(name)
    made = engine.run([KeyGen(kem)])
    sent = engine.run([Encaps(kem, made.only().public_key)])
    received = engine.run([Decaps(kem, made.only().private_key, sent.only().ciphertext)])
    assert [outcome.hardware.cycles for outcome in (made, sent, received)] == cycles
    transforms = {step.name: step.count for step in sent.hardware.steps}
    assert (transforms["forward"], transforms["inverse"]) == (kem.rank, kem.rank + 1)


def test_what_each_design_offers():
    families = (Family.ML_KEM, Family.HYBRID, Family.KYBER)
    offered = open_engine("ntt").info.algorithms
    assert offered == tuple(kem for kem in ALGORITHMS if kem.family in families)
    assert open_engine("ntt:paper").info.operations == ("poly_multiply",)
