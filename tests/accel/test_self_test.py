"""The self-test passes on every engine, and notices a wrong answer to any operation."""

from dataclasses import replace

import pytest

from ringmill_accel import (
    ALGORITHMS,
    EngineFaultError,
    Operation,
    default_engine_names,
    open_engine,
)
from ringmill_accel.engines.software import SoftwareEngine
from ringmill_accel.self_test import self_test


@pytest.mark.parametrize("name", default_engine_names())
def test_every_engine_passes(name):
    engine, tested = open_engine(name), set()
    run = engine.run_accepted

    def noting(items, call):
        tested.update(item.operation for item in items)
        return run(items, call)

    engine.run_accepted = noting
    self_test(engine)
    # A core sees only a point's multiple of it, which has a quicker test of its own.
    untested = {Operation.ECDH} if engine.info.kind == "rtl" else set()
    assert tested == set(engine.info.operations) - untested


@pytest.mark.parametrize("operation", Operation)
def test_a_wrong_answer_is_a_fault(operation):
    engine = SoftwareEngine()
    setattr(engine, operation, lambda items, call: [b"wrong"])
    with pytest.raises(EngineFaultError, match=f"wrong answer in its self-test: {operation}"):
        self_test(engine)


def test_software_is_held_to_an_algorithms_digest(monkeypatch):
    kem = replace(ALGORITHMS[-1], answers_digest="")
    monkeypatch.setattr("ringmill_accel.engines.software.ALGORITHMS", (kem,))
    with pytest.raises(EngineFaultError, match=f"{kem.name}.* is {ALGORITHMS[-1].answers_digest}"):
        self_test(SoftwareEngine())
