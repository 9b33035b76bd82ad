"""The paper's designs, as variants of xnet."""

import pytest

from ringmill_accel import ALGORITHMS, KeyGen, UnsupportedError, find_algorithm, open_engine
from ringmill_accel.lab.reproduce import figures_for
from tests.models.known_answer_hashes import HASHES
from tests.models.known_answers import hash_of_records
from tests.support.builds import needs_rtl

pytestmark = needs_rtl

FRAMING_CYCLES = 9


def record_0_is_right(engine, name, series="nist"):
    return hash_of_records(engine, find_algorithm(name), series, 1) == HASHES[name, series][0]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("xnet:paper", 22),
        pytest.param("xnet:paper-readout", 15, marks=pytest.mark.slow),
        pytest.param("xnet:paper-x2", 22, marks=pytest.mark.slow),
        pytest.param("xnet:paper-x2,reduceatreadout=1", 15, marks=pytest.mark.slow),
    ],
)
def test_every_row_of_table_3(name, rows):
    engine, figures = open_engine(name), figures_for(name, "Table 3")
    excess = [figure.experiment.measure(engine) - figure.cycles for figure in figures]
    assert excess == [FRAMING_CYCLES] * rows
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
