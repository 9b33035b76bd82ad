"""Asks ABC, the model checker that comes with Yosys, whether a signal can ever be high."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from ringmill_accel.errors import EngineFaultError
from ringmill_accel.lab.prove.aiger import first_output, write_problem
from ringmill_accel.lab.prove.circuit import FALSE, AfterReset, Circuit
from ringmill_accel.lab.prove.deadline import Deadline
from ringmill_accel.lab.synthesis.tools import ToolTimeoutError, run_tool

# Signal correspondence merges the signals that induction shows to be equal, which is most of the
# two copies. Only then are the hints dropped.
_REDUCE = "scleanup; scorr -F 2; &get; &cone -O 0 -a; &scl; &put"
_SIMPLIFY = "scleanup; dc2; ifraig; scleanup"
# Property-directed reachability and interpolation. Each settles problems that the other cannot.
# The first's time varies widely with its seed, so short turns beat one long one.
_ENGINES = ("pdr -nc -S {turn}", "pdr -nc -S 1{turn}", "int")
_FIRST_TURN_SECONDS = 4

Run = list[set[int]]
"""The inputs that are high in each cycle, from power-up."""


@dataclass(frozen=True)
class Answer:
    never: bool = False
    run: Run | None = None
    """One that makes the signal high in its last cycle."""


def prove(
    circuit: Circuit, signal: int, hints: Sequence[int], work: Path, deadline: Deadline
) -> Answer:
    """The engines take ever longer turns, until one has an answer or the deadline raises."""
    problem = _Problem(circuit, [signal, *hints], work)
    problem.rewrite(_REDUCE, deadline)
    turn = 0
    while True:
        for engine in _ENGINES:
            seconds = min(_FIRST_TURN_SECONDS * 2**turn, deadline.left())
            with suppress(ToolTimeoutError):
                answer = problem.solve(engine.format(turn=turn), seconds)
                if answer.never or answer.run:
                    return answer
        turn += 1


def prove_directly(circuit: Circuit, signal: int, work: Path, deadline: Deadline) -> Answer:
    """Without signal correspondence, which is slow where a core has a long schedule."""
    problem = _Problem(circuit, [signal], work)
    problem.rewrite(_SIMPLIFY, deadline)
    return problem.solve("pdr -nc", deadline.left())


def search(circuit: Circuit, signal: int, cycles: int, work: Path, deadline: Deadline) -> Answer:
    """Looks for the shortest run, of up to so many cycles."""
    problem = _Problem(circuit, [signal], work)
    return problem.solve(f"scleanup; bmc3 -g -F {cycles}", deadline.left())


class _Problem:
    """A file for ABC, whose first output is the signal."""

    def __init__(self, circuit: Circuit, outputs: Sequence[int], work: Path) -> None:
        self._after_reset = AfterReset(circuit, outputs)
        self._path = work / "problem.aig"
        self._inputs = write_problem(
            self._path, self._after_reset.circuit, self._after_reset.outputs
        )

    def is_trivial(self) -> bool:
        """ABC's engines give no verdict on an output that is constant."""
        return first_output(self._path) == FALSE

    def rewrite(self, script: str, deadline: Deadline) -> None:
        """Replaces the file with a smaller problem that has the same answer."""
        if not self.is_trivial():
            self.run(f"{script}; write_aiger {self._path.name}", deadline.left())

    def run(self, script: str, seconds: float) -> str:
        program = metadata.distribution("pyosys").locate_file("pyosys/yosys-abc")
        command = [str(program), "-s", "-c", f"read {self._path.name}; {script}; echo finished"]
        done = run_tool("ABC", command, self._path.parent, seconds)
        if done.returncode or done.stdout.split()[-1] != "finished":
            raise EngineFaultError(f"ABC failed:\n{done.stdout[-2000:].strip()}")
        return done.stdout

    def solve(self, engine: str, seconds: float) -> Answer:
        if self.is_trivial():
            return Answer(never=True)
        witness = self._path.with_name("witness.txt")
        witness.unlink(missing_ok=True)
        output = self.run(f"{engine}; print_status; write_cex -a {witness.name}", seconds)
        (status,) = re.findall(r"^Status = (-?\d)", output, re.MULTILINE)
        if status != "0":
            return Answer(never=status == "1")
        _, *rows = witness.read_text().partition("#")[0].splitlines()
        cycles = [
            {node for node, bit in zip(self._inputs, row, strict=True) if bit == "1"}
            for row in rows
        ]
        return Answer(run=self._after_reset.restore(cycles))
