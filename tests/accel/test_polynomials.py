"""The software multiplier, on every instruction set, against Python's integers."""

from random import Random

import pytest

from ringmill_accel import PolyMultiply, find_shape
from tests.models.rings import RINGS, product

pytestmark = pytest.mark.parametrize("ring", RINGS)


def check(engine, ring, q, a, b, bound=None):
    result = engine.run([PolyMultiply(find_shape(ring), q, a, b, bound)]).only()
    assert result == product(ring, q, a, b), (len(a), q, bound)


def test_lengths_on_and_off_the_edges_of_vectors_and_blocks(every_isa, ring):
    random = Random(ring)
    edges = (edge + step for edge in (256, 512, 768, 1024, 2048, 3840) for step in (-1, 0, 1))
    for n in (*range(2 if ring == "ntru-prime" else 1, 35), *edges, 4096):
        q = random.choice([2, 3, 65535, 65536, random.randint(2, 65536)])
        bound = random.choice([0, 1, 100, q])
        a = [random.randrange(-(2**31), 2**31) for _ in range(n)]
        check(every_isa, ring, q, a, [random.randint(-bound, bound) for _ in range(n)], bound)


@pytest.mark.parametrize("n", [256, 4096])
def test_the_largest_products(every_isa, ring, n):
    for q in (65535, 65536):
        for sign in (1, -1):
            check(every_isa, ring, q, [q // 2] * n, [sign * (q // 2)] * n)


def test_bounds_on_either_side_of_each_added_prime(every_isa, ring):
    terms = 2 if ring == "ntru-prime" else 1
    for n, q, primes in (
        (16, 5, 10753),
        (512, 257, 10753 * 11777),
        (4096, 65535, 10753 * 11777 * 12289),
    ):
        edge = primes // 2 // (terms * n * (q // 2))
        for bound in {edge - edge // 128 + step for step in (-1, 0, 1)} | {edge, edge + 1}:
            check(every_isa, ring, q, [q // 2] * n, [bound] * n, bound)
    for n in (10753 // 2 // terms // 2 + step for step in (-30, -21, -11, 0, 1)):
        check(every_isa, ring, 5, [2] * n, [-1] * n, 1)


@pytest.mark.parametrize(("n", "q"), [(61, 32749), (761, 4591), (1277, 7879), (2048, 1021)])
def test_bounds_on_either_side_of_what_fits_32_bits(every_isa, ring, n, q):
    random = Random(n)
    for bound in (2**bits for bits in range(10)):
        alternating = [bound if i.bit_count() % 2 else -bound for i in range(n)]
        for b in ([bound] * n, alternating):
            check(every_isa, ring, q, [random.choice([0, q - 1]) for _ in range(n)], b, bound)
