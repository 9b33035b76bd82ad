"""Each of the NTRU co-processor's instructions, on lists of integers. Trits are -1, 0 and 1."""

from itertools import accumulate, pairwise

from tests.models.rings import product


def centred(values, modulus):
    return [(value + modulus // 2) % modulus - modulus // 2 for value in values]


def mod_phi(a, modulus):
    return [(c - a[-1]) % modulus for c in a]


def cyclic(a, b, q):
    return product("cyclic", q, a, b)


def residual(a, b, q):
    return [(2 * (i == 0) - c) % q for i, c in enumerate(cyclic(a, b, q))]


def sample(random_bytes):
    return [*centred(random_bytes, 3), 0]


def orient(a):
    sign = -1 if sum(x * y for x, y in pairwise(a)) < 0 else 1
    return [c if i % 2 else sign * c for i, c in enumerate(a)]


def untag(keys):
    return [*centred((key & 3 for key in keys), 3), 0]


def times_x_minus_1(a):
    return [before - c for before, c in pairwise([0, *a])]


def scale(g, q, hrss):
    return [3 * c % q for c in (times_x_minus_1(g) if hrss else g)]


def lift(m, hrss):
    if not hrss:
        return m
    excess = -len(m) * sum(m)
    return times_x_minus_1(centred(accumulate(-(c + excess) for c in m), 3))


def inverse(a, prime):
    """Mod (prime, Phi), for an n that makes this a field; zero gives zero."""
    result = [1] + [0] * (len(a) - 1)
    for bit in f"{prime ** (len(a) - 1) - 2:b}":
        result = cyclic(result, result, prime)
        result = cyclic(result, a, prime) if bit == "1" else result
    return mod_phi(result, prime)


def key_pair(f, g, q, hrss):
    """h, and the inverses of f mod 3 and of h mod q."""

    def inverse_mod_q(a):
        y = inverse(a, 2)
        for _ in range(4):
            y = cyclic(y, residual(a, y, q), q)
        return mod_phi(y, q)

    h = cyclic(scale(g, q, hrss), inverse_mod_q(f), q)
    return h, centred(inverse(f, 3), 3), inverse_mod_q(h)


def encrypt(h, r, m, q, hrss):
    return [(a + b) % q for a, b in zip(cyclic(h, r, q), lift(m, hrss), strict=True)]


def check(a, q):
    """r, with anything that is not ternary as 0, and whether it all was."""
    r = centred(mod_phi(a, q), q)
    return [c * (abs(c) == 1) for c in r], max(map(abs, r)) <= 1


def decrypt(c, f, f_inverse, h_inverse, q, weight):
    """r, with the verdict as its last coefficient, and m."""
    m = centred(mod_phi(cyclic(centred(cyclic(c, f, q), q), f_inverse, 3), 3), 3)
    rh = [a - b for a, b in zip(c, lift(m, not weight), strict=True)]
    r, valid = check(cyclic(rh, h_inverse, q), q)
    valid &= not weight or m.count(1) == m.count(-1) == weight // 2
    return [*r[:-1], int(not valid)], m
