"""Runs whole operations on a core, through its driver, against answers found without it."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.errors import EngineFaultError
from ringmill_accel.operations import Decaps, Encaps, Item, Operation, Point
from ringmill_accel.workloads import Case, Work, make_cases
from ringmill_accel.workloads.kinds import WORK_KINDS
from ringmill_accel.workloads.work import in_software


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
    cycles_by_key: defaultdict[bytes, set[int]] = defaultdict(set)
    tampered = [bad for valid in cases for bad in _tampered(valid)]
    for case in [*cases, *tampered]:
        outcome = engine.run([case.item])
        if not case.accepts(result := outcome.only()):
            label = work.label if case in cases else f"{work.label}, of a tampered ciphertext"
            raise EngineFaultError(f"{label}: {_difference(result, case.expected)}")
        key = _key(case.item) if engine.command_set.cycles_follow_public_key else b""
        assert outcome.hardware
        cycles_by_key[key].add(outcome.hardware.cycles)
    cycles = max(cycles_by_key.values(), key=len)
    # Key generation may draw again, and how often is no secret.
    if len(cycles) > 1 and work.operation is not Operation.KEYGEN:
        counts = " and ".join(sorted(f"{count:,}" for count in cycles))
        raise EngineFaultError(f"{work.label}: its cycles depend on a secret, and were {counts}")


def _key(item: Item[Any]) -> bytes:
    if isinstance(item, Decaps):
        return item.private_key
    return item.public_key if isinstance(item, Encaps) else b""


def _tampered(case: Case) -> Iterator[Case]:
    """Ciphertexts that must get the rejection secret: a near miss, and one that is all wrong."""
    if isinstance(case.item, Decaps):
        valid = case.item.ciphertext
        # The end stays: a host can refuse a bad point or spare bits without asking the core.
        kept = case.item.algorithm.checked_point_size or 1
        reversed_start = valid[:-kept][::-1] + valid[-kept:]
        for ciphertext in (bytes([valid[0] ^ 1]) + valid[1:], reversed_start):
            item = dataclasses.replace(case.item, ciphertext=ciphertext)
            yield Case(item, in_software(item))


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
