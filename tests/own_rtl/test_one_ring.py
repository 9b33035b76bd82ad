"""A ring core that has one fixed ring, whether or not its description says so."""

from pathlib import Path

import pytest

from ringmill import Client, UnsupportedError
from ringmill_accel import PolyMultiply, Shape, open_engine
from ringmill_accel.rings import ring_product
from ringmill_accel.self_test import known_answers
from tests.support.builds import needs_rtl
from tests.support.lab_commands import lab_json
from tests.support.scraping import Scrape
from tests.support.servers import running_server

pytestmark = [needs_rtl, pytest.mark.builds]

CORE = str(Path(__file__).with_name("one_ring") / "core.toml")


def test_a_core_that_describes_its_ring_is_offered_only_what_fits():
    engine = open_engine(CORE)
    assert [kem.name for kem in engine.info.algorithms] == ["LightSaber", "Saber", "FireSaber"]
    assert any(isinstance(item, PolyMultiply) for item, _ in known_answers(engine))

    a, b = list(range(256)), [1, -1, 0, 5] * 64
    for q in (8192, 1024):
        product = engine.run([PolyMultiply(Shape.NEGACYCLIC, q, a, b, 5)]).only()
        assert product == ring_product(Shape.NEGACYCLIC, q, a, b)
    for n, q in ((128, 8192), (256, 3329)):
        refusal = engine.refusal(PolyMultiply(Shape.NEGACYCLIC, q, a[:n], b[:n], 5))
        assert refusal.message == (
            f"this core has only the ring with n = 256 and q = 8192, not n = {n} and q = {q}"
        )


@pytest.mark.slow
def test_it_passes_every_check():
    assert lab_json("check", CORE)["verdict"] == "passed"


def test_a_bad_argument_is_a_refusal_and_the_engine_stays_in_service():
    name = "one_ring:describes=0"
    with running_server("--engine", f"{CORE}:describes=0") as server, Client(server.target) as api:
        with pytest.raises(UnsupportedError, match="beyond the core's limits"):
            api.keygen("ML-KEM-768", engine=name)
        assert api.keygen("Saber", engine=name).report.cycles > 9 * 256
        assert Scrape(server).total("engine_self_tests_total", engine=name) == 1
