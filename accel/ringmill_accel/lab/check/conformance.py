"""Runs whole operations on a core, through its driver, against answers found without it."""

import dataclasses
from itertools import zip_longest
from typing import Any

from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.errors import EngineFaultError
from ringmill_accel.operations import Decaps, Operation, Point
from ringmill_accel.workloads import Case, Work, make_cases
from ringmill_accel.workloads.kinds import WORK_KINDS


def suite(engine: SimulatedEngine) -> list[tuple[Work, list[Case]]]:
    """Each kind of work that the core takes, with two cases. The shortest comes first."""
    taken = []
    for operation in engine.info.operations:
        for work in WORK_KINDS[operation].survey(engine.info):
            cases = make_cases(work.model_copy(update={"cases": 2}))
            if not any(engine.refusal(case.item) for case in cases):
                taken.append((work, cases))
    return sorted(taken, key=lambda each: engine.estimate_cost([each[1][0].item]).cycles or 0)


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
