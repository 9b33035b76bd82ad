"""Each of the co-processor's state machines alone, against the plain model."""

from random import Random

import pytest

from ringmill_accel import open_engine
from ringmill_accel.command_sets.ntru import model
from ringmill_accel.command_sets.ntru.programs import (
    ENCRYPT,
    SPARE,
    A,
    Do,
    F,
    G,
    M,
    R,
    Set,
    T,
    Y,
    exchange,
    expect,
    instruction,
    keys,
    load,
    packed,
    wide,
)
from ringmill_accel.command_sets.port import BAD_ARGUMENT, Command
from tests.support.builds import needs_rtl

pytestmark = [
    needs_rtl,
    pytest.mark.xdist_group("ntru"),
]

# On and next to the edges of blocks of lanes and of packed words, and the longest.
LENGTHS = [5, 9, 13, 17, 29, 33, 37, 61, 65, 97, 1021]
# Phi is irreducible mod 2 and mod 3.
FIELD_LENGTHS = [5, 29, 53, 101]
every_length = pytest.mark.parametrize("n", LENGTHS)


@pytest.fixture(scope="module", params=["ntru", "ntru:v1"])
def run(request):
    """Checks a program's replies, on a memory that starts full of noise, and gives the cycles."""
    design = open_engine(request.param).design
    noise = Random(0)
    fill = load(0, [noise.getrandbits(64) for _ in range(2048)])

    def run_program(*program):
        _, *exchanged = design.exchange([command.packet for command in (fill, *program)])
        assert [reply for reply, _ in exchanged] == [command.reply for command in program]
        return [cycles for _, cycles in exchanged]

    return run_program


