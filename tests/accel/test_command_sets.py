"""Each command set's folder is whole, and suits the cores that speak it."""

from random import Random

import pytest

from ringmill.cli.lab.work import choose_work
from ringmill_accel import PolyMultiply, Shape, UnsupportedError, _native, open_engine
from ringmill_accel.command_sets.montgomery import programs as montgomery
from ringmill_accel.command_sets.ntru import programs as ntru
from ringmill_accel.command_sets.ntt import programs as ntt
from ringmill_accel.command_sets.port import OK
from ringmill_accel.command_sets.pricing import PriceList
from ringmill_accel.rings import Ring
from ringmill_accel.simulation.manifest import COMMAND_SET_NAMES
from ringmill_accel.workloads import make_cases
from tests.support.builds import needs_rtl
from tests.support.manifests import MANIFESTS


def test_each_command_set_is_spoken_by_a_core_that_tests_it():
    assert {core.command_set for core in MANIFESTS.values()} == set(COMMAND_SET_NAMES)


@needs_rtl
@pytest.mark.parametrize("name", MANIFESTS)
def test_a_core_takes_and_prices_the_labs_default_work(name):
    engine = open_engine(name)
    commands = engine.command_set
    assert commands.quick_work["operation"] in engine.info.operations
    for operation in engine.info.operations:
        work = choose_work(operation, {}, {**commands.fitting_work, **commands.quick_work})
        (case,) = make_cases(work.model_copy(update={"cases": 1}))
        assert not engine.refusal(case.item)
        assert engine.estimate_cost([case.item]).cycles > 0


def accepted(program, opcode):
    return [c.packet[0] for c in program if c.packet[0] & 0xFF == opcode and c.status == OK]


def test_a_binary_only_core_is_asked_for_no_prime_field():
    description = [256, 32, 64, 1 << montgomery.BINARY]
    headers = accepted(montgomery.fill(description, Random(1)), montgomery.SET_MODULUS)
    headers.append(montgomery.read_back(description)[1][0])
    assert [header >> 48 & 3 for header in headers] == [montgomery.BINARY] * 2


def test_the_wipes_check_reads_whole_slots_and_both_moduli():
    long_polynomials = [4096, 32, 8, 8192 << 16 | 0b1111]
    assert len(montgomery.fill(long_polynomials, Random(1))[-1].packet) == 1 + 8192 // 64
    assert montgomery.read_back(long_polynomials)[1][0] >> 32 & 0xFFFF == 8192
    two_moduli = [256, 32, 64, 1 << montgomery.CAN_OVERLAP | 1]
    assert [montgomery.STORE | montgomery.SECOND_MODULUS] in montgomery.read_back(two_moduli)


def test_an_ntru_core_is_asked_for_no_wider_q_than_it_has():
    def widths(description):
        programs = (ntru.sample_program(description, Random(seed)) for seed in range(3))
        return {header for each in programs for header in accepted(each, ntru.ENCRYPT)}

    assert widths([821, 12]) == {ntru.Set(29, 11, 8).header(ntru.ENCRYPT)}
    assert len(widths([821, 13])) == 2


def test_an_ntt_core_is_asked_for_no_longer_ring_than_it_has_room_for():
    description = [4, 1024, 0, 0]
    program = [*ntt.limits(description, Random(1)), *ntt.fill(description, Random(1))]
    assert {header >> 40 & 15 for header in accepted(program, ntt.CONFIGURE)} == {8, 9}
    with pytest.raises(UnsupportedError, match="has room for n up to 512"):
        _native.require_ntt_fits(description, Ring(Shape.NEGACYCLIC, 1024, 12289).fields)


@needs_rtl
@pytest.mark.parametrize("shape", [Shape.NEGACYCLIC, Shape.NTRU_PRIME])
def test_a_ring_core_is_priced_by_the_passes_that_it_makes(shape):
    def priced_and_made(bound):
        item = PolyMultiply(shape, 4591, [1] * 32, [1] * 32, bound)
        steps = {step.name: step.count for step in engine.run([item]).hardware.steps}
        return engine.estimate_cost([item]).cycles, steps["multiply"]

    engine = open_engine("xnet")
    one_pass, _ = priced_and_made(1)
    for bound in (2, 3, 5, 7, 63, 2295):
        cycles, passes = priced_and_made(bound)
        assert cycles == pytest.approx(passes * one_pass), bound


@needs_rtl
def test_a_size_below_every_probe_costs_what_the_smallest_did():
    probes = [(n, PolyMultiply(Shape.CYCLIC, 2, [1] * n, [1] * n, 1)) for n in (256, 32)]
    price = PriceList(open_engine("xnet"), probes).price
    assert price(2) == price(32)
    assert price(2).cycles < price(256).cycles
