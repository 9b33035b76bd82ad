"""Checks a core from the bottom up: its commands, its port, and then whole operations."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from random import Random
from typing import NamedTuple

from ringmill_accel.command_sets import find_programs
from ringmill_accel.command_sets.port import Command, ProgramsWithTrials, Trial
from ringmill_accel.engines import open_engine
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.errors import EngineFaultError, InvalidArgumentError
from ringmill_accel.lab.check import conformance
from ringmill_accel.lab.check.bench_process import BenchProcess
from ringmill_accel.lab.check.port_checks import PORT_CHECKS
from ringmill_accel.simulation.compiler import Progress, silent


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_RUN = "not run"


class Finding(NamedTuple):
    check: str
    verdict: Verdict
    detail: str = ""


def check_core(name: str, seconds: float, progress: Progress = silent) -> Iterator[Finding]:
    """Ends at the first failure, since later checks would only repeat it less clearly.

    An operation that would simulate for more than `seconds` is left out.
    """
    engine = open_engine(name, progress=progress)
    if not isinstance(engine, SimulatedEngine):
        raise InvalidArgumentError(f"engine {engine.info.name} has no RTL to check", "engine")
    checker = _Checker(engine, seconds)
    with checker.bench:
        for check, run in checker.checks():
            progress(f"checking {check}")
            try:
                yield Finding(check, Verdict.PASSED, run())
            except EngineFaultError as fault:
                yield Finding(check, Verdict.FAILED, fault.message)
                return
    for check, reason in checker.left_out:
        yield Finding(check, Verdict.NOT_RUN, reason)


class _Checker:
    """Each check raises `EngineFaultError`, or returns what it covered."""

    def __init__(self, engine: SimulatedEngine, seconds: float) -> None:
        self._engine = engine
        self._description = engine.command_set.description
        self._seconds = seconds
        programs = find_programs(engine.manifest.command_set)
        self._programs = programs if isinstance(programs, ProgramsWithTrials) else None
        self._trials: list[tuple[Trial, dict[str, list[int]]]] = []
        """Each with its programs' cycles."""
        self.bench = BenchProcess()
        self.left_out: list[tuple[str, str]] = []

    def checks(self) -> Iterator[tuple[str, Callable[[], str]]]:
        if self._programs:
            yield "commands", self._commands
            yield "constant cycles", self._constant_cycles
            yield "port bench", self._start_bench
            for name in PORT_CHECKS:
                yield name, lambda name=name: self.bench.run(name)  # type: ignore[misc]
        else:
            reason = f"the command set {self._engine.manifest.command_set} has no trials"
            self.left_out.append(("commands and port bench", reason))
        yield "conformance", self._conformance

    def _run(self, program: Sequence[Command]) -> list[int]:
        replies = self._engine.exchange([list(command.packet) for command in program])
        for command, (words, _) in zip(program, replies, strict=True):
            command.require(words)
        return [cycles for _, cycles in replies]

    def _commands(self) -> str:
        assert self._programs
        for trial in self._programs.trials(self._description, Random(0)):
            self._trials.append((trial, {name: self._run(trial[name]) for name in trial}))
        count = sum(len(program) for trial, _ in self._trials for program in trial.values())
        return f"{count:,} replies"

    def _constant_cycles(self) -> str:
        for trial, cycles in self._trials:
            first, *others = trial
            for other in others:
                for command, a, b in zip(trial[first], cycles[first], cycles[other], strict=True):
                    if a != b:
                        raise EngineFaultError(
                            f"{command.label} takes {a:,} cycles with {first}, "
                            f"but {b:,} with {other}"
                        )
        return f"{sum(len(trial) for trial, _ in self._trials)} sets of secrets"

    def _start_bench(self) -> str:
        assert self._programs
        # The bench is slow, so it should not wait for a hung core as long as the harness does.
        sample = self._programs.sample_program(self._description, Random(0))
        reading = self._engine.exchange(self._programs.read_back(self._description))
        longest = max(*self._run(sample), *(cycles for _, cycles in reading))
        design = dataclasses.replace(self._engine.manifest, watchdog_cycles=2 * longest + 10_000)
        self.bench.start(design)
        return ""

    def _conformance(self) -> str:
        passed, too_long = 0, []
        for work, cases in conformance.suite(self._engine):
            if self._engine.estimate_cost([cases[0].item]).seconds > self._seconds:
                too_long.append(work.label)
                continue
            conformance.check_work(self._engine, work, cases)
            passed += 1
        if too_long:
            reason = f"each would take over {self._seconds:g} s: {', '.join(too_long)}"
            self.left_out.append(("long operations", reason))
        if not passed:
            raise EngineFaultError(
                "the core takes none of the suite's work within the time allowed"
            )
        return f"{passed} kinds of work"