def wide_cases(n, q):
    random = Random(n)
    return [
        [0] * n,
        [q - 1] * n,
        [q // 2] * n,
        [0] * (n - 1) + [1],
        [random.randrange(q) for _ in range(n)],
    ]


def ternary_cases(n):
    random = Random(n)
    bodies = (
        [0] * n,
        [1] * n,
        [-1] * n,
        [1, -1] * n,
        [0] * (n - 2) + [1],
        random.choices([-1, 0, 1], k=n),
    )
    return [[*body[: n - 1], 0] for body in bodies]


def same_cycles(runs):
    return len({tuple(cycles) for cycles in runs}) == 1


@every_length
@pytest.mark.parametrize("q_bits", [11, 13])
def test_multiplier(run, n, q_bits):
    chosen, cycles = Set(n, q_bits), []
    for a, t in zip(wide_cases(n, chosen.q)[1:], reversed(ternary_cases(n)), strict=False):
        b, t = a[::-1], [*t[:-1], -1]
        program = [load(A, wide(a)), load(T, wide(b)), load(F, packed(t))]
        for operation, page, expected in (
            (Do.MULTIPLY_WIDE, T, model.cyclic(a, b, chosen.q)),
            (Do.MULTIPLY_PACKED, F, model.cyclic(a, t, chosen.q)),
            (Do.RESIDUAL_WIDE, T, model.residual(a, b, chosen.q)),
            (Do.RESIDUAL_PACKED, F, model.residual(a, t, chosen.q)),
        )[:: 3 if n > 100 else 1]:
            program += [chosen.run(instruction(operation, Y, A, page)), expect(Y, wide(expected))]
        cycles.append(run(*program))
    assert same_cycles(cycles)


@every_length
@pytest.mark.parametrize("q_bits", [11, 12])
def test_mod3_multiplier(run, n, q_bits):
    chosen = Set(n, q_bits)
    steps = instruction(Do.MULTIPLY_MOD_3, SPARE, A, F), instruction(Do.REDUCE_PACKED, M, SPARE)
    cycles = []
    for a, b in zip(wide_cases(n, chosen.q), ternary_cases(n)[1:], strict=True):
        b = [*b[:-1], 1]
        m = model.mod_phi(model.cyclic(model.centred(a, chosen.q), b, 3), 3)
        cycles.append(
            run(load(A, wide(a)), load(F, packed(b)), chosen.run(*steps), expect(M, packed(m)))
        )
    assert same_cycles(cycles)


@pytest.mark.parametrize("n", FIELD_LENGTHS)
@pytest.mark.parametrize(("operation", "prime"), [(Do.INVERT_MOD_2, 2), (Do.INVERT_MOD_3, 3)])
def test_inverter(run, n, operation, prime):
    cases = [*ternary_cases(n), [1] + [0] * (n - 1)]
    if n == 5:
        cases = [[number // prime**i % prime for i in range(5)] for number in range(prime**4)]
    # The result is not reduced mod Phi. A product with 1 widens it, and another pass reduces it.
    to_bits = instruction(Do.MULTIPLY_PACKED, T, A, G), instruction(Do.PARITY, M, T)
    reduce = to_bits if prime == 2 else [instruction(Do.REDUCE_PACKED, M, G)]
    one = load(A, wide([1] + [0] * (n - 1)))
    invert = Set(n, 11).run(instruction(operation, G, F, SPARE), *reduce)
    assert same_cycles(
        run(
            one,
            load(F, packed([c % prime for c in a])),
            invert,
            expect(M, packed(model.inverse(a, prime))),
        )
        for a in cases
    )


@pytest.mark.parametrize("n", [*range(5, 134, 4), 513, 517, 1021])
def test_sorter(run, n):
    random, count = Random(n), n - 1
    extremes = [-(2**31), -1, 0, 2**31 - 1]
    cases = (
        range(count, 0, -1),
        random.choices(extremes, k=count),
        random.sample(range(-(2**31), 2**31), count),
    )
    sort = Set(n, 11).run(instruction(Do.SORT, Y, Y))
    # The words after the keys must be left alone.
    assert same_cycles(
        run(load(Y, [*keys(list(case)), 5, 4]), sort, expect(Y, [*keys(sorted(case)), 5, 4]))
        for case in cases
    )


@every_length
def test_converter_samples(run, n):
    chosen, random = Set(n, 13), Random(n)
    for drawn in (
        bytes(n - 1),
        b"\xff\xfe" * (n // 2),
        b"\x01\x02" * (n // 2),
        random.randbytes(n - 1),
    ):
        a = model.sample(drawn)
        steps = instruction(Do.SAMPLE, F, T), instruction(Do.ORIENT, G, F)
        run(
            load(T, wide(drawn)),
            chosen.run(*steps),
            expect(F, packed(a)),
            expect(G, packed(model.orient(a))),
        )
    tagged = [random.getrandbits(30) * 4 + random.randrange(3) for _ in range(n - 1)]
    run(
        load(Y, keys(tagged)),
        chosen.run(instruction(Do.UNTAG, M, Y)),
        expect(M, packed(model.untag(tagged))),
    )


@every_length
@pytest.mark.parametrize("weight", [0, 2])
def test_converter_widens(run, n, weight):
    chosen = Set(n, 12, weight)
    c = wide_cases(n, chosen.q)[-1]
    # HRSS's lift needs the sum that an earlier pass finds, and Phi must not be a multiple of x - 1.
    for m in ternary_cases(n):
        program = [load(M, packed(m)), load(A, wide(c)), chosen.run(instruction(Do.SCALE, T, M))]
        program.append(expect(T, wide(model.scale(m, chosen.q, chosen.hrss))))
        for operation, sign in ((Do.ADD_LIFT, 1), (Do.SUBTRACT_LIFT, -1)) if n % 3 else ():
            total = [
                (a + sign * b) % chosen.q
                for a, b in zip(c, model.lift(m, chosen.hrss), strict=True)
            ]
            steps = instruction(Do.REDUCE_PACKED, M, M), instruction(operation, T, M, A)
            program += [chosen.run(*steps), expect(T, wide(total))]
        run(*program)


@every_length
def test_converter_reduces_and_checks(run, n):
    chosen = Set(n, 11)
    shifted_ternary = [[(c + 77) % chosen.q for c in r] for r in ternary_cases(n)]
    nearly = [[2] + [0] * (n - 1), [0] * (n - 2) + [chosen.q - 2, 0]]
    steps = (
        instruction(Do.PARITY, G, A),
        instruction(Do.REDUCE_WIDE, T, A),
        instruction(Do.CHECK, R, A),
    )
    cycles = []
    for a in wide_cases(n, chosen.q) + shifted_ternary + nearly:
        r, valid = model.check(a, chosen.q)
        results = (
            expect(G, packed(model.mod_phi(a, 2))),
            expect(T, wide(model.mod_phi(a, chosen.q))),
        )
        cycles.append(
            run(
                load(A, wide(a)),
                chosen.run(*steps),
                *results,
                expect(R, packed([*r[:-1], not valid])),
            )
        )
    assert same_cycles(cycles)


@pytest.mark.parametrize(
    ("ones", "minus_ones", "valid"), [(4, 4, True), (5, 3, False), (3, 3, False), (5, 5, False)]
)
def test_converter_checks_the_weight_of_m(run, ones, minus_ones, valid):
    m = [1] * ones + [-1] * minus_ones + [0] * (29 - ones - minus_ones)
    steps = instruction(Do.REDUCE_PACKED, M, M), instruction(Do.CHECK, R, A)
    verdict = expect(R, packed([0] * 28 + [not valid]))
    run(load(M, packed(m)), load(A, wide([0] * 29)), Set(29, 11, 8).run(*steps), verdict)


@pytest.mark.parametrize(
    "chosen", [Set(29, 11, 8), Set(53, 13), Set(101, 11, 50), Set(101, 13)], ids=str
)
def test_the_schedule(run, chosen):
    assert same_cycles(run(*exchange(chosen, Random(seed))) for seed in range(2))


@pytest.mark.parametrize(
    "chosen", [Set(1, 11), Set(7, 11), Set(1025, 11), Set(5, 1), Set(5, 14), Set(5, 11, 6)], ids=str
)
def test_a_set_that_does_not_fit_is_refused(run, chosen):
    run(Command([chosen.header(ENCRYPT)], status=BAD_ARGUMENT))
