"""Runs whole operations on a core, through its driver, against answers found without it."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any, NamedTuple

from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.errors import EngineFaultError, RingmillError
from ringmill_accel.operations import Decaps, Encaps, Item, Operation, Point
from ringmill_accel.workloads import Case, make_cases
from ringmill_accel.workloads.files import usual_work
from ringmill_accel.workloads.kinds import WORK_KINDS
from ringmill_accel.workloads.work import in_software

POWER_UP_STATES = {1: "all ones"} | {seed: f"random bits (seed {seed})" for seed in range(2, 18)}


class Group(NamedTuple):
    """Cases that differ only in their secrets."""

    label: str
    cases: list[Case]

    @property
    def operation(self) -> Operation:
        return self.cases[0].item.operation


def suite(engine: SimulatedEngine) -> Iterator[Group]:
    """Each kind of work that the core takes, with two cases."""
    for operation in engine.info.operations:
        works = list(WORK_KINDS[operation].survey(engine.info))
        if works and engine.manifest.path:  # Its limits may lie between the survey's sizes.
            public = {"exponent": "public"}
            works += [usual_work(operation, engine.fitting_work, more) for more in (public, {})]
        for work in dict.fromkeys(works):
            cases = make_cases(work.model_copy(update={"cases": 2}))
            if not any(engine.refusal(case.item) for case in cases):
                yield Group(work.label, cases)


def within(
    seconds: float,
    engine: SimulatedEngine,
    groups: Iterable[Group],
    left_out: list[tuple[str, str]],
) -> list[Group]:
    """Those that simulate in that time, the shortest first. The others are noted in `left_out`."""
    estimates = [(engine.estimate_cost([group.cases[0].item]), group) for group in groups]
    estimates.sort(key=lambda each: each[0].cycles or 0)
    if too_long := [group.label for estimate, group in estimates if estimate.seconds > seconds]:
        reason = f"each would take over --seconds {seconds:g}: {', '.join(too_long)}"
        left_out.append(("long operations", reason))
    if len(too_long) == len(estimates):
        raise EngineFaultError("the core takes none of the suite's work within the time allowed")
    return [group for estimate, group in estimates if estimate.seconds <= seconds]


def with_tampered(group: Group) -> Group:
    tampered = [bad for valid in group.cases for bad in _tampered(valid)]
    return Group(group.label, [*group.cases, *tampered])


def check_answers(engine: SimulatedEngine, group: Group) -> set[int]:
    """Raises at a wrong answer. Returns the cycles of cases that ought to take the same."""
    cycles_by_key: defaultdict[bytes, set[int]] = defaultdict(set)
    # An encapsulation's secret is its randomness, which is new in each run.
    for case in group.cases * (2 if group.operation is Operation.ENCAPS else 1):
        outcome = engine.run([case.item])
        about = ", of a tampered ciphertext" if isinstance(case, _Tampered) else ""
        require_right(group.label + about, case, outcome.results[0])
        key = _key(case.item) if engine.command_set.cycles_follow_public_key else b""
        assert outcome.hardware
        cycles_by_key[key].add(outcome.hardware.cycles)
    # Key generation may draw again, and how often is no secret.
    return set() if group.operation is Operation.KEYGEN else max(cycles_by_key.values(), key=len)


def require_right(label: str, case: Case, result: object) -> None:
    if isinstance(result, RingmillError):
        raise EngineFaultError(f"{label} is within the core's limits, and got: {result.message}")
    if not case.accepts(result):
        raise EngineFaultError(f"{label}: {_difference(result, case.expected)}")


def require_constant(label: str, cycles: set[int]) -> None:
    if len(cycles) > 1:
        counts = " and ".join(f"{count:,}" for count in sorted(cycles))
        raise EngineFaultError(f"{label}: its cycles depend on a secret, and were {counts}")


@contextmanager
def powering_up_as(state: str) -> Iterator[None]:
    try:
        yield
    except EngineFaultError as fault:
        raise EngineFaultError(
            f"when registers and RAMs power up as {state}, {fault.message}"
        ) from None


class _Tampered(Case):
    """Its ciphertext must get the rejection secret."""


def _key(item: Item[Any]) -> bytes:
    if isinstance(item, Decaps):
        return item.private_key
    return item.public_key if isinstance(item, Encaps) else b""


def _tampered(case: Case) -> Iterator[Case]:
    """A near miss, and a ciphertext that is all wrong."""
    if isinstance(case.item, Decaps):
        valid = case.item.ciphertext
        # The end stays: a host can refuse a bad point or spare bits without asking the core.
        kept = case.item.algorithm.checked_point_size or 1
        reversed_start = valid[:-kept][::-1] + valid[-kept:]
        for ciphertext in (bytes([valid[0] ^ 1]) + valid[1:], reversed_start):
            item = dataclasses.replace(case.item, ciphertext=ciphertext)
            yield _Tampered(item, in_software(item))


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
