"""mont-compact and the paper's design: their products, and their cycles against the paper's."""

import itertools
import math
import random
from functools import cache

import pytest

from ringmill_accel import (
    FieldMultiply,
    ModExp,
    PolyMultiply,
    UnsupportedError,
    open_engine,
)
from ringmill_accel.command_sets.montgomery.programs import (
    ADD,
    BINARY,
    CYCLIC,
    MULTIPLY,
    PRIME,
    SET_MODULUS,
    SUBTRACT,
    TERNARY,
    CyclicProgram,
    Program,
    random_modulus,
)
from ringmill_accel.command_sets.port import DESCRIBE
from ringmill_accel.lab.reproduce import IntegerProduct, figures_for
from ringmill_accel.rings import Shape
from tests.models.rings import product
from tests.support.builds import needs_rtl

pytestmark = [
    needs_rtl,
    pytest.mark.xdist_group("mont-compact"),
]

DEFAULT, PAPER, TINY = "mont-compact", "mont-compact:paper", "mont-compact:w=2,slots=128"
both = pytest.mark.parametrize("name", [DEFAULT, PAPER])
engine = cache(open_engine)

TABLE_2 = {figure.label: figure for figure in figures_for(PAPER, "Table 2")}


@cache
def description(name):
    ((reply, _),) = engine(name).design.exchange([[DESCRIBE]])
    return reply[:-1]


def product_cycles(name, program):
    """Checks every reply, and returns the cycles that the products took."""
    exchanged = engine(name).design.exchange([command.packet for command in program])
    cycles = set()
    for index, (command, (reply, count)) in enumerate(zip(program, exchanged, strict=True)):
        assert reply == command.reply, f"command {index} under {program[0].packet}"
        if command.packet[0] & 0xFF == MULTIPLY:
            cycles.add(count)
    return cycles


def documented_cycles(name, n, cyclic=False):
    """The formula of docs/engines/mont-compact.md."""
    row = 2 * n + 4 if name == PAPER else math.ceil(n / 2) + 2 if cyclic else n + 3
    lead = math.ceil(n / 2) + 1 if cyclic else n
    waits = 0 if name == PAPER else max(0, 4 - lead) * (n - 1)
    port_words = math.ceil(n / 8)
    return row * n + 1 + waits + (n % 8 != 0) + port_words + max(port_words, 2) + 12


def cyclic_item(n, q):
    rng = random.Random(n)
    return PolyMultiply(Shape.CYCLIC, q, *(rng.choices(range(q), k=n) for _ in "ab"))


def cost_of_cyclic(name, n, q):
    item = cyclic_item(n, q)
    outcome = engine(name).run([item])
    assert outcome.only() == product("cyclic", q, item.a, item.b)
    return outcome.hardware


def cost_of_field_product(name, bits):
    """Of two Montgomery products."""
    rng = random.Random(bits)
    modulus = random_modulus(rng, bits)
    a, b = rng.randrange(modulus), rng.randrange(modulus)
    outcome = engine(name).run([FieldMultiply(a, b, modulus)])
    assert int.from_bytes(outcome.only()) == a * b % modulus
    return outcome.hardware


def mont_mul(cost):
    return next(step for step in cost.steps if step.name == "mont_mul")


@both
@pytest.mark.parametrize("mode", [PRIME, BINARY], ids=["prime", "binary"])
def test_longest_carries_take_the_same_cycles_as_any(name, mode):
    for bits in [*range(1, 19), 55, 56, 57, 63, 64, 65, 72, 127, 128, 163, 521]:
        rng = random.Random(bits)
        top = 1 << (bits if mode == BINARY else bits - 1)
        for modulus in (2 * top - 1, top | 1, random_modulus(rng, bits, mode)):
            program = Program(description(name), modulus, mode)
            for slot, value in enumerate([-1, 1, rng.getrandbits(bits)]):
                program.load(slot, value % program.residues)
            for a, b in itertools.product(range(3), repeat=2):
                program.compute(MULTIPLY, 3, a, b)
            assert product_cycles(name, program) == {documented_cycles(name, math.ceil(bits / 8))}


@both
@pytest.mark.parametrize(("bits", "mode"), [(4096, PRIME), (4096, BINARY), (4089, BINARY)])
def test_longest_moduli(name, bits, mode):
    rng = random.Random(bits)
    program = Program(description(name), random_modulus(rng, bits, mode), mode)
    program.load(31, program.residues - 1)
    program.load(0, rng.randrange(program.residues))
    program.compute(MULTIPLY, 0, 0, 31)
    assert product_cycles(name, program) == {documented_cycles(name, 512)}


@both
def test_inverse_of_every_low_word(name):
    for low, mode in itertools.product(range(1, 256, 2), [PRIME, BINARY]):
        program = Program(description(name), 0xC500 | low, mode)
        program.load(0, 0x7FFF)
        program.compute(MULTIPLY, 0, 0, 0)
        product_cycles(name, program)


