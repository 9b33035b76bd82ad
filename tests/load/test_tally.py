"""Percentiles, answers that wait to be checked, and the verdict on the generator."""

import pickle

import pytest

from ringmill.load.checker import Checker
from ringmill.load.report import bottleneck_evidence
from ringmill.load.tally import Counts, Latencies, Strain, Tally
from ringmill_accel import KeyGen, find_algorithm
from ringmill_accel.workloads import Case


def test_percentiles_survive_the_way_between_processes():
    total, parts = Latencies(), [Latencies() for _ in range(3)]
    for milliseconds in range(1, 10_001):
        parts[milliseconds % 2].record(milliseconds / 1000)
    for part in parts:
        total.add(pickle.loads(pickle.dumps(part)))
    assert len(total) == 10_000
    expected = {50: 5000, 99.9: 9990, 100: 10_000}
    assert total.at(expected) == pytest.approx(expected, rel=0.001)
    assert parts[2].at([50]) == {}


def test_answers_past_the_backlog_are_counted_as_unchecked():
    checker, counts = Checker(), Counts()
    case = Case(KeyGen(find_algorithm("Saber")), trial=lambda number: number != 7)
    for number in range(10_005):
        checker.submit(case, number, counts)
    checker.finish()
    assert (counts.wrong, counts.unchecked) == (1, 5)


@pytest.mark.parametrize(
    ("strain", "late", "evidence"),
    [
        (Strain(cpu=0.6, stalled=0.1), 5, ""),
        (Strain(cpu=0.97), 0, "a process used 97% of a core"),
        (Strain(stalled=0.4), 0, "a process ran behind for 40% of the time"),
        (Strain(), 20, "10% of the requests left 50 ms late or more"),
    ],
)
def test_signs_that_the_generator_was_the_bottleneck(strain, late, evidence):
    tally = Tally(strains=[Strain(), strain])
    for number in range(100):
        tally.send_lag.record(0.05 if number < late else 0.001)
    assert bottleneck_evidence(tally) == evidence
