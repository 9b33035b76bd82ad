"""The paper's designs, as variants of xnet."""

from math import ceil
from random import Random

import pytest

from ringmill_accel import (
    ALGORITHMS,
    KeyGen,
    PolyMultiply,
    UnsupportedError,
    find_algorithm,
    open_engine,
)
from tests.builds import needs_rtl
from tests.models.known_answer_hashes import HASHES
from tests.models.known_answers import hash_of_records

pytestmark = needs_rtl

RINGS = list(dict.fromkeys(kem.ring for kem in ALGORITHMS))


def table_3(n, beta, at_readout):
    return ceil(n / 4) + 2 * ceil(n / beta) + (9 if at_readout else 7)


def record_0_is_right(engine, name, series="nist"):
    return hash_of_records(engine, find_algorithm(name), series, 1) == HASHES[name, series][0]


@pytest.mark.parametrize(
    ("name", "beta", "at_readout", "printed"),
    [
        ("xnet:paper", 1, False, (583, 2881)),
        pytest.param("xnet:paper-readout", 1, True, (585, 2883), marks=pytest.mark.slow),
        pytest.param("xnet:paper-x2", 2, False, (327, 1605), marks=pytest.mark.slow),
        pytest.param(
            "xnet:paper-x2,reduceatreadout=1", 2, True, (329, 1607), marks=pytest.mark.slow
        ),
    ],
)
def test_every_ring_of_table_3(name, beta, at_readout, printed):
    assert (table_3(256, beta, at_readout), table_3(1277, beta, at_readout)) == printed
    assert len(RINGS) == 12
    engine, random = open_engine(name), Random(name)
    for ring in RINGS:
        a = [random.randrange(ring.q) for _ in range(ring.n)]
        item = PolyMultiply(ring.shape, ring.q, a, [random.randint(-1, 1) for _ in a], 1)
        outcome = engine.run([item])
        assert outcome.only() == open_engine("software").run([item]).only()
        assert outcome.hardware.cycles == table_3(ring.n, beta, at_readout) + 9
    assert record_0_is_right(engine, "FireSaber")
    assert record_0_is_right(engine, "NTRU-HRSS-701")


def test_a_core_cut_down_to_ntru():
    engine = open_engine("xnet:paper,lanes=701,smallbound=1,moduluswidth=13,anymodulus=0,shapes=1")
    names = [kem.name for kem in engine.info.algorithms]
    assert names == ["NTRU-HPS-2048-509", "NTRU-HPS-2048-677", "NTRU-HRSS-701"]
    assert record_0_is_right(engine, "NTRU-HRSS-701")
    with pytest.raises(UnsupportedError, match="cannot do Saber"):
        engine.run([KeyGen(find_algorithm("Saber"))]).only()


@pytest.mark.slow
def test_the_unified_core_of_table_5():
    engine = open_engine("xnet:paper,lanes=857,smallbound=3")
    assert engine.info.algorithms == tuple(kem for kem in ALGORITHMS if kem.ring.n <= 857)
    assert record_0_is_right(engine, "Saber")
    assert record_0_is_right(engine, "sntrup857", "pqclean")
