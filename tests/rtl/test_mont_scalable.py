"""mont-scalable at its port, under several parameters, and its cycles against the paper's."""

import dataclasses
import itertools
import math
import random

import pytest

from ringmill_accel import FieldMultiply, ModExp, installed, open_engine
from ringmill_accel.simulation.bench import Bench
from tests.rtl.port import BENCH_CACHE, MANIFESTS, WIPE, Command, check_program, describe
from tests.rtl.programs.montgomery import (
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
)

pytestmark = [
    pytest.mark.skipif(not installed.MODELS.exists(), reason="built with RTL=0"),
    pytest.mark.xdist_group("mont-scalable"),
]

DEFAULT, NARROW, TINY = (16, 64), (8, 32), (2, 6)


def open_bench(design=DEFAULT):
    manifest = MANIFESTS["mont-scalable"]
    if design != DEFAULT:
        manifest = dataclasses.replace(manifest, parameters=dict(zip("WP", design, strict=True)))
    bench = Bench(manifest, BENCH_CACHE)
    return bench, describe(bench)


def product_cycles(w, p, bits):
    """The formula of docs/mont-scalable.md."""
    e, k, port_words = (math.ceil(bits / size) for size in (w, p, 64))
    period = (p if e <= p else max(e, p + 2)) + p // w + 1
    kernel = (k - 1) * period + e + p + p // w
    return kernel + (port_words * 64 // w - e) + max(port_words, 2) + 5


def cycles_of(opcode, program, cycles):
    return {n for c, n in zip(program, cycles, strict=True) if c.packet[0] & 0xFF == opcode}


@pytest.mark.parametrize(
    ("design", "bits"),
    [
        *itertools.product([DEFAULT], [1, 64, 65, 160, 1024, 1025, 1057]),
        *itertools.product([NARROW], [31, 33, 128, 256, 257, 265, 273, 521]),
        *itertools.product([TINY], [6, 7, 12, 13, 15, 17, 63, 64, 65, 128]),
    ],
    ids=str,
)
def test_longest_carries_take_the_same_cycles_as_any(design, bits):
    bench, description = open_bench(design)
    rng = random.Random(bits)
    for modulus, mode in [
        (2**bits - 1, PRIME),
        (1 << bits - 1 | 1, PRIME),
        (2 ** (bits + 1) - 1, BINARY),
    ]:
        program = Program(description, modulus, mode)
        residues = program.residues
        for slot, value in enumerate([residues - 1, 1 % residues, rng.randrange(residues)]):
            program.load(slot, value)
        for opcode in (MULTIPLY, ADD, SUBTRACT):
            for a, b in [(0, 0), (1, 0), (0, 2)]:
                program.compute(opcode, 3, a, b)
        cycles = check_program(bench, program)
        words = math.ceil(bits / 64)
        assert cycles_of(MULTIPLY, program, cycles) == {product_cycles(*design, bits)}
        assert cycles_of(ADD, program, cycles) == {words + max(words, 2) + 3}
        assert cycles_of(SUBTRACT, program, cycles) == cycles_of(ADD, program, cycles)


def test_every_operand_of_every_four_bit_modulus():
    bench, description = open_bench(TINY)
    for modulus in range(1, 16, 2):
        program = Program(description, modulus)
        for value in range(modulus):
            program.load(value, value)
        for a, b in itertools.product(range(modulus), repeat=2):
            for opcode in (MULTIPLY, ADD, SUBTRACT):
                program.compute(opcode, 31, a, b)
        check_program(bench, program)


def test_select_takes_the_same_cycles_for_every_index():
    bench, description = open_bench()
    rng = random.Random(0)
    program = Program(description, 2**130 - 5)
    for slot in range(27, 32):
        program.load(slot, rng.randrange(program.modulus))
    for index in [*range(6), 32, 255]:
        program.select(0, 27, 5, index)
    program.select(27, 27, 5, 4)
    assert cycles_of(SELECT, program, check_program(bench, program)) == {5 * 3 + 3}


def test_bad_arguments_are_refused_and_change_nothing():
    bench, description = open_bench()
    program = Program(description, 251)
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
    program.store(0)

    program.append(Command([WIPE]))
    for opcode in (LOAD, STORE, MULTIPLY, ADD, SUBTRACT, SELECT):
        program.refuse(opcode, size=1)
    check_program(bench, program)


def test_an_even_modulus_does_not_hang_or_upset_the_next_product():
    bench, description = open_bench()
    check_program(bench, Program(description, 2**64 - 2))
    assert bench.exchange([header(MULTIPLY)]).cycles == product_cycles(*DEFAULT, 64)
    program = Program(description, 2**64 - 1)
    program.load(0, 12345)
    program.compute(MULTIPLY, 0, 0, 0)
    check_program(bench, program)


def steps(item):
    cost = open_engine("mont-scalable").run([item]).hardware
    return cost, {step.name: (step.count, step.cycles) for step in cost.steps}


@pytest.mark.parametrize(("bits", "paper"), [(256, 291), (512, 583), (1024, 1167), (2048, 4319)])
def test_kernel_takes_the_cycles_of_table_1(bits, paper):
    cost, named = steps(FieldMultiply(2, 3, 2**bits - 1))
    assert cost.units["kernel"] == 2 * paper
    assert named["mont_mul"] == (2, 2 * (paper + bits // 64 + 5))


def test_field_product_is_not_dwarfed_by_its_wipe():
    _, named = steps(FieldMultiply(2, 3, 2**255 - 19))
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
    outcome = open_engine("mont-scalable").run([ModExp(base, exponent, modulus)])
    assert int.from_bytes(outcome.only()) == pow(base, exponent, modulus)
    assert outcome.hardware.cycles == cycles
    assert [step.count for step in outcome.hardware.steps if step.name == "mont_mul"] == [products]
