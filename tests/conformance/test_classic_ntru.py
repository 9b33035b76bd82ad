"""Classic NTRU, as in section 5 of O'Rourke and Sunar, with every product on mont-compact."""

from random import Random

import pytest

from tests.models.rings import product
from tests.support.builds import needs_rtl

pytestmark = needs_rtl

N, P, Q = 503, 3, 256
ONE = [1] + [0] * (N - 1)


def ternary(random, ones, minus_ones):
    return random.sample([1] * ones + [-1] * minus_ones + [0] * (N - ones - minus_ones), N)


def centred(polynomial, q):
    return [(c + q // 2) % q - q // 2 for c in polynomial]


def inverse_mod_prime(f, p):
    """2 and 3 have order 251 mod 503, so a unit's order divides p^251 - 1.

    The exponent p^251 - 2 is p - 2 and then 250 digits p - 1. A p-th power permutes coefficients.
    """

    def to_the_p(g):
        return [g[i * pow(p, -1, N) % N] for i in range(N)]

    digit = f if p == 2 else product("cyclic", p, f, f)
    power = ONE
    for _ in range(250):
        power = to_the_p(product("cyclic", p, power, digit))
    return power if p == 2 else product("cyclic", p, power, f)


def inverse_mod_q(f):
    inverse = inverse_mod_prime(f, 2)
    for _ in range(3):
        error = product("cyclic", Q, f, inverse)
        inverse = product(
            "cyclic", Q, inverse, [2 * o - e for o, e in zip(ONE, error, strict=True)]
        )
    return inverse


@pytest.fixture
def multiply(api):
    def on_the_core(a, b, q):
        reply = api.call("poly_multiply", engine="mont-compact", ring="cyclic", q=q, a=a, b=b)
        assert reply["result"] == product("cyclic", q, a, b)
        return reply["result"]

    return on_the_core


def encrypt(multiply, random, f):
    """Makes f's public key, and returns a message and its ciphertext."""
    f_q = inverse_mod_q(f)
    assert multiply(f, f_q, Q) == ONE
    h = multiply(f_q, ternary(random, 72, 72), Q)
    message = random.choices([-1, 0, 1], k=N)
    blinding = multiply(ternary(random, 55, 55), h, Q)
    return message, [(P * b + m) % Q for b, m in zip(blinding, message, strict=True)]


def test_decryption_with_a_product_mod_3(multiply):
    random = Random(1)
    f = ternary(random, 216, 215)
    message, e = encrypt(multiply, random, f)
    b = [c % P for c in centred(multiply(f, e, Q), Q)]
    assert centred(multiply(inverse_mod_prime(f, P), b, P), P) == message


def test_decryption_with_a_key_that_is_1_mod_3(multiply):
    random = Random(2)
    f_1 = ternary(random, 72, 72)
    message, e = encrypt(multiply, random, [o + P * c for o, c in zip(ONE, f_1, strict=True)])
    a = [c + P * d for c, d in zip(e, multiply(f_1, e, Q), strict=True)]
    assert centred(centred(a, Q), P) == message


@pytest.mark.parametrize(
    ("change", "field", "message"),
    [
        ({"ring": "negacyclic"}, "ring", "only the cyclic ring"),
        ({"q": 512}, "q", "3 or a power of two up to 256"),
        ({"q": 5}, "q", "3 or a power of two up to 256"),
        ({"a": [0] * 1025, "b": [0] * 1025}, "a", "up to 1024"),
    ],
)
def test_a_ring_that_the_core_cannot_hold_is_refused(api, change, field, message):
    valid = {"ring": "cyclic", "q": Q, "a": [1, 2], "b": [3, 4]}
    refused = api.refusal("poly_multiply", engine="mont-compact", **valid | change)
    assert (refused.code, refused.field) == ("FAILED_PRECONDITION", field)
    assert message in refused.message
    assert "engines that can do it: software" in refused.message
