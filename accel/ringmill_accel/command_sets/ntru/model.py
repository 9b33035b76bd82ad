"""Each of the NTRU co-processor's instructions, on lists of integers. Trits are -1, 0 and 1."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from ringmill_accel.rings import Shape, ring_product

Polynomial = list[int]


def centred(values: Iterable[int], modulus: int) -> Polynomial:
    return [(value + modulus // 2) % modulus - modulus // 2 for value in values]


def mod_phi(a: Polynomial, modulus: int) -> Polynomial:
    return [(c - a[-1]) % modulus for c in a]


def cyclic(a: Polynomial, b: Polynomial, q: int) -> Polynomial:
    return ring_product(Shape.CYCLIC, q, a, b)


def residual(a: Polynomial, b: Polynomial, q: int) -> Polynomial:
    return [(2 * (i == 0) - c) % q for i, c in enumerate(cyclic(a, b, q))]


def sample(random_bytes: bytes) -> Polynomial:
    return [*centred(random_bytes, 3), 0]


def orient(a: Polynomial) -> Polynomial:
    sign = -1 if sum(x * y for x, y in pairwise(a)) < 0 else 1
    return [c if i % 2 else sign * c for i, c in enumerate(a)]


def untag(keys: Sequence[int]) -> Polynomial:
    return [*centred((key & 3 for key in keys), 3), 0]


def times_x_minus_1(a: Polynomial) -> Polynomial:
    return [before - c for before, c in pairwise([0, *a])]


def scale(g: Polynomial, q: int, hrss: bool) -> Polynomial:
    return [3 * c % q for c in (times_x_minus_1(g) if hrss else g)]


def lift(m: Polynomial, hrss: bool) -> Polynomial:
    if not hrss:
        return m
    excess = -len(m) * sum(m)
    return times_x_minus_1(centred(accumulate(-(c + excess) for c in m), 3))


def inverse(a: Polynomial, prime: int) -> Polynomial:
    """Mod (prime, Phi), for an n that makes this a field; zero gives zero."""
    result = [1] + [0] * (len(a) - 1)
    for bit in f"{prime ** (len(a) - 1) - 2:b}":
        result = cyclic(result, result, prime)
        result = cyclic(result, a, prime) if bit == "1" else result
    return mod_phi(result, prime)


def key_pair(
    f: Polynomial, g: Polynomial, q: int, hrss: bool
) -> tuple[Polynomial, Polynomial, Polynomial]:
    """h, and the inverses of f mod 3 and of h mod q."""

    def inverse_mod_q(a: Polynomial) -> Polynomial:
        y = inverse(a, 2)
        for _ in range(4):
            y = cyclic(y, residual(a, y, q), q)
        return mod_phi(y, q)

    h = cyclic(scale(g, q, hrss), inverse_mod_q(f), q)
    return h, centred(inverse(f, 3), 3), inverse_mod_q(h)


def encrypt(h: Polynomial, r: Polynomial, m: Polynomial, q: int, hrss: bool) -> Polynomial:
    return [(a + b) % q for a, b in zip(cyclic(h, r, q), lift(m, hrss), strict=True)]


def check(a: Polynomial, q: int) -> tuple[Polynomial, bool]:
    """r, with anything that is not ternary as 0, and whether it all was."""
    r = centred(mod_phi(a, q), q)
    return [c * (abs(c) == 1) for c in r], max(map(abs, r)) <= 1


def decrypt(
    c: Polynomial, f: Polynomial, f_inverse: Polynomial, h_inverse: Polynomial, q: int, weight: int
) -> tuple[Polynomial, Polynomial]:
    """r, with the verdict as its last coefficient, and m."""
    m = centred(mod_phi(cyclic(centred(cyclic(c, f, q), q), f_inverse, 3), 3), 3)
    rh = [a - b for a, b in zip(c, lift(m, not weight), strict=True)]
    r, valid = check(cyclic(rh, h_inverse, q), q)
    valid &= not weight or m.count(1) == m.count(-1) == weight // 2
    return [*r[:-1], int(not valid)], m
