"""The round 3 schemes and X-Wing against their published answers."""

import pytest

from ringmill_accel import Decaps, Encaps, EngineKind, KeyGen, find_algorithm
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.names import fold
from tests.models.known_answer_hashes import HASHES
from tests.models.known_answers import hash_of_records
from tests.support import vectors

ROUND_3 = tuple(name for name, _ in HASHES)


def series_of(kem):
    return [series for name, series in HASHES if name == kem.name]


@pytest.mark.kems(*ROUND_3)
def test_the_hash_of_record_0(kem_engine, kem):
    # The series differ only in the generator, so one is enough for a core.
    simulated = kem_engine.info.kind is EngineKind.RTL
    for series in series_of(kem)[: 1 if simulated else None]:
        assert hash_of_records(kem_engine, kem, series, 1) == HASHES[kem.name, series][0]


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, series in HASHES if series != "submission"])
def test_the_hash_of_all_100_records(every_isa, name):
    kem = find_algorithm(name)
    series = series_of(kem)[0]
    assert hash_of_records(every_isa, kem, series, 100) == HASHES[name, series][1]


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, series in HASHES if series == "submission"])
def test_the_hash_of_the_submitters_100_records(name):
    digest = hash_of_records(SoftwareEngine(), find_algorithm(name), "submission", 100)
    assert digest == HASHES[name, "submission"][1]


@pytest.mark.kems(*ROUND_3, "X-Wing")
def test_every_recorded_vector(kem_engine, kem):
    suffixes = ["", ".submission"] if "submission" in series_of(kem) else [""]
    files = [vectors.load(f"kem/{fold(kem.name)}{suffix}.json") for suffix in suffixes]
    for record in (record for file in files for record in file["records"]):
        pk, sk, ct, ss, ct_bad, ss_bad, keygen_random, encaps_random = (
            bytes.fromhex("".join(record[field]))
            for field in (
                "pk",
                "sk",
                "ct",
                "ss",
                "ct_bad",
                "ss_bad",
                "keygen_random",
                "encaps_random",
            )
        )
        keys = kem_engine.run([KeyGen(kem, keygen_random)]).only()
        assert (keys.public_key, keys.private_key) == (pk, sk)
        sent = kem_engine.run([Encaps(kem, pk, encaps_random)]).only()
        assert (sent.ciphertext, sent.shared_secret) == (ct, ss)
        assert kem_engine.run([Decaps(kem, sk, ct), Decaps(kem, sk, ct_bad)]).results == [
            ss,
            ss_bad,
        ]
