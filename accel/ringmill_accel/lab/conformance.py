"""Runs whole operations on a core, through its driver, against answers found without it."""

import dataclasses
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from ringmill_accel.curves import CURVES
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.errors import EngineFaultError
from ringmill_accel.fields import FIELDS
from ringmill_accel.operations import Decaps, Operation, Point
from ringmill_accel.workloads import Case, Work, make_cases
from ringmill_accel.workloads.scenario import WORK_KINDS

_RINGS = [
    ("cyclic", 11, 3),
    ("cyclic", 167, 128),
    ("negacyclic", 8, 16),
    ("negacyclic", 256, 3329),
    ("negacyclic", 512, 12289),
    ("ntru-prime", 761, 4591),
]


def suite(engine: SimulatedEngine) -> Iterator[tuple[Work, list[Case]]]:
    """Each kind of work that the core takes, with cases that differ only in their secrets."""
    for operation, fields in _candidates(engine):
        if operation in engine.info.operations:
            work = WORK_KINDS[operation](operation=operation, cases=2, **fields)
            cases = make_cases(work)
            if not any(engine.refusal(case.item) for case in cases):
                yield work, cases


def _candidates(engine: SimulatedEngine) -> Iterator[tuple[Operation, dict[str, Any]]]:
    for field in FIELDS:
        yield Operation.FIELD_MULTIPLY, {"field": field.name}
    for bits in (64, 127, 256, 521, 1024, 2048, 4096):
        yield Operation.MODEXP, {"bits": bits, "exponent": "public"}
    for bits in (64, 127, 256, 1024):
        yield Operation.MODEXP, {"bits": bits, "exponent": "secret"}
    yield Operation.MODEXP, {"bits": 256, "exponent": "crt"}
    for curve in CURVES:
        yield Operation.POINT_MULTIPLY, {"curve": curve.name}
    for ring, n, q in _RINGS:
        for bound in (1, None):
            yield Operation.POLY_MULTIPLY, {"ring": ring, "n": n, "q": q, "b_bound": bound}
    for kem in engine.info.algorithms:
        for operation in (Operation.KEYGEN, Operation.ENCAPS, Operation.DECAPS):
            yield operation, {"algorithm": kem.name}


def check_work(engine: SimulatedEngine, work: Work, cases: list[Case]) -> None:
    """Raises at a wrong answer, or if the cases take different numbers of cycles."""
    cycles = set()
    for case in cases:
        outcome = engine.run([case.item])
        if not case.accepts(result := outcome.only()):
            raise EngineFaultError(f"{work.label}: {_difference(result, case.expected)}")
        cycles.add(outcome.hardware and outcome.hardware.cycles)
        if isinstance(case.item, Decaps):
            tampered = dataclasses.replace(case.item, ciphertext=case.item.ciphertext[::-1])
            cost = engine.run([tampered]).hardware
            cycles.add(cost and cost.cycles)
    # Key generation may draw again, and how often is no secret.
    if len(cycles) > 1 and work.operation is not Operation.KEYGEN:
        counts = " and ".join(sorted(f"{count:,}" for count in cycles))
        raise EngineFaultError(f"{work.label}: its cycles depend on a secret, and were {counts}")


def _difference(given: Any, right: Any) -> str:
    if right is None:
        return "the two sides' shared secrets differ"
    if isinstance(right, Point):
        given, right = given.x + given.y, right.x + right.y
    unit = "byte" if isinstance(right, bytes) else "coefficient"
    for index, (one, other) in enumerate(zip_longest(given, right)):
        if one != other:
            return f"{unit} {index} of the result is {one}, and should be {other}"
    return "the result is wrong"
