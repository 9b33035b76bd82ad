"""Starts the generator's processes together, bounds their time, and adds up their tallies."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from time import monotonic
from typing import Any

from ringmill.load import worker
from ringmill.load.checker import FINISH_SECONDS
from ringmill.load.plan import Plan
from ringmill.load.tally import Counts, Tally
from ringmill.load.traffic import CATCH_UP_SECONDS
from ringmill_accel import RingmillError

Progress = Callable[[float, Counts], None]
"""Is told the seconds since the start, and the counts so far."""

_PREPARE_SECONDS = 120
_LEAD_SECONDS = 0.02
_POLL_SECONDS = 0.1
# For a process to report, once all that it waits for has timed out.
_SLACK_SECONDS = FINISH_SECONDS + 10


@dataclass
class Run:
    tally: Tally = field(default_factory=Tally)
    left_out: list[str] = field(default_factory=list)
    interrupted_by: int = 0
    """A signal's number."""


def run(plan: Plan, progress: Progress) -> Run:
    """SIGINT or SIGTERM ends it early, with what was measured until then."""
    outcome = Run()

    def interrupt(number: int, frame: object) -> None:
        outcome.interrupted_by = number

    with _handling_signals(interrupt), ExitStack() as cleanup:
        pipes = [cleanup.enter_context(_process(plan, each)) for each in range(plan.processes)]
        if _await_readiness(pipes, outcome):
            _follow(plan, pipes, outcome, progress)
    return outcome


@contextmanager
def _handling_signals(handler: Any) -> Iterator[None]:
    with ExitStack() as restore:
        for number in (signal.SIGINT, signal.SIGTERM):
            restore.callback(signal.signal, number, signal.signal(number, handler))
        yield


@contextmanager
def _process(plan: Plan, number: int) -> Iterator[Connection]:
    context = multiprocessing.get_context("spawn")  # gRPC does not survive a fork.
    ours, theirs = context.Pipe()
    process = context.Process(target=worker.work, args=(plan.part(number), number, theirs))
    # It inherits this, since a terminal signals the whole group and only the parent should act.
    with _handling_signals(signal.SIG_IGN), theirs:
        process.start()
    try:
        yield ours
    finally:
        process.kill()
        process.join()
        ours.close()


def _receive(pipes: Sequence[Connection]) -> Iterator[tuple[Connection, object]]:
    ready = wait(pipes, _POLL_SECONDS)
    for pipe in [pipe for pipe in pipes if pipe in ready]:
        try:
            message = pipe.recv()
        except (EOFError, ConnectionError):
            raise RingmillError("a process of the generator died") from None
        if isinstance(message, RingmillError):
            raise message
        yield pipe, message


def _await_readiness(pipes: Sequence[Connection], outcome: Run) -> bool:
    waiting = list(pipes)
    deadline = monotonic() + _PREPARE_SECONDS
    while waiting and not outcome.interrupted_by:
        if monotonic() > deadline:
            raise RingmillError(
                f"the cases were not ready in {_PREPARE_SECONDS} s; lower the scenario's `cases`"
            )
        for pipe, message in _receive(waiting):
            assert isinstance(message, worker.Ready)
            outcome.left_out = message.left_out
            waiting.remove(pipe)
    return not outcome.interrupted_by


def _tell(pipes: Sequence[Connection], message: object) -> None:
    for pipe in pipes:
        with suppress(ConnectionError):  # The next read finds its report, or its death.
            pipe.send(message)


def _follow(plan: Plan, pipes: Sequence[Connection], outcome: Run, progress: Progress) -> None:
    start = monotonic() + _LEAD_SECONDS
    deadline = start + plan.duration + CATCH_UP_SECONDS + plan.timeout + _SLACK_SECONDS
    _tell(pipes, start)
    running, latest, stopping = list(pipes), {}, False
    while running:
        if outcome.interrupted_by and not stopping:
            stopping, deadline = True, monotonic() + _SLACK_SECONDS
            _tell(running, None)
        messages = list(_receive(running))
        if not messages and monotonic() > deadline:
            raise RingmillError("a process of the generator did not report in time")
        for pipe, message in messages:
            if isinstance(message, Counts):
                latest[pipe] = message
            elif isinstance(message, Tally):
                outcome.tally.add(message)
                running.remove(pipe)
        so_far = Counts()
        for counts in latest.values():
            so_far.add(counts)
        progress(monotonic() - start, so_far)
