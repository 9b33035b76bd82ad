"""mont-wide at its port, under several parameters, and its cycles for whole operations."""

import functools
import itertools
from random import Random

import pytest

from ringmill_accel import InvalidArgumentError, find_design, open_engine
from ringmill_accel.command_sets.montgomery.programs import (
    ADD,
    MAY_OVERLAP,
    MULTIPLY,
    SELECT,
    SUBTRACT,
    Program,
    overlapping,
    random_modulus,
)
from ringmill_accel.lab.check.checker import Verdict, check_core
from ringmill_accel.lab.synthesis.area import count_gates
from ringmill_accel.workloads import make_cases
from ringmill_accel.workloads.kinds.modular import ModExpWork
from ringmill_accel.workloads.kinds.points import PointWork
from tests.support.builds import needs_rtl
from tests.support.lab_commands import lab_json

pytestmark = [needs_rtl, pytest.mark.xdist_group("mont-wide")]

engine = functools.cache(open_engine)
slow = functools.partial(pytest.param, marks=pytest.mark.slow)

DEFAULT, X1 = "mont-wide", "mont-wide:x1"
NARROW = "mont-wide:multipliers=16,width=16,maxbits=700"
WIDEST = "mont-wide:multipliers=16,maxbits=8192"
every_design = pytest.mark.parametrize("name", [DEFAULT, X1, slow(NARROW), slow(WIDEST)])

WORK = (
    ModExpWork(bits=2048, exponent="public", cases=2),
    ModExpWork(bits=2048, exponent="crt", cases=2),
    PointWork(curve="P-256", cases=2),
)


def description(name):
    return engine(name).command_set.description


def run(name, program):
    """Checks each reply, and gives each command's cycles."""
    exchanged = engine(name).exchange([command.packet for command in program])
    for command, (reply, _) in zip(program, exchanged, strict=True):
        command.require(reply)
    return [cycles for _, cycles in exchanged]


def cycles_of(name, work):
    """Each case has other secrets."""
    counts = set()
    for case in make_cases(work):
        outcome = engine(name).run([case.item])
        assert case.accepts(outcome.only())
        counts.add(outcome.hardware.cycles)
    (count,) = counts
    return count


@pytest.mark.parametrize(
    ("name", "cycles"), [(DEFAULT, [8_626, 382_360, 96_916]), (X1, [31_122, 1_359_736, 239_040])]
)
def test_the_documented_cycles(name, cycles):
    assert [cycles_of(name, work) for work in WORK] == cycles


@every_design
def test_longest_carries_at_every_width(name):
    rng, longest = Random(0), description(name)[0]
    for bits in [*range(1, 260), 383, 384, 385, 521, longest - 64, longest - 1, longest]:
        timings = set()
        for modulus in (2**bits - 1, 2 ** (bits - 1) | 1, random_modulus(rng, bits)):
            program = Program(description(name), modulus)
            for slot, value in enumerate([modulus - 1, 1 % modulus, rng.randrange(modulus), 0]):
                program.load(slot, value)
            for opcode in (MULTIPLY, ADD, SUBTRACT):
                for a, b in [(0, 0), (1, 0), (0, 2), (2, 2), (3, 0), (3, 3)]:
                    program.compute(opcode, 4, a, b)
            timings.add(tuple(run(name, program)))
        assert len(timings) == 1


@every_design
def test_a_result_may_replace_its_operand(name):
    """A long sum writes its first digits while it still reads the others."""
    rng = Random(1)
    program = Program(description(name), random_modulus(rng, description(name)[0]))
    for slot in (0, 1):
        program.load(slot, rng.randrange(program.modulus))
    for _, to, opcode in itertools.product(range(4), (0, 1), (ADD, SUBTRACT, MULTIPLY)):
        program.compute(opcode, to, 0, 1)
        program.select(to, 0, 2, to)
    run(name, program)


@every_design
@pytest.mark.parametrize("sizes", [(1, 64), (128, 129), (256, 256), (65, 700)], ids=str)
def test_any_order_of_overlapping_commands_gives_the_results_of_that_order(name, sizes):
    timings = [
        run(name, overlapping(description(name), sizes, 2000, Random(0), Random(secrets)))
        for secrets in range(3)
    ]
    assert timings == timings[:1] * 3


def test_independent_products_keep_the_multipliers_busy():
    """At 256 bits each has 13 terms."""

    def cycles_for(count, flags):
        program = Program(description(DEFAULT), 2**255 - 19)
        program.load(0, 3)
        program.load(1, 5)
        for turn in range(count):
            program.start(MULTIPLY, 2 + turn % 8, 0, 1, flags=flags)
        program.store(2)
        return sum(run(DEFAULT, program))

    each = [(cycles_for(48, flags) - cycles_for(24, flags)) / 24 for flags in (MAY_OVERLAP, 0)]
    assert each == [13, 34]


def test_select_takes_the_same_cycles_for_every_index():
    rng = Random(2)
    program = Program(description(DEFAULT), 2**521 - 1)
    for slot in range(27, 32):
        program.load(slot, rng.randrange(program.modulus))
    for index in [*range(7), 32, 255]:
        program.select(0, 27, 5, index)
    timed = zip(program, run(DEFAULT, program), strict=True)
    assert len({cycles for command, cycles in timed if command.opcode == SELECT}) == 1


@pytest.mark.parametrize(
    ("choice", "message"),
    [("multipliers=2", "1, 4 or 16"), ("x1,width=32", "64 bits wide"), ("maxbits=9000", "8192")],
)
def test_parameters_out_of_range(choice, message):
    with pytest.raises(InvalidArgumentError, match=message):
        open_engine(f"mont-wide:{choice}")


@pytest.mark.slow
@pytest.mark.parametrize("name", [DEFAULT, X1])
def test_lab_check_passes(name):
    assert {finding.verdict for finding in check_core(name, seconds=60)} == {Verdict.PASSED}


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_it_fits_its_dsps_and_beats_mont_scalable_in_time_by_gates():
    area = lab_json("area", DEFAULT)
    assert (area["dsp"], area["latches"]) == (64, 0)
    for work in WORK:
        wide, scalable = (
            cycles_of(name, work) / design.clock_mhz * count_gates(design).gates
            for name in (DEFAULT, "mont-scalable")
            for design in [find_design(name)]
        )
        assert wide < scalable
