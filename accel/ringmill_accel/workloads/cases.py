"""Seeded inputs for each kind of work, with the means to tell a right answer from a wrong one.

The keys come from a predictable generator, and protect nothing.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from random import Random
from typing import Any

from ringmill_accel.algorithms import Algorithm, find_algorithm
from ringmill_accel.curves import find_curve
from ringmill_accel.engine import Call
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.errors import RingmillError
from ringmill_accel.fields import find_field
from ringmill_accel.operations import (
    Decaps,
    Encaps,
    Encapsulation,
    FieldMultiply,
    Item,
    KeyGen,
    KeyPair,
    ModExp,
    Operation,
    Point,
    PointMultiply,
    PolyMultiply,
    Result,
)
from ringmill_accel.workloads import references
from ringmill_accel.workloads.scenario import (
    DecapsWork,
    FieldWork,
    KemWork,
    ModExpWork,
    PointWork,
    PolyWork,
    Work,
)

_PUBLIC_EXPONENT = 65537
_SMALL_ODD_NUMBERS = math.prod(range(3, 1000, 2))

_software = cache(SoftwareEngine)


@dataclass(frozen=True, slots=True)
class Case:
    item: Item[Any]
    expected: object = None
    """The item's result; None where the engine's randomness decides it."""
    trial: Callable[[Any], bool] | None = None
    """Tries out such a result, at the cost of a KEM operation or two."""

    def accepts(self, result: object) -> bool:
        if self.trial is None:
            return result == self.expected
        try:
            return self.trial(result)
        except (ValueError, RingmillError):  # It is not even well formed.
            return False


def make_cases(work: Work, seed: int = 0) -> list[Case]:
    """The same inputs for the same seed, whatever the engine."""
    source = Random(f"{seed} {work.operation} {work.subject}")
    return list(islice(_MAKERS[work.operation](work, source), work.cases))


def _compute(item: Item[Result], source: Random | None = None) -> Result:
    return _software().run([item], Call(source.randbytes if source else None)).only()


def _decapsulator(kem: Algorithm, keys: KeyPair) -> Callable[[bytes], bytes]:
    if from_seed := references.MLKEM_FROM_SEED.get(kem.name):
        return from_seed(keys.seed).decapsulate
    return lambda ciphertext: _compute(Decaps(kem, keys.private_key, ciphertext))


def _is_key_pair(kem: Algorithm, keys: KeyPair) -> bool:
    sent = _compute(Encaps(kem, keys.public_key))
    secrets = {_compute(Decaps(kem, keys.private_key, sent.ciphertext))}
    if from_seed := references.MLKEM_FROM_SEED.get(kem.name):
        secrets.add(from_seed(keys.seed).decapsulate(sent.ciphertext))
    elif kem.seed_size:
        secrets.add(_compute(Decaps(kem, keys.seed, sent.ciphertext)))
    return secrets == {sent.shared_secret} and len(keys.private_key) == kem.private_key_size


def _opens(decapsulate: Callable[[bytes], bytes], sent: Encapsulation) -> bool:
    return decapsulate(sent.ciphertext) == sent.shared_secret


def _keygen(work: KemWork, source: Random) -> Iterator[Case]:
    kem = find_algorithm(work.algorithm)
    while True:
        yield Case(KeyGen(kem), trial=partial(_is_key_pair, kem))


def _encaps(work: KemWork, source: Random) -> Iterator[Case]:
    kem = find_algorithm(work.algorithm)
    while True:
        keys = _compute(KeyGen(kem), source)
        yield Case(Encaps(kem, keys.public_key), trial=partial(_opens, _decapsulator(kem, keys)))


def _decaps(work: DecapsWork, source: Random) -> Iterator[Case]:
    kem = find_algorithm(work.algorithm)
    while True:
        keys = _compute(KeyGen(kem), source)
        ciphertext = _compute(Encaps(kem, keys.public_key), source).ciphertext
        item = Decaps(kem, keys.seed if work.from_seed else keys.private_key, ciphertext, keys.seed)
        yield Case(item, _decapsulator(kem, keys)(ciphertext))


def _odd_number(bits: int, source: Random) -> int:
    """Its top two bits are set, so that a product of two has their lengths' sum."""
    return source.getrandbits(bits) | 3 << (bits - 2) | 1


