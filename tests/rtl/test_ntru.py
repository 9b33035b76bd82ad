"""The co-processor's versions: their cycles against Table 3, and their account of them."""

from functools import cache
from random import Random

import pytest

from ringmill_accel import Call, Decaps, Encaps, KeyGen, find_algorithm, open_engine
from tests.support.builds import needs_rtl

pytestmark = [
    needs_rtl,
    pytest.mark.xdist_group("ntru"),
]

SETS = ["NTRU-HPS-2048-509", "NTRU-HPS-2048-677", "NTRU-HPS-4096-821", "NTRU-HRSS-701"]
# For each set: key generation, encapsulation, decapsulation. The paper's are in thousands.
V4 = [(445.2, 23.8, 33.1), (804.4, 36.7, 58.9), (1163.8, 48.6, 86.2), (841.4, 31.2, 62.4)]
PAPER = {
    "ntru:v1": [
        (667.1, 50.7, 99.3),
        (1199.4, 84.5, 176.8),
        (1741.8, 118.7, 258.7),
        (1259.8, 62.4, 187.3),
    ],
    "ntru:v2": [
        (455.5, 34.1, 49.7),
        (822.8, 55.1, 88.4),
        (1190.8, 75.5, 129.4),
        (860.9, 31.2, 93.6),
    ],
    "ntru:v3": [(349.7, 25.8, 24.8), (634.6, 40.3, 44.2), (915.2, 54.0, 64.7), (661.5, 15.6, 46.8)],
    "ntru:v4": V4,
    "ntru:v5": V4,
    "ntru": V4,
}
LIMITS = {"ntru": (0.8, 0.8, 0.6), "ntru:v5": (1.05,) * 3}
OURS = {
    "ntru": [
        (163907, 10949, 17961),
        (294008, 18134, 32037),
        (416709, 22678, 45365),
        (291968, 16558, 33123),
    ],
    "ntru:v1": [
        (640136, 44444, 70063),
        (1133624, 77282, 123217),
        (1648666, 108216, 179925),
        (1186952, 63314, 131569),
    ],
    "ntru:v2": [
        (427560, 28092, 37359),
        (762942, 48768, 66189),
        (1103069, 66247, 95987),
        (784836, 32382, 69705),
    ],
    "ntru:v3": [
        (321272, 19916, 21007),
        (577679, 34517, 37687),
        (824895, 44849, 53191),
        (583778, 16916, 38773),
    ],
    "ntru:v4": [
        (327603, 17150, 34305),
        (583269, 30257, 60539),
        (844132, 44076, 88153),
        (596711, 32024, 64047),
    ],
    "ntru:v5": [
        (327603, 17150, 34305),
        (583269, 30257, 60539),
        (844132, 44076, 88153),
        (596711, 32024, 64047),
    ],
}


@cache
def costs(engine_name, name, seed=0):
    engine, kem, random = open_engine(engine_name), find_algorithm(name), Random(seed).randbytes
    made = engine.run([KeyGen(kem)], Call(random))
    sent = engine.run([Encaps(kem, made.only().public_key)], Call(random))
    # Every other seed's ciphertext is not valid.
    ciphertext = random(kem.ciphertext_size) if seed % 2 else sent.only().ciphertext
    received = engine.run([Decaps(kem, made.only().private_key, ciphertext)])
    assert (received.only() == sent.only().shared_secret) != seed % 2
    return [outcome.hardware for outcome in (made, sent, received)]


def command_cycles(cost):
    (step,) = (step for step in cost.steps if step.name not in ("load", "store", "wipe"))
    assert step.count == 1
    return step.cycles


@pytest.mark.parametrize(
    "engine", [pytest.param(name, marks=[pytest.mark.slow] * (name not in LIMITS)) for name in OURS]
)
def test_cycles_against_table_3(engine):
    for name, ours, papers in zip(SETS, OURS[engine], PAPER[engine], strict=True):
        assert tuple(map(command_cycles, costs(engine, name))) == ours
        for cycles, paper, limit in zip(ours, papers, LIMITS.get(engine, (1.15,) * 3), strict=True):
            assert cycles <= limit * 1000 * paper


def test_the_default_keeps_its_margin_with_transfers_and_wipe():
    assert costs("ntru", SETS[0])[2].cycles == 19_017
    for name, papers in zip(SETS, V4, strict=True):
        for cost, paper, limit in zip(costs("ntru", name), papers, LIMITS["ntru"], strict=True):
            assert cost.cycles <= limit * 1000 * paper


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS)
def test_decapsulation_ranks_as_in_the_paper(name):
    v1, v2, v3, v4 = (command_cycles(costs(f"ntru:v{version}", name)[2]) for version in range(1, 5))
    assert v1 > v2 > v4 > v3


@pytest.mark.parametrize("engine", LIMITS)
@pytest.mark.parametrize("name", SETS)
def test_the_account_depends_only_on_the_set(engine, name):
    for first, second in zip(costs(engine, name), costs(engine, name, seed=1), strict=True):
        assert (first.steps, first.units) == (second.steps, second.units)


def test_units_of_a_decapsulation():
    n, blocks = 509, 16
    units = costs("ntru", SETS[0])[2].units
    assert (units["alus"], units["multiplier"]) == (2 * blocks * n, 2 * blocks * (n + 18))
    assert (units["inverter"], units["sorter"]) == (0, 0)
    assert min(units["converter"], units["mod3_multiplier"], units["bus"]) > 0
