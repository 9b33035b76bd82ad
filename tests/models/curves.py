"""Binary fields, and curves in affine coordinates, on Python's integers. None is infinity."""

from dataclasses import dataclass


def binary_reduce(a, polynomial):
    while (excess := a.bit_length() - polynomial.bit_length()) >= 0:
        a ^= polynomial << excess
    return a


def binary_product(a, b, polynomial):
    product = 0
    for i in range(b.bit_length()):
        product ^= (a << i) * (b >> i & 1)
    return binary_reduce(product, polynomial)


def binary_quotient(a, b, polynomial):
    u, v, g, h = b, polynomial, 1, 0
    while u != 1:
        if u.bit_length() < v.bit_length():
            u, v, g, h = v, u, h, g
        shift = u.bit_length() - v.bit_length()
        u, g = u ^ v << shift, g ^ h << shift
    return binary_product(a, g, polynomial)


@dataclass(frozen=True)
class CurveModel:
    """The group law has no use for the coefficient b."""

    modulus: int
    binary: bool
    a: int

    def negate(self, point):
        x, y = point
        return x, x ^ y if self.binary else -y % self.modulus

    def add(self, p, q):
        if not (p and q):
            return p or q
        if p == self.negate(q):
            return None
        return self._add_binary(*p, *q) if self.binary else self._add_prime(*p, *q)

    def multiply(self, scalar, point):
        total = None
        for bit in f"{scalar:b}":
            total = self.add(self.add(total, total), point if bit == "1" else None)
        return total

    def _add_prime(self, x1, y1, x2, y2):
        rise, run = (3 * x1 * x1 + self.a, 2 * y1) if x1 == x2 else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.modulus)
        x = (slope * slope - x1 - x2) % self.modulus
        return x, (slope * (x1 - x) - y1) % self.modulus

    def _add_binary(self, x1, y1, x2, y2):
        m = self.modulus
        slope = (
            x1 ^ binary_quotient(y1, x1, m) if x1 == x2 else binary_quotient(y1 ^ y2, x1 ^ x2, m)
        )
        x = binary_product(slope, slope, m) ^ slope ^ x1 ^ x2 ^ self.a
        return x, binary_product(slope, x1 ^ x, m) ^ x ^ y1
