"""A whole KEM behind AHB-Lite: our own `mlkem`, as a user's design with a driver."""

from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import mlkem

from ringmill_accel import Decaps, Encaps, InvalidArgumentError, KeyGen, find_algorithm, open_engine
from tests.support.builds import needs_rtl
from tests.support.lab_commands import lab_json

pytestmark = [needs_rtl, pytest.mark.slow, pytest.mark.xdist_group("ahb")]

MANIFEST = str(Path(__file__).with_name("rtl") / "mlkem_on_ahb.toml")


def test_it_agrees_with_cryptography_and_the_host_checks_its_keys():
    engine, kem = open_engine(MANIFEST), find_algorithm("ML-KEM-768")
    keys = engine.run([KeyGen(kem)]).only()
    peer = mlkem.MLKEM768PrivateKey.from_seed_bytes(keys.seed)
    assert keys.public_key == peer.public_key().public_bytes_raw()

    outcome = engine.run([Encaps(kem, keys.public_key)])
    assert peer.decapsulate(outcome.only().ciphertext) == outcome.only().shared_secret
    assert [step.name for step in outcome.hardware.steps] == ["load", "store", "wipe"]
    assert all(outcome.hardware.units.values())

    secret, ciphertext = peer.public_key().encapsulate()
    forms = [Decaps(kem, key, ciphertext) for key in (keys.private_key, keys.seed)]
    assert engine.run(forms).results == [secret, secret]
    with pytest.raises(InvalidArgumentError, match="coefficient of 3329 or more"):
        engine.run([Encaps(kem, b"\xff" * 1184)]).only()


def test_it_passes_every_check():
    report = lab_json("check", MANIFEST)
    assert report["verdict"] == "passed"
    assert {"check": "rejection secrets", "verdict": "passed", "detail": "6 KEMs"} in report[
        "checks"
    ]
