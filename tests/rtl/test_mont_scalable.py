"""mont-scalable at its port, under several parameters, and its cycles against the paper's."""

import functools
import itertools
import math
import random
from typing import NamedTuple

import pytest

from ringmill_accel import FieldMultiply, ModExp, open_engine
from ringmill_accel.command_sets.montgomery.programs import (
    ADD,
    BINARY,
    LOAD,
    MULTIPLY,
    PRIME,
    SELECT,
    SET_MODULUS,
    STORE,
    SUBTRACT,
    Program,
    header,
    random_modulus,
)
from ringmill_accel.command_sets.port import DESCRIBE, WIPE, Command
from ringmill_accel.lab.reproduce import figures_for
from tests.support.builds import needs_rtl

pytestmark = [
    needs_rtl,
    pytest.mark.xdist_group("mont-scalable"),
]


class Design(NamedTuple):
    name: str
    w: int
    p: int
    tenca_koc: bool = False

    def __str__(self):
        return self.name

    def program(self, modulus, mode=PRIME):
        [(reply, _)] = engine(self.name).design.exchange([[DESCRIBE]])
        return Program(reply[:-1], modulus, mode)

    def check(self, program):
        """Runs the commands, checks each reply, and returns the cycles seen for each opcode."""
        exchanged = engine(self.name).design.exchange([command.packet for command in program])
        seen = {}
        for command, (reply, cycles) in zip(program, exchanged, strict=True):
            assert reply == command.reply, f"header {command.packet[0]:#x} after {program[0]}"
            seen.setdefault(command.packet[0] & 0xFF, set()).add(cycles)
        return seen

    def product_cycles(self, bits):
        """The formulas of docs/engines/mont-scalable.md."""
        e, k, port_words = (math.ceil(bits / size) for size in (self.w, self.p, 64))
        stagger, extra = (2, 1) if self.tenca_koc else (1, self.p // self.w + 1)
        held = stagger * self.p
        period = (held if e <= held else max(e, held + 2)) + extra
        kernel = (k - 1) * period + e + extra + stagger * (self.p - 1)
        return kernel + (port_words * 64 // self.w - e) + max(port_words, 2) + 4 + stagger


engine = functools.cache(open_engine)

DEFAULT = Design("mont-scalable", 16, 64)
P16 = Design("mont-scalable:p16", 16, 16)
TENCA_KOC = Design("mont-scalable:tenca-koc", 16, 64, True)
NARROW = Design("mont-scalable:w=8,p=32", 8, 32)
NARROW_TENCA_KOC = Design("mont-scalable:tenca-koc,w=8,p=32", 8, 32, True)
# Six elements, so that nothing may rely on a power of two; two, so that tiny operands take passes.
SIX = Design("mont-scalable:w=2,p=6,maxbits=130", 2, 6)
SIX_TENCA_KOC = Design("mont-scalable:tenca-koc,w=2,p=6,maxbits=130", 2, 6, True)
TINY = Design("mont-scalable:w=2,p=2,maxbits=130,slots=128", 2, 2)
TINY_TENCA_KOC = Design("mont-scalable:tenca-koc,w=2,p=2,maxbits=130,slots=128", 2, 2, True)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def name_of(value):
    return str(value) if isinstance(value, Design) else None


@pytest.mark.parametrize(
    ("design", "widths"),
    [
        (DEFAULT, [1, 64, 65, 163, 1023, 1024, 1025, 1057, 4096]),
        (TINY, range(1, 131)),
        (TINY_TENCA_KOC, range(1, 131)),
        slow(SIX, range(1, 131)),
        slow(SIX_TENCA_KOC, range(1, 131)),
        slow(P16, [15, 163, 256, 257, 273, 571, 4096]),
        slow(TENCA_KOC, [1, 64, 65, 163, 2047, 2048, 2049, 2065, 4096]),
        slow(NARROW, [31, 33, 128, 256, 257, 265, 273, 521]),
        slow(NARROW_TENCA_KOC, [31, 33, 128, 512, 513, 521, 529, 571]),
    ],
    ids=name_of,
)
def test_longest_carries_take_the_same_cycles_as_any(design, widths):
    rng = random.Random(0)
    for bits, mode in itertools.product(widths, (PRIME, BINARY)):
        top = 1 << (bits if mode == BINARY else bits - 1)
        for modulus in (2 * top - 1, top | 1, random_modulus(rng, bits, mode)):
            program = design.program(modulus, mode)
            residues = program.residues
            for slot, value in enumerate([residues - 1, 1 % residues, rng.randrange(residues)]):
                program.load(slot, value)
            for opcode in (MULTIPLY, ADD, SUBTRACT):
                for a, b in [(0, 0), (1, 0), (0, 2), (2, 2)]:
                    program.compute(opcode, 3, a, b)
            cycles = design.check(program)
            words = math.ceil(bits / 64)
            assert cycles[MULTIPLY] == {design.product_cycles(bits)}
            assert cycles[ADD] == cycles[SUBTRACT] == {words + max(words, 2) + 4}


@pytest.mark.parametrize("design", [TINY, TINY_TENCA_KOC], ids=name_of)
@pytest.mark.parametrize("mode", [PRIME, BINARY], ids=["prime", "binary"])
@pytest.mark.parametrize("bits", [1, 2, 3, 4, 5, slow(6)])
def test_every_modulus_and_operand_pair(design, mode, bits):
    top = 1 << (bits if mode == BINARY else bits - 1)
    for modulus in range(top | 1, 2 * top, 2):
        program = design.program(modulus, mode)
        for value in range(program.residues):
            program.load(value, value)
        for a, b in itertools.product(range(program.residues), repeat=2):
            for opcode in (MULTIPLY, ADD, SUBTRACT):
                program.compute(opcode, program.residues, a, b)
        design.check(program)


def test_select_takes_the_same_cycles_for_every_index():
    rng = random.Random(0)
    program = DEFAULT.program(2**130 - 5)
    for slot in range(27, 32):
        program.load(slot, rng.randrange(program.modulus))
    for index in [*range(6), 32, 255]:
        program.select(0, 27, 5, index)
    program.select(27, 27, 5, 4)
    assert DEFAULT.check(program)[SELECT] == {5 * 3 + 3}


def test_bad_arguments_are_refused_and_change_nothing():
    program = DEFAULT.program(251)
    program.load(0, 7)
    for size in (0, 4097):
        program.refuse(SET_MODULUS, size=size)
    for mode in (2, 3):
        program.refuse(SET_MODULUS, size=8, mode=mode)
    program.refuse(LOAD, to=32)
    program.refuse(STORE, a=32)
    for opcode, slot in itertools.product((MULTIPLY, ADD, SUBTRACT), ("to", "a", "b")):
        program.refuse(opcode, **{slot: 32})
    for arguments in [{"size": 0}, {"size": 33}, {"a": 31, "size": 2}, {"to": 32, "size": 1}]:
        program.refuse(SELECT, **arguments)
    program.refuse(SET_MODULUS, size=4097, mode=BINARY)
    program.compute(ADD, 1, 0, 0)

    program.append(Command([WIPE]))
    for opcode in (LOAD, STORE, MULTIPLY, ADD, SUBTRACT, SELECT):
        program.refuse(opcode, size=1)
    DEFAULT.check(program)


@pytest.mark.parametrize("design", [DEFAULT, TINY_TENCA_KOC], ids=name_of)
def test_an_even_modulus_does_not_hang_or_upset_the_next_product(design):
    even = design.program(2**64 - 2)
    even.load(0, 12345)
    even.append(Command([header(MULTIPLY)]))
    odd = design.program(2**64 - 1)
    odd.load(0, 12345)
    odd.compute(MULTIPLY, 0, 0, 0)
    assert design.check(even + odd)[MULTIPLY] == {design.product_cycles(64)}


def steps(item, design=DEFAULT):
    cost = engine(design.name).run([item]).hardware
    return {step.name: (step.count, step.cycles) for step in cost.steps}


@pytest.mark.parametrize(
    "design",
    [
        DEFAULT,
        slow(P16),
        slow(NARROW),
        slow(Design("mont-scalable:w=8,p=128", 8, 128)),
        slow(Design("mont-scalable:w=32,p=32", 32, 32)),
        slow(TENCA_KOC),
        slow(NARROW_TENCA_KOC),
        slow(Design("mont-scalable:tenca-koc,p=16", 16, 16, True)),
        slow(Design("mont-scalable:tenca-koc,w=8,p=128", 8, 128, True)),
        slow(Design("mont-scalable:tenca-koc,w=32,p=32", 32, 32, True)),
    ],
    ids=name_of,
)
def test_kernel_takes_the_cycles_of_table_1(design):
    figures = figures_for(design.name, "Table 1")
    assert len(figures) == 4
    for figure in figures:
        assert figure.experiment.measure(engine(design.name)) == figure.cycles
        bits = figure.experiment.work.bits
        named = steps(FieldMultiply(2, 3, 2**bits - 1), design)
        assert named["mont_mul"] == (2, 2 * design.product_cycles(bits))


def test_field_product_is_not_dwarfed_by_its_wipe():
    named = steps(FieldMultiply(2, 3, 2**255 - 19))
    assert named == {"load": (4, 28), "mont_mul": (2, 600), "store": (1, 7), "wipe": (1, 11)}


@pytest.mark.parametrize(
    ("bits", "exponent", "products", "cycles"),
    [(1024, 3**646, 1292, 1_601_602), (2048, 65537, 18, 78_905), (1024, 65537, 18, 21_546)],
    ids=["1024 full", "2048 public", "1024 public"],
)
def test_exponentiation_cycles(bits, exponent, products, cycles):
    rng = random.Random(bits)
    modulus = 1 << bits - 1 | rng.getrandbits(bits) | 1
    base = rng.randrange(modulus)
    outcome = engine(DEFAULT.name).run([ModExp(base, exponent, modulus)])
    assert int.from_bytes(outcome.only()) == pow(base, exponent, modulus)
    assert outcome.hardware.cycles == cycles
    assert [step.count for step in outcome.hardware.steps if step.name == "mont_mul"] == [products]
