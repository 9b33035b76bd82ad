"""Products in GF(2^m), on every engine, against Python's integers."""

from random import Random

import pytest

from ringmill_accel import FIELDS, FieldMultiply, InvalidArgumentError, UnsupportedError
from tests.models.curves import binary_product
from tests.support.offers import SOFTWARE, on_every_core, on_every_engine

every_engine = on_every_engine("field_multiply", binary=True)


def check(engine, polynomial, pairs):
    size = (polynomial.bit_length() + 6) // 8
    results = engine.run([FieldMultiply(a, b, polynomial, binary=True) for a, b in pairs]).results
    assert results == [binary_product(a, b, polynomial).to_bytes(size) for a, b in pairs]


@every_engine
def test_the_example_of_fips_197(engine):
    assert engine.run([FieldMultiply(0x57, 0x83, 0x11B, binary=True)]).only() == b"\xc1"


@every_engine
@pytest.mark.parametrize(
    "m", [1, 2, 7, 8, 9, 16, 17, 63, 64, 65, 128, 1024, 1025, 1041, 4095, 4096]
)
def test_degrees_on_and_off_word_boundaries(engine, m):
    random, ones = Random(m), 2**m - 1
    for polynomial in (2 * ones + 1, 2**m + 1, 2**m | random.getrandbits(m) | 1):
        pairs = [(ones, ones), (random.getrandbits(m), random.getrandbits(4096))]
        check(engine, polynomial, pairs)


@every_engine
def test_named_fields_and_gcms(engine):
    random = Random(0)
    for polynomial in (2**128 + 0x87, *(field.modulus for field in FIELDS if field.binary)):
        check(engine, polynomial, [(random.getrandbits(571), random.getrandbits(571)), (0, 1)])


@pytest.mark.parametrize("polynomial", [0b10, 2**64, 2**16383 + 2**70 + 2], ids=range(3))
def test_software_takes_any_polynomial(polynomial):
    check(SOFTWARE, polynomial, [(Random(0).getrandbits(16384), 2**16384 - 1)])


@every_engine
@pytest.mark.parametrize("polynomial", [0, 1])
def test_a_constant_is_no_polynomial(engine, polynomial):
    with pytest.raises(InvalidArgumentError, match="degree 1 or more"):
        engine.run([FieldMultiply(1, 1, polynomial, binary=True)]).only()


@on_every_core("field_multiply", binary=True)
@pytest.mark.parametrize(
    ("polynomial", "message"),
    [(0b110, "constant term 1"), (2**4097 + 1, "limit.* 4096")],
    ids=range(2),
)
def test_what_a_core_refuses(engine, polynomial, message):
    with pytest.raises(UnsupportedError, match=message):
        engine.run([FieldMultiply(1, 1, polynomial, binary=True)]).only()
