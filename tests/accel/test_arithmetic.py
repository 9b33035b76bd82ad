"""Modexp and field multiply against Python's integers, on every engine that has them."""

import itertools
import random
import threading

import pytest

from ringmill_accel import (
    FIELDS,
    Call,
    CancelledError,
    FieldMultiply,
    InvalidArgumentError,
    ModExp,
    Operation,
    TooLargeError,
    UnsupportedError,
    default_engine_names,
    open_engine,
)

ENGINES = {
    engine.info.name: engine
    for engine in map(open_engine, default_engine_names())
    if Operation.MODEXP in engine.info.operations
}
SOFTWARE = ENGINES["software"]
CORES = [name for name in ENGINES if name != "software"]

# On and off the boundaries of bytes, words, limbs and passes, and of the queue's first use.
WIDTHS = [2, 8, 15, 16, 17, 63, 64, 65, 128, 163, 255, 256, 521, 1023, 1024, 1025, 1041, 1057]
SECRET_EXPONENT = 0xFEDC_BA98_7654_3210  # has every window


@pytest.fixture(params=ENGINES)
def engine(request):
    return ENGINES[request.param]


@pytest.fixture(params=CORES)
def core(request):
    return ENGINES[request.param]


def expected(item):
    if isinstance(item, ModExp):
        value = pow(item.base, item.exponent, item.modulus)
    else:
        value = item.a * item.b % item.modulus
    return value.to_bytes((item.modulus.bit_length() + 7) // 8)


def check(engine, items):
    items = list(items)
    assert engine.run(items).results == [expected(item) for item in items]


def odd_moduli(bits, rng):
    """All ones, a long run of zeros, and any."""
    top = 1 << bits - 1
    return [2 * top - 1, top + 1, top | rng.getrandbits(bits) | 1]


@pytest.mark.parametrize("bits", [*WIDTHS, 2048, 4095, 4096])
def test_products(engine, bits):
    rng = random.Random(bits)
    for m in odd_moduli(bits, rng):
        pairs = [(m - 1, m - 1), (0, m - 1), (1, 1), (rng.randrange(m), rng.randrange(m))]
        check(engine, (FieldMultiply(a, b, m) for a, b in pairs))


@pytest.mark.parametrize("bits", WIDTHS)
def test_powers(engine, bits):
    rng = random.Random(bits)
    for m in odd_moduli(bits, rng):
        check(engine, [ModExp(m - 1, 3, m), ModExp(rng.randrange(m), SECRET_EXPONENT, m)])


def test_named_fields(engine):
    rng = random.Random(0)
    primes = [field.modulus for field in FIELDS if not field.binary]
    check(engine, (FieldMultiply(rng.randrange(p), rng.randrange(p), p) for p in primes))


def test_edge_bases_and_exponents(engine):
    exponents = [0, 1, 2, 3, 6, 65537, 2**32 - 1, 2**32, 2**64 - 1, 2**64, 2**128 + 1]
    for m in [1, 3, 9, 2**127 - 1]:
        bases = [0, 1, 3, m - 1, m, m + 1, 2**4096 - 1]
        check(engine, (ModExp(b, e, m) for b, e in itertools.product(bases, exponents)))


def test_oversize_factors_are_reduced(engine):
    for m in [1, 251, 2**255 - 19]:
        factors = [m, m + 1, 2 * m - 1, 2**4096 - 1]
        check(engine, (FieldMultiply(a, b, m) for a, b in itertools.product(factors, repeat=2)))


def test_results_keep_their_leading_zeros(engine):
    assert engine.run([ModExp(2, 8, 2**255 - 19)]).only() == bytes(30) + b"\x01\x00"
    assert engine.run([ModExp(0, 0, 257)]).only() == b"\x00\x01"
    assert engine.run([ModExp(0, 0, 1)]).only() == b"\x00"


@pytest.mark.parametrize(
    ("bad", "error", "field"),
    [
        (ModExp(2, 3, 0), InvalidArgumentError, "modulus"),
        (ModExp(-2, 3, 5), InvalidArgumentError, "base"),
        (ModExp(2, -3, 5), InvalidArgumentError, "exponent"),
        (ModExp(2, 3, 2**16384 + 1), TooLargeError, "modulus"),
    ],
)
def test_a_bad_item_leaves_its_neighbours_alone(engine, bad, error, field):
    before, refusal, after = engine.run([ModExp(2, 3, 5), bad, ModExp(3, 2, 7)]).results
    assert (before, type(refusal), refusal.field, after) == (b"\x03", error, field, b"\x02")


@pytest.mark.parametrize("bits", WIDTHS)
def test_software_takes_even_moduli(bits):
    rng = random.Random(bits)
    top = 1 << bits - 1
    for m in [top, 2 * top - 2, top | rng.getrandbits(bits) >> bits // 2 << bits // 2]:
        bases = [0, 2, m - 1, rng.getrandbits(bits + 70)]
        exponents = [0, 1, 65537, SECRET_EXPONENT]
        check(SOFTWARE, (ModExp(b, e, m) for b, e in itertools.product(bases, exponents)))
        check(SOFTWARE, (FieldMultiply(a, b, m) for a, b in itertools.product(bases, repeat=2)))


def test_long_division_corrects_its_guesses():
    """Limbs at their extremes reach the cases that random ones reach once in 2^64 times."""
    limbs = [0, 1, 2**63 - 1, 2**63, 2**63 + 1, 2**64 - 2, 2**64 - 1]

    def numbers(length):
        choices = itertools.product(limbs, repeat=length)
        return [sum(limb << 64 * i for i, limb in enumerate(choice)) for choice in choices]

    check(SOFTWARE, (FieldMultiply(a, 1, m) for m in numbers(2) if m for a in numbers(3)))


@pytest.mark.parametrize("m", [2**16384 - 1, 2**16384 - 2, 2**16383 + 1], ids=range(3))
def test_software_takes_16384_bits(m):
    a = random.Random(0).getrandbits(16384)
    check(SOFTWARE, [FieldMultiply(a, m - 1, m)])
    check(SOFTWARE, [ModExp(a, 65537, m), ModExp(a, 2**32 + 1, m), ModExp(a, a, 2**61 - 1)])


def test_software_estimates_tell_tiny_work_from_long():
    def estimate(*items):
        return SOFTWARE.estimate_seconds(items)

    m = 2**2048 - 1
    assert estimate(FieldMultiply(2, 3, 2**255 - 19)) < 1e-4 < estimate(ModExp(2, 65537, m)) < 1e-3
    assert 1e-3 < estimate(ModExp(2, m, m)) < estimate(ModExp(2, m, m - 1))
    assert estimate(*[ModExp(2, m, m)] * 2) == 2 * estimate(ModExp(2, m, m))


@pytest.mark.parametrize(
    ("name", "m"),
    [("software", 2**16384 - 2), *((core, 2**4096 - 1) for core in CORES)],
    ids=ENGINES,
)
def test_a_long_power_can_be_cancelled(name, m):
    call = Call()
    threading.Timer(0.02, call.cancellation.cancel).start()
    with pytest.raises(CancelledError):
        ENGINES[name].run([ModExp(3, m, m)], call)


@pytest.mark.parametrize(
    ("item", "field", "message"),
    [
        (ModExp(2, 3, 10), "modulus", "must be odd"),
        (FieldMultiply(2, 3, 2), "modulus", "must be odd"),
        (ModExp(2, 3, 2**4096 + 1), "modulus", "4097 bits.* 4096"),
        (ModExp(2**4096, 3, 5), "base", "4097 bits.* 4096"),
        (ModExp(2, 2**4096, 5), "exponent", "4097 bits.* 4096"),
        (FieldMultiply(2, 2**4096, 5), "b", "4097 bits.* 4096"),
    ],
)
def test_cores_refuse_without_simulating(core, item, field, message):
    outcome = core.run([item])
    with pytest.raises(UnsupportedError, match=message) as refusal:
        outcome.only()
    assert (refusal.value.field, outcome.hardware) == (field, None)


def test_cycles_depend_only_on_lengths(core):
    rng = random.Random(0)
    costs = [
        core.run([ModExp(base, exponent, m)]).hardware
        for m in odd_moduli(130, rng)
        for base in [0, m - 1, m << 200]
        for exponent in [2**64, 2**128 - 1, 2**100 + SECRET_EXPONENT]
    ]
    assert all((cost.steps, cost.units) == (costs[0].steps, costs[0].units) for cost in costs)


def test_cycles_do_not_depend_on_earlier_items(core):
    items = [ModExp(2, SECRET_EXPONENT, 2**1100 - 1), ModExp(2, 3, 5)]
    assert core.run(items).hardware.cycles == sum(core.run([i]).hardware.cycles for i in items)