def _rsa_prime(bits: int, source: Random) -> int:
    """Fermat's test is enough for candidates that are random."""
    while True:
        p = _odd_number(bits, source)
        if math.gcd(p, _SMALL_ODD_NUMBERS) > 1 or p % _PUBLIC_EXPONENT == 1:
            continue
        if all(int.from_bytes(_compute(ModExp(base, p - 1, p))) == 1 for base in (2, 3, 5)):
            return p


def _modexp(work: ModExpWork, source: Random) -> Iterator[Case]:
    size = (work.bits + 7) // 8
    if work.exponent == "crt":
        p, q = _rsa_prime(work.bits // 2, source), _rsa_prime((work.bits + 1) // 2, source)
        private = pow(_PUBLIC_EXPONENT, -1, math.lcm(p - 1, q - 1))
        while True:
            message = source.randrange(p * q)
            sealed = pow(message, _PUBLIC_EXPONENT, p * q)
            item = ModExp(sealed, private, p * q, (p, q), _PUBLIC_EXPONENT)
            yield Case(item, message.to_bytes(size))
    while True:
        modulus = _odd_number(work.bits, source)
        base = source.randrange(modulus)
        exponent = _PUBLIC_EXPONENT if work.exponent == "public" else _odd_number(work.bits, source)
        yield Case(ModExp(base, exponent, modulus), pow(base, exponent, modulus).to_bytes(size))


def _field_multiply(work: FieldWork, source: Random) -> Iterator[Case]:
    field = find_field(work.field)
    modulus = field.modulus
    elements = 2**field.bits if field.binary else modulus
    while True:
        a, b = source.randrange(elements), source.randrange(elements)
        product = references.binary_product(a, b, modulus) if field.binary else a * b % modulus
        item = FieldMultiply(a, b, modulus, field.binary)
        yield Case(item, product.to_bytes((field.bits + 7) // 8))


def _point_multiply(work: PointWork, source: Random) -> Iterator[Case]:
    """The point is j·G for a known j, so that k times it can be found another way: as (kj)·G."""
    curve = find_curve(work.curve)
    size = (curve.field.bits + 7) // 8

    def generator_multiple(scalar: int) -> tuple[int, int]:
        if known := references.CURVES.get(curve.name):
            return references.generator_multiple(known, scalar)
        point = _compute(PointMultiply(curve, scalar))
        return int.from_bytes(point.x), int.from_bytes(point.y)

    while True:
        k = source.randrange(1, 2**curve.field.bits)
        j = 1 if work.generator else source.randrange(1, 2**curve.field.bits)
        item = PointMultiply(curve, k, None if work.generator else generator_multiple(j))
        x, y = generator_multiple(k * j)
        yield Case(item, Point(x.to_bytes(size), y.to_bytes(size)))


def _poly_multiply(work: PolyWork, source: Random) -> Iterator[Case]:
    residues = range(work.q)
    small = range(-work.b_bound, work.b_bound + 1) if work.b_bound else residues
    while True:
        a, b = source.choices(residues, k=work.n), source.choices(small, k=work.n)
        item = PolyMultiply(work.ring, work.q, a, b, work.b_bound)
        yield Case(item, references.ring_product(work.ring, work.q, a, b))


_MAKERS: dict[Operation, Callable[[Any, Random], Iterator[Case]]] = {
    Operation.KEYGEN: _keygen,
    Operation.ENCAPS: _encaps,
    Operation.DECAPS: _decaps,
    Operation.MODEXP: _modexp,
    Operation.FIELD_MULTIPLY: _field_multiply,
    Operation.POINT_MULTIPLY: _point_multiply,
    Operation.POLY_MULTIPLY: _poly_multiply,
}
