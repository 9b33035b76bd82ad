"""The KEMs on the engine xnet: their cycles, and the account of them."""

from math import ceil
from random import Random

import pytest

from ringmill_accel import (
    ALGORITHMS,
    Call,
    CancelledError,
    Decaps,
    Encaps,
    Family,
    KeyGen,
    find_algorithm,
    open_engine,
)
from tests.support.builds import needs_rtl

pytestmark = needs_rtl

# Key generation, encapsulation and decapsulation.
CYCLES = {
    "ML-KEM-512": [1258, 1884, 2510],
    "ML-KEM-768": [2724, 3630, 4536],
    "ML-KEM-1024": [4750, 5936, 7122],
    "Kyber512": [1258, 1884, 2510],
    "Kyber768": [2724, 3630, 4536],
    "Kyber1024": [4750, 5936, 7122],
    "LightSaber": [1258, 1884, 2510],
    "Saber": [2724, 3630, 4536],
    "FireSaber": [4750, 5936, 7122],
    "NTRU-HPS-2048-509": [9964, 685, 3714],
    "NTRU-HPS-2048-677": [13195, 906, 4914],
    "NTRU-HPS-4096-821": [15958, 1095, 5940],
    "NTRU-HRSS-701": [15163, 937, 5847],
    "sntrup653": [874, 874, 2616],
    "sntrup761": [1016, 1016, 3042],
    "sntrup857": [1142, 1142, 3420],
    "sntrup953": [1268, 1268, 3798],
    "sntrup1013": [1347, 1347, 4035],
    "sntrup1277": [1693, 1693, 5073],
    "ntrulpr653": [874, 1742, 2610],
    "ntrulpr761": [1016, 2026, 3036],
    "ntrulpr857": [1142, 2278, 3414],
    "ntrulpr953": [1268, 2530, 3792],
    "ntrulpr1013": [1347, 2688, 4029],
    "ntrulpr1277": [1693, 3380, 5067],
}


@pytest.fixture(scope="module")
def xnet():
    return open_engine("xnet")


def seeded():
    return Call(random=Random(0).randbytes)


def cost_of(xnet, item):
    outcome = xnet.run([item], seeded())
    assert outcome.only() == open_engine("software").run([item], seeded()).only()
    assert sum(step.cycles for step in outcome.hardware.steps) == outcome.hardware.cycles
    return outcome.hardware


def exchange(name):
    """An item for each entry of CYCLES."""
    software, kem = open_engine("software"), find_algorithm(name)
    keys = software.run([KeyGen(kem)], seeded()).only()
    encaps = Encaps(kem, keys.public_key)
    ciphertext = software.run([encaps], seeded()).only().ciphertext
    return KeyGen(kem), encaps, Decaps(kem, keys.private_key, ciphertext)


def products_in_the_paper(kem):
    """Table 1: the products of encapsulation and of decapsulation."""
    if kem.family in (Family.NTRU, Family.STREAMLINED_NTRU_PRIME, Family.NTRU_LPRIME):
        return 2 if kem.family is Family.NTRU_LPRIME else 1, 3
    return kem.rank * (kem.rank + 1), kem.rank * (kem.rank + 2)


def expected_cycles(kem):
    if kem.family is not Family.HYBRID:
        return CYCLES[kem.name]
    keygen, encaps, decaps = CYCLES[kem.lattice.name]
    return [keygen, encaps, keygen + decaps - 6]  # One configure and one wipe serve both.


@pytest.mark.parametrize("kem", ALGORITHMS, ids=lambda kem: kem.name)
def test_cycles(xnet, kem):
    keygen, encaps, decaps = (cost_of(xnet, item) for item in exchange(kem.name))
    assert [keygen.cycles, encaps.cycles, decaps.cycles] == expected_cycles(kem)
    if kem.family is Family.HYBRID:
        return  # The paper has none.

    n, (encaps_products, decaps_products) = kem.ring.n, products_in_the_paper(kem)
    if kem.family is Family.NTRU:  # the large-by-large product is a pass for each digit
        passes = next(step.count for step in decaps.steps if step.name == "multiply")
        assert passes == (7 if kem.name == "NTRU-HRSS-701" else 6)
        decaps_products = passes
    product_cycles = ceil(n / 4) + 2 * n + 7
    assert encaps.cycles <= encaps_products * product_cycles
    assert decaps.cycles <= decaps_products * product_cycles


def test_decapsulation_from_a_seed_also_makes_the_key(xnet):
    kem = find_algorithm("ML-KEM-768")
    assert cost_of(xnet, Decaps(kem, bytes(64), bytes(kem.ciphertext_size))).cycles == 7254


def test_account_of_an_encapsulation(xnet):
    cost = cost_of(xnet, exchange("ML-KEM-768")[1])
    assert [(step.name, step.count, step.cycles) for step in cost.steps] == [
        ("configure", 1, 3),
        ("load", 12, 216),
        ("multiply", 12, 3144),
        ("store", 4, 264),
        ("wipe", 1, 3),
    ]
    assert cost.units == {"small_register": 3264, "multiples": 3072, "lanes": 3072, "readout": 256}


def test_each_item_of_a_batch_costs_the_same_and_is_wiped(xnet):
    cost = xnet.run([exchange("ML-KEM-512")[1]] * 3).hardware
    assert cost.cycles == 3 * CYCLES["ML-KEM-512"][1]
    assert (cost.steps[-1].name, cost.steps[-1].count) == ("wipe", 3)


def test_cancellation_stops_a_batch_inside_an_item(xnet):
    draws = []

    def cancel_on_second_draw(size):
        draws.append(size)
        if len(draws) == 2:
            call.cancellation.cancel()
        return bytes(size)

    call = Call(random=cancel_on_second_draw)
    encaps = exchange("ML-KEM-512")[1]
    # The second item is the last, so only the simulation itself can notice.
    with pytest.raises(CancelledError):
        xnet.run([Encaps(encaps.algorithm, encaps.public_key)] * 2, call)
    assert cost_of(xnet, encaps).cycles == CYCLES["ML-KEM-512"][1]
