"""ML-KEM from its definitions, in plain Python: no fast transform, and no care for timing."""

from dataclasses import dataclass
from hashlib import sha3_256, sha3_512, shake_128, shake_256
from operator import mul

from tests.models.bits import pack, unpack

Q = 3329
GAMMAS = [pow(17, 2 * int(f"{i:07b}"[::-1], 2) + 1, Q) for i in range(128)]
FORWARD = [[pow(gamma, t, Q) for t in range(128)] for gamma in GAMMAS]
BACKWARD = [[pow(128 * gamma**t, -1, Q) for gamma in GAMMAS] for t in range(128)]


def transform(matrix, f):
    return [sum(map(mul, row, half)) % Q for row in matrix for half in (f[::2], f[1::2])]


def dot(row, vector):
    total = [0] * 256
    for f, g in zip(row, vector, strict=True):
        for i, gamma in zip(range(0, 256, 2), GAMMAS, strict=True):
            total[i] += f[i] * g[i] + f[i + 1] * g[i + 1] * gamma
            total[i + 1] += f[i] * g[i + 1] + f[i + 1] * g[i]
    return total


def add(*polynomials):
    return [sum(column) % Q for column in zip(*polynomials, strict=True)]


def uniform(rho, row, column):
    stream = shake_128(rho + bytes([column, row])).digest(1008)
    return [value for value in unpack(stream, 12) if value < Q][:256]


def noise(eta, seed, counter):
    halves = unpack(shake_256(seed + bytes([counter])).digest(64 * eta), eta)
    return [a.bit_count() - b.bit_count() for a, b in zip(halves[::2], halves[1::2], strict=True)]


def compress(f, bits):
    return pack([((a << bits) + Q // 2) // Q % 2**bits for a in f], bits)


def decompress(data, bits):
    return [(Q * b + 2 ** (bits - 1)) >> bits for b in unpack(data, bits)]


def cut(data, size, count):
    return [data[size * i : size * (i + 1)] for i in range(count)]


@dataclass(frozen=True)
class MlKem:
    k: int
    eta1: int
    du: int
    dv: int

    def keygen(self, seed):
        k = self.k
        rho, sigma = cut(sha3_512(seed[:32] + bytes([k])).digest(), 32, 2)
        s_and_e = [transform(FORWARD, noise(self.eta1, sigma, i)) for i in range(2 * k)]
        s, e = s_and_e[:k], s_and_e[k:]
        t = [add(dot([uniform(rho, i, j) for j in range(k)], s), e[i]) for i in range(k)]
        public_key = b"".join(pack(f, 12) for f in t) + rho
        secret = b"".join(pack(f, 12) for f in s)
        return public_key, secret + public_key + sha3_256(public_key).digest() + seed[32:]

    def encaps(self, public_key, message):
        k = self.k
        secret, coins = cut(sha3_512(message + sha3_256(public_key).digest()).digest(), 32, 2)
        rows = [[uniform(public_key[-32:], j, i) for j in range(k)] for i in range(k)]
        rows.append([unpack(part, 12) for part in cut(public_key, 384, k)])
        y = [transform(FORWARD, noise(self.eta1, coins, i)) for i in range(k)]
        *u, v = (
            add(transform(BACKWARD, dot(row, y)), noise(2, coins, k + i))
            for i, row in enumerate(rows)
        )
        v = add(v, decompress(message, 1))
        return b"".join(compress(f, self.du) for f in u) + compress(v, self.dv), secret

    def decrypt(self, private_key, ciphertext):
        s = [unpack(part, 12) for part in cut(private_key, 384, self.k)]
        u = [decompress(part, self.du) for part in cut(ciphertext, 32 * self.du, self.k)]
        v = decompress(ciphertext[-32 * self.dv :], self.dv)
        mask = transform(BACKWARD, dot(s, [transform(FORWARD, f) for f in u]))
        return compress(add(v, [-a for a in mask]), 1)

    def decaps(self, private_key, ciphertext):
        public_key, z = private_key[384 * self.k : -64], private_key[-32:]
        expected, secret = self.encaps(public_key, self.decrypt(private_key, ciphertext))
        return secret if expected == ciphertext else shake_256(z + ciphertext).digest(32)


MODELS = {
    "ML-KEM-512": MlKem(k=2, eta1=3, du=10, dv=4),
    "ML-KEM-768": MlKem(k=3, eta1=2, du=10, dv=4),
    "ML-KEM-1024": MlKem(k=4, eta1=2, du=11, dv=5),
}
