"""Checks a core from the bottom up: its commands, its port, and then whole operations."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from enum import StrEnum
from functools import cached_property, partial
from random import Random
from typing import NamedTuple

from ringmill_accel.command_sets import find_programs
from ringmill_accel.command_sets.port import DESCRIBE, WIPE, Command, Trial
from ringmill_accel.engines import design_library, open_engine
from ringmill_accel.engines.simulated import SimulatedEngine
from ringmill_accel.errors import EngineFaultError, InvalidArgumentError
from ringmill_accel.lab.check import conformance
from ringmill_accel.lab.check.bench_process import BenchProcess
from ringmill_accel.lab.check.driver_checks import DriverChecks
from ringmill_accel.lab.check.port_checks import PORT_CHECKS
from ringmill_accel.simulation.compiler import Progress, silent
from ringmill_accel.simulation.manifest import Manifest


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
    checker = DriverChecks(engine, seconds) if engine.manifest.wiring else _Checker(engine, seconds)
    with closing(checker):
        for check, run in checker.checks():
            progress(f"checking {check}")
            try:
                yield Finding(check, Verdict.PASSED, run())
            except EngineFaultError as fault:
                yield Finding(check, Verdict.FAILED, fault.message)
                return
    for check, reason in checker.left_out:
        yield Finding(check, Verdict.NOT_RUN, reason)


def _run(engine: SimulatedEngine, program: Sequence[Command]) -> list[int]:
    """Checks each reply of a fresh core, and returns each one's cycles."""
    replies = engine.exchange([list(command.packet) for command in program])
    for command, (words, _) in zip(program, replies, strict=True):
        command.require(words)
    return [cycles for _, cycles in replies]


class _Checker:
    """Each check raises `EngineFaultError`, or returns what it covered."""

    def __init__(self, engine: SimulatedEngine, seconds: float) -> None:
        self._design = engine.manifest
        self._library = design_library(self._design)
        self._description = engine.command_set.description
        self._seconds = seconds
        self._programs = find_programs(self._design.command_set)
        self._sample = self._programs.sample_program(self._description, Random(0))
        self._bounds = self._programs.limits(self._description, Random(0))
        self._trials: list[tuple[Trial, dict[str, list[int]]]] = []
        """Each with its programs' cycles."""
        self._bench = BenchProcess()
        self.left_out: list[tuple[str, str]] = []

    def checks(self) -> Iterator[tuple[str, Callable[[], str]]]:
        yield "commands", self._commands
        yield "limits", self._limits
        yield "constant cycles", self._constant_cycles
        yield "power-up", self._power_up
        yield "port bench", self._start_bench
        for name in PORT_CHECKS:
            yield name, partial(self._on_bench, name)
        yield "conformance", self._conformance

    def close(self) -> None:
        self._bench.close()

    @cached_property
    def _from_zeros(self) -> SimulatedEngine:
        return SimulatedEngine(self._design, self._library, power_up=0)

    @cached_property
    def _impatient_design(self) -> Manifest:
        """For short programs, which should not wait for a hung core as long as an operation may."""
        packets = [[WIPE], *self._programs.read_back(self._description)]
        filling = self._programs.fill(self._description, Random(0))
        longest = max(
            *_run(self._from_zeros, [*self._bounds, *self._sample, *filling]),
            *(cycles for _, cycles in self._from_zeros.exchange(packets)),
        )
        return dataclasses.replace(self._design, watchdog_cycles=2 * longest + 10_000)

    def _commands(self) -> str:
        for trial in self._programs.trials(self._description, Random(0)):
            cycles = {name: _run(self._from_zeros, program) for name, program in trial.items()}
            self._trials.append((trial, cycles))
        count = sum(len(program) for trial, _ in self._trials for program in trial.values())
        return f"{count + len(_run(self._from_zeros, self._sample)):,} replies"

    def _limits(self) -> str:
        return f"{len(_run(self._from_zeros, self._bounds)):,} replies"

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

    def _power_up(self) -> str:
        states = conformance.POWER_UP_STATES
        design = self._impatient_design
        # A wipe could hide what the reset missed, or be the only command to stumble on it.
        openings = Command([DESCRIBE], self._description), Command([WIPE])
        for state, name in states.items():
            with conformance.powering_up_as(name):
                engine = SimulatedEngine(design, self._library, power_up=state)
                for opening in openings:
                    _run(engine, [opening, *self._sample])
                _run(engine, self._bounds)
        return f"{len(states)} states"

    def _start_bench(self) -> str:
        self._bench.start(self._impatient_design)
        return ""

    def _on_bench(self, check: str) -> str:
        self._bench.run(check)
        if check == "wipe" and not self._programs.read_back(self._description):
            return "only its reply, since no command can read back what it clears"
        return ""

    def _conformance(self) -> str:
        unused_seed = max(conformance.POWER_UP_STATES) + 1
        engine = SimulatedEngine(self._design, self._library, power_up=unused_seed)
        groups = conformance.within(self._seconds, engine, conformance.suite(engine), self.left_out)
        for group in map(conformance.with_tampered, groups):
            conformance.require_constant(group.label, conformance.check_answers(engine, group))
        return f"{len(groups)} kinds of work"
