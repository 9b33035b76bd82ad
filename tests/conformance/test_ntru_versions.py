"""NTRU's known answers and rejection secrets, through a server, on each version of the core."""

from hashlib import sha3_256, sha256

import pytest

from tests.models.known_answer_hashes import HASHES
from tests.models.known_answers import Generator, record_text
from tests.support.builds import needs_rtl
from tests.support.servers import running_server
from tests.support.wire import Rest

pytestmark = needs_rtl

DRAW_SIZES = {
    "NTRU-HPS-2048-509": 2413,
    "NTRU-HPS-2048-677": 3211,
    "NTRU-HPS-4096-821": 3895,
    "NTRU-HRSS-701": 1400,
}


@pytest.mark.parametrize(
    "engine",
    ["ntru", "ntru:v5", *(pytest.param(f"ntru:v{i}", marks=pytest.mark.slow) for i in range(1, 5))],
)
def test_record_0_of_every_set(engine):
    seed = Generator(bytes(range(48))).draw(48)
    with running_server("--engine", engine, "--allow-test-inputs") as server:
        for name, size in DRAW_SIZES.items():
            api, draw, request = (
                Rest(server),
                Generator(seed).draw,
                {"engine": engine, "algorithm": name},
            )
            key = api.call("keygen", randomness=draw(size) + draw(32), **request)
            pk, sk = key["public_key"], key["private_key"]
            sent = api.call("encaps", public_key=pk, randomness=draw(size), **request)
            ct, ss = sent["ciphertext"], sent["shared_secret"]
            assert (
                sha256(record_text(0, seed, pk, sk, ct, ss).encode()).hexdigest()
                == HASHES[name, "nist"][0]
            )

            tampered = bytes([ct[0] ^ 1]) + ct[1:]
            items = [{"private_key": sk, "ciphertext": one} for one in (ct, tampered)]
            results = api.call("decaps", items=items, **request)["results"]
            assert [r["shared_secret"] for r in results] == [
                ss,
                sha3_256(sk[-32:] + tampered).digest(),
            ]
