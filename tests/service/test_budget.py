"""A simulation that would take too long is refused before it starts."""

import re

import pytest

from ringmill import Client, TooLargeError
from ringmill_accel import (
    Decaps,
    Encaps,
    FieldMultiply,
    KeyGen,
    ModExp,
    PointMultiply,
    PolyMultiply,
    Shape,
    find_algorithm,
    find_curve,
    open_engine,
)
from tests.support.builds import needs_rtl
from tests.support.offers import SIMULATED, by_name
from tests.support.servers import running_server

pytestmark = needs_rtl

SAMPLES = [
    FieldMultiply(2, 3, 2**3000 - 1),
    ModExp(2, 65537, 2**1500 - 1),
    ModExp(2, 2**255, 2**521 - 1),
    PointMultiply(find_curve("K-163"), 5),
    PointMultiply(find_curve("secp160r1"), 5),
    PolyMultiply(Shape.CYCLIC, 256, [1] * 503, [1] * 503),
    PolyMultiply(Shape.NEGACYCLIC, 12289, [1] * 1024, [1] * 1024),
    KeyGen(find_algorithm("NTRU-HPS-2048-509")),
    Encaps(find_algorithm("ML-KEM-768"), bytes(1184)),
    Decaps(find_algorithm("X-Wing"), bytes(32), bytes(1088) + bytes([9]) + bytes(31)),
]


@pytest.mark.parametrize("info", SIMULATED, ids=by_name)
def test_estimates_are_near_the_counted_cycles(info):
    engine = open_engine(info.name)
    items = [item for item in SAMPLES if not engine.refusal(item)]
    ratios = [
        engine.estimate_cost([item]).cycles / engine.run([item]).hardware.cycles for item in items
    ]
    assert 0.7 < min(ratios) <= max(ratios) < 1.4, ratios


def test_the_default_budget_refuses_hours_of_work(api):
    item = {"base": 3, "exponent": 2**4096 - 1, "modulus": 2**4096 - 3}
    refused = api.refusal("modexp", engine="mont-scalable", items=[item] * 1024)
    assert (refused.code, refused.overloaded) == ("RESOURCE_EXHAUSTED", False)
    assert re.search(
        r"about \d\d(,\d{3}){3} cycles.* is 60;.*can do it: software$", refused.message
    )


def test_the_budget_is_a_setting_and_counts_only_what_would_run():
    with (
        running_server("--simulation-seconds", 0.000001) as server,
        Client(server.target) as client,
    ):
        with pytest.raises(TooLargeError, match="is 1e-06"):
            client.keygen("Saber", engine="xnet")
        (even,) = client.batch_modexp([(2, 2**999, 10)], engine="mont-scalable").results
        assert "must be odd" in even.message
        assert client.modexp(2, 3, 11).value == 8