@pytest.mark.parametrize(
    ("name", "widths"),
    [
        (TINY, range(1, 6)),
        pytest.param(TINY, [6], marks=pytest.mark.slow),
        pytest.param("mont-compact:paper,w=2,slots=128", range(1, 6), marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_every_modulus_and_operand_pair(name, widths):
    """With words of two bits, these operands have up to three."""
    for bits, mode in itertools.product(widths, [PRIME, BINARY]):
        top = 1 << (bits if mode == BINARY else bits - 1)
        for modulus in range(top | 1, 2 * top, 2):
            program = Program(description(name), modulus, mode)
            for value in range(program.residues):
                program.load(value, value)
            for a, b in itertools.product(range(program.residues), repeat=2):
                program.compute(MULTIPLY, 127, a, b)
            assert len(product_cycles(name, program)) == 1


@pytest.mark.parametrize("q", [2, 3, 4])
def test_every_pair_of_short_polynomials(q):
    for n in (1, 2, 3):
        program = CyclicProgram(description(TINY), n, q)
        for slot, polynomial in enumerate(itertools.product(range(q), repeat=n)):
            program.load(slot, polynomial)
        for a, b in itertools.product(range(q**n), repeat=2):
            program.compute(MULTIPLY, 127, a, b)
        assert len(product_cycles(TINY, program)) == 1


@pytest.mark.parametrize(
    ("name", "q"), [*itertools.product([DEFAULT, PAPER], [2, 32, 256]), (DEFAULT, 3)]
)
def test_cyclic_products_take_the_same_cycles_for_any_operands(name, q):
    for n in [*range(1, 20), 107]:
        program = CyclicProgram(description(name), n, q)
        program.load(0, [q - 1] * n)
        for slot in (1, 2):
            program.load(slot, random.Random(n + slot).choices(range(q), k=n))
        for a, b in [(0, 0), (1, 2), (3, 1)]:
            program.compute(MULTIPLY, 3, a, b)
        assert product_cycles(name, program) == {documented_cycles(name, n, cyclic=True)}


@both
def test_longest_polynomials(name):
    for n in (1023, 1024):
        assert mont_mul(cost_of_cyclic(name, n, 256)).cycles == documented_cycles(name, n, True)


@pytest.mark.slow
def test_wider_words_take_a_larger_q():
    cost_of_cyclic("mont-compact:w=16", 509, 2048)
    cost_of_field_product("mont-compact:w=16", 521)


@both
def test_bad_arguments_are_refused_and_change_nothing(name):
    program = CyclicProgram(description(name), 3, 256)
    program.load(0, [1, 2, 3])
    for size, mode in [(0, CYCLIC), (12, CYCLIC), (8200, CYCLIC), (4104, PRIME), (4097, BINARY)]:
        program.refuse(SET_MODULUS, size=size, mode=mode)
    program.refuse(ADD)
    program.refuse(SUBTRACT)
    program.compute(MULTIPLY, 0, 0, 0)
    product_cycles(name, program)


def test_the_papers_design_has_no_mod_3_reducer():
    program = Program(description(PAPER), 3)
    program.refuse(SET_MODULUS, size=8, mode=TERNARY)
    product_cycles(PAPER, program)
    with pytest.raises(UnsupportedError, match="q to be a power of two up to 256"):
        engine(PAPER).check(cyclic_item(5, 3))


@pytest.mark.parametrize("figure", TABLE_2.values(), ids=TABLE_2)
def test_the_papers_design_takes_the_cycles_of_table_2(figure):
    assert figure.experiment.measure(engine(PAPER)) == figure.cycles
    if isinstance(work := figure.experiment.work, IntegerProduct):
        assert cost_of_cyclic(PAPER, work.bits // 8, 256).units["kernel"] == figure.cycles


def test_pipelining_halves_an_integer_product():
    cost = cost_of_field_product(DEFAULT, 1024)
    assert (cost.units["kernel"], mont_mul(cost).cycles) == (2 * 16_769, 2 * 16_813)
    assert mont_mul(cost).cycles / 2 <= 0.55 * TABLE_2["N = 128"].cycles


@pytest.mark.parametrize("q", [256, 3])
def test_both_multipliers_quarter_ntru_503(q):
    paper = cost_of_cyclic(PAPER, 503, 256)
    assert (paper.units["kernel"], paper.cycles) == (508_031, 508_691)
    cost = cost_of_cyclic(DEFAULT, 503, q)
    assert (cost.units["kernel"], cost.cycles) == (127_763, 128_423)
    assert cost.cycles <= 0.28 * paper.units["kernel"]


@pytest.mark.parametrize(
    ("name", "exponent", "products", "cycles"),
    [
        (DEFAULT, 65537, 18, 302_924),
        (PAPER, 65537, 18, 600_140),
        pytest.param(DEFAULT, 3**646, 1292, 21_789_230, marks=pytest.mark.slow),
        pytest.param(PAPER, 3**646, 1292, 43_122_734, marks=pytest.mark.slow),
    ],
    ids=["short", "paper, short", "long", "paper, long"],
)
def test_rsa_1024(name, exponent, products, cycles):
    rng = random.Random(1024)
    modulus = random_modulus(rng, 1024)
    base = rng.randrange(modulus)
    outcome = engine(name).run([ModExp(base, exponent, modulus)])
    assert int.from_bytes(outcome.only()) == pow(base, exponent, modulus)
    assert (mont_mul(outcome.hardware).count, outcome.hardware.cycles) == (products, cycles)
