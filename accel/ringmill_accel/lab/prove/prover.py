"""Decides each property of a core: a proof on a loose model, or a failure on a tight one."""

import tempfile
import time
from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ringmill_accel.command_sets.secrecy import find_secrecy
from ringmill_accel.lab.prove import abc
from ringmill_accel.lab.prove.abstraction import growing_abstractions
from ringmill_accel.lab.prove.aiger import Netlist
from ringmill_accel.lab.prove.circuit import FALSE
from ringmill_accel.lab.prove.counterexample import Counterexample, replay
from ringmill_accel.lab.prove.deadline import Deadline
from ringmill_accel.lab.prove.hints import guess_invariants
from ringmill_accel.lab.prove.miter import Miter
from ringmill_accel.lab.prove.models import Models
from ringmill_accel.lab.prove.properties import RESPONSIVE, Property, list_properties
from ringmill_accel.lab.synthesis import yosys
from ringmill_accel.lab.synthesis.tools import ToolTimeoutError
from ringmill_accel.names import Names
from ringmill_accel.simulation.compiler import Progress
from ringmill_accel.simulation.manifest import Manifest

_MOST_CYCLES = 10_000
"""Of a failing run."""
_DIRECT_SHARE = 1 / 4
_MOST_DIRECT_SECONDS = 30


class Verdict(StrEnum):
    PROVED = "proved"
    FAILED = "failed"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Result:
    property: Property
    verdict: Verdict
    reason: str = ""
    """Why it is not proved, where no counterexample says."""
    counterexample: Counterexample | None = None
    seconds: float = 0


class Proofs(NamedTuple):
    results: list[Result]
    declassified: Sequence[str]
    """The signals that were taken to be public."""


def prove(design: Manifest, seconds: float, only: Sequence[str], progress: Progress) -> Proofs:
    """Each property gets so many seconds. `only` names those to try, or is empty for all."""
    yosys.version()  # It says what to install.
    with tempfile.TemporaryDirectory(prefix="ringmill-") as folder:
        progress(f"{design.name}: reading the design")
        models = Models(design, Path(folder))
        properties = list(list_properties(models, find_secrecy(design.command_set)))
        if only:
            names = Names("property", {each.name: each for each in (RESPONSIVE, *properties)})
            chosen = [names.find(name) for name in only]
            properties = [each for each in properties if each in chosen]
        prover = _Prover(models, Path(folder), seconds)

        def timed(decide: Callable[[Property], Result], claim: Property) -> Result:
            progress(f"{design.name}: {claim.name}")
            start = time.monotonic()
            return replace(decide(claim), seconds=time.monotonic() - start)

        responsive = timed(prover.reach, RESPONSIVE)
        if responsive.verdict is Verdict.FAILED:
            reason = f"not tried, since {RESPONSIVE.name} failed"
            results = [Result(each, Verdict.UNDECIDED, reason) for each in properties]
        else:
            results = [timed(prover.decide, each) for each in properties]
    if responsive.verdict is not Verdict.PROVED:
        results = [_doubt(each) if each.verdict is Verdict.PROVED else each for each in results]
    return Proofs([responsive, *results], models.declassified)


def _doubt(result: Result) -> Result:
    reason = f"it holds, but perhaps only because the core does nothing: see {RESPONSIVE.name}"
    return replace(result, verdict=Verdict.UNDECIDED, reason=reason)


class _Prover:
    def __init__(self, models: Models, work: Path, seconds: float) -> None:
        self._models = models
        self._work = work
        self._seconds = seconds

    def reach(self, claim: Property) -> Result:
        """In the very model that the proofs are about."""
        with suppress(ToolTimeoutError):
            answer = self._try_proof(claim, Deadline(self._seconds))
            if answer.run:
                return Result(claim, Verdict.PROVED)
            if answer.never:
                reason = (
                    "no input makes it take an operand, offer a word unasked and end two replies"
                )
                return Result(claim, Verdict.FAILED, reason)
        return Result(claim, Verdict.UNDECIDED, f"no answer in {self._seconds:g} s")

    def decide(self, claim: Property) -> Result:
        """A proof gets half of the time, and the search for a failure all that is left."""
        deadline = Deadline(self._seconds)
        reason = f"no proof and no failure in {self._seconds:g} s"
        with suppress(ToolTimeoutError):
            answer = self._try_proof(claim, Deadline(self._seconds / 2))
            if answer.never:
                return Result(claim, Verdict.PROVED)
            if answer.run:
                reason += "; it would fail if RAMs and undefined values could give any word"
        found = None
        with suppress(ToolTimeoutError):
            if found := self._search(claim, _MOST_CYCLES, deadline, from_zero=False):
                # One that needs no special state at power-up is easier to follow and to repeat.
                found = self._search(claim, 2 * found.last_cycle + 8, deadline, True) or found
        if found:
            return Result(claim, Verdict.FAILED, counterexample=found)
        return Result(claim, Verdict.UNDECIDED, reason)

    def _try_proof(self, claim: Property, deadline: Deadline) -> abc.Answer:
        core = self._models.core(claim.view, loose=True, deadline=deadline)
        abstractions = list(growing_abstractions(core))
        seconds = min(_MOST_DIRECT_SECONDS, deadline.left() * _DIRECT_SHARE)
        with suppress(ToolTimeoutError):
            answer = self._try_directly(claim, core, abstractions[0], Deadline(seconds))
            # A run settles only `responsive`. Any other may break just the stronger claim.
            settled = answer.run if claim is RESPONSIVE else answer.never
            if settled:
                return answer
        for kept in abstractions:
            miter = Miter(self._models.harness, core, claim.ties, kept)
            signal = claim.signal(miter)
            answer = abc.prove(miter.circuit, signal, guess_invariants(miter), self._work, deadline)
            if answer.never:
                break
        return answer

    def _try_directly(
        self, claim: Property, core: Netlist, kept: Set[int], deadline: Deadline
    ) -> abc.Answer:
        """Of two copies it claims more, which is easier: that all their control stays equal."""
        miter = Miter(self._models.harness, core, claim.ties, kept)
        strengthened = claim.varies and claim is not RESPONSIVE
        parting = miter.in_lockstep(kept) if strengthened else FALSE
        signal = miter.circuit.either(parting, claim.signal(miter))
        return abc.prove_directly(miter.circuit, signal, self._work, deadline)

    def _search(
        self, claim: Property, cycles: int, deadline: Deadline, from_zero: bool
    ) -> Counterexample | None:
        core = self._models.core(claim.view, loose=False, deadline=deadline)
        miter = Miter(self._models.harness, core, claim.ties, core.circuit.next, from_zero)
        failure = miter.while_assumed(claim.signal(miter))
        answer = abc.search(miter.circuit, failure, cycles, self._work, deadline)
        if not answer.run:
            return None
        return Counterexample(replay(miter, failure, answer.run, claim.copies), from_zero)
