"""One process's traffic: when each request leaves, and what became of it."""

import asyncio
import math
from collections.abc import Coroutine, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice
from time import monotonic, process_time
from typing import NamedTuple

from ringmill.errors import DeadlineExceededError, OverloadedError, status_of
from ringmill.load.checker import Checker
from ringmill.load.messages import Answer
from ringmill.load.plan import Plan
from ringmill.load.tally import Row, Strain, Tally
from ringmill.load.transport import LoadTransport, Sender
from ringmill_accel import RingmillError
from ringmill_accel.workloads import Case, Work, draw_work, make_cases

CATCH_UP_SECONDS = 0.5
"""How long past the end a request that was due before it may still leave."""
_INTERRUPT_GRACE_SECONDS = 1
# Without it, a closed loop would spin on a server that is full or gone.
_PAUSE_AFTER_FAILURE_SECONDS = 0.02
# The event loop's timers count milliseconds, and a shorter sleep would spin.
_TIMER_SECONDS = 0.001
_TICK_SECONDS = 0.01
_UNSENT_GROUPS = 1000
_ROUTED = "(routed)"


class _Request(NamedTuple):
    engine: str
    label: str
    cases: list[Case]
    payload: bytes
    send: Sender


def _prepare(work: Work, seed: int, transport: LoadTransport) -> list[_Request]:
    cases = cycle(make_cases(work, seed))
    batches = [list(islice(cases, work.batch)) for _ in range(0, work.cases, work.batch)]
    send = transport.sender(work)
    return [
        _Request(
            work.engine or _ROUTED,
            work.label,
            batch,
            transport.encode(work, [case.item for case in batch]),
            send,
        )
        for batch in batches
    ]


class Traffic:
    """Making one prepares and encodes every request, so that the run has only to send them."""

    def __init__(self, plan: Plan, process: int, work: Sequence[Work], transport: LoadTransport):
        self.tally = Tally()
        self._plan = plan
        self._process = process
        pools = [cycle(_prepare(each, plan.seed, transport)) for each in work]
        # The processes take turns at one sequence.
        places = islice(draw_work(work, plan.seed), process, None, plan.processes)
        self._requests: Iterator[_Request] = (next(pools[place]) for place in places)
        self._checker = Checker()
        self._tasks: set[asyncio.Task[object]] = set()
        self._group = asyncio.TaskGroup()
        self._start = self._end = self._last_answer = 0.0
        self._launched = 0

    async def run(self, start: float, interrupted: asyncio.Event) -> None:
        """`start` is on the monotonic clock, which all processes share."""
        self._start, self._end = start, start + self._plan.duration
        await asyncio.sleep(start - monotonic())
        async with self._group:
            chores = [self._group.create_task(job) for job in (self._checker.run(), self._watch())]
            offering = self._group.create_task(self._offer())
            interruption = self._group.create_task(interrupted.wait())
            await asyncio.wait((offering, interruption), return_when=asyncio.FIRST_COMPLETED)
            if not offering.done():
                offering.cancel()
                self._end = min(self._end, monotonic())
                await self._drain(_INTERRUPT_GRACE_SECONDS)
            for task in (*chores, interruption, *self._tasks):
                task.cancel()
        self.tally.seconds = max(self._end, self._last_answer) - start
        self._checker.finish()

    async def _offer(self) -> None:
        if self._plan.rate:
            await self._keep_rate(self._plan.rate)
        else:
            for _ in range(self._plan.concurrency):
                self._launch(self._keep_busy())
        await self._drain(None)  # Each request has its timeout.

    async def _drain(self, seconds: float | None) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)

    def _launch(self, job: Coroutine[None, None, object]) -> asyncio.Task[object]:
        task = self._group.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _keep_busy(self) -> None:
        while (now := monotonic()) < self._end:
            if not await self._exchange(next(self._requests), now):
                await asyncio.sleep(_PAUSE_AFTER_FAILURE_SECONDS)

    async def _keep_rate(self, rate: float) -> None:
        """Request n is due n / rate seconds in, whatever became of those before it."""
        plan, tally = self._plan, self.tally
        # Rounded, since 1.1 * 100 is a little over 110.
        total = max(math.ceil(round(plan.duration * rate, 6)), 1)
        numbers = range(self._process, total, plan.processes)
        slots = asyncio.Semaphore(plan.concurrency)
        freed = 0.0
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._end + CATCH_UP_SECONDS - monotonic()):
                    for number in numbers:
                        due = self._start + number / rate
                        await _sleep_until(due)
                        held = slots.locked()
                        tally.held += held
                        await slots.acquire()
                        if held:
                            freed = monotonic()
                        tally.send_lag.record(monotonic() - max(due, freed))
                        task = self._launch(self._exchange(next(self._requests), due))
                        task.add_done_callback(lambda _: slots.release())
                        self._launched += 1
        finally:
            self._record_unsent(numbers[self._launched :], rate)

    def _record_unsent(self, numbers: range, rate: float) -> None:
        """They have waited longest of all, so leaving them out would hide a stall."""
        elapsed = monotonic() - self._start
        due = range(numbers.start, min(numbers.stop, math.ceil(elapsed * rate)), numbers.step)
        size = len(due) // _UNSENT_GROUPS + 1
        for first in range(0, len(due), size):
            group = due[first : first + size]
            self.tally.unsent.record(elapsed - group[len(group) // 2] / rate, len(group))

    async def _exchange(self, request: _Request, due: float) -> bool:
        """Whether it was answered."""
        try:
            async with asyncio.timeout(self._plan.timeout):
                reply = await request.send(request.payload)
        except TimeoutError:
            late = DeadlineExceededError(f"no reply within --timeout, {self._plan.timeout:g} s")
            self._fail(request, late).latencies.record(monotonic() - due)
        except RingmillError as error:
            self._fail(request, error)
        except asyncio.CancelledError:
            row = self.tally.rows[request.engine, request.label]
            row.counts.abandoned += 1
            row.latencies.record(monotonic() - due)
            raise
        else:
            return self._receive(request, reply, due)
        return False

    def _receive(self, request: _Request, reply: Answer, due: float) -> bool:
        now = monotonic()
        row = self.tally.rows[reply.engine, request.label]
        counts = row.counts
        counts.wrong += abs(len(request.cases) - len(reply.results))
        failure = None
        for case, result in zip(request.cases, reply.results, strict=False):
            if isinstance(result, RingmillError):
                failure = result
            else:
                self._checker.submit(case, result, counts)
        if failure:
            self._fail(request._replace(engine=reply.engine), failure)
            return False
        row.latencies.record(now - due)
        counts.answered += 1
        counts.operations += len(reply.results)
        counts.cycles += reply.cycles
        counts.device_us += reply.device_us
        counts.queue_us += reply.queue_us
        self._last_answer = now
        self._mark("answered")
        return True

    def _fail(self, request: _Request, error: RingmillError) -> Row:
        row = self.tally.rows[request.engine, request.label]
        if isinstance(error, OverloadedError):
            row.counts.refused += 1
            self._mark("refused")
        else:
            code = status_of(error).code
            row.counts.errors += 1
            self.tally.failures[code] += 1
            self.tally.examples.setdefault(code, error.message)
            self._mark("errors")
        return row

    def _mark(self, outcome: str) -> None:
        self.tally.timeline[int((monotonic() - self._start) // self._plan.interval), outcome] += 1

    async def _watch(self) -> None:
        """A timer that fires late shows a loop that is overworked, or is kept off its core."""
        strain = Strain()
        self.tally.strains.append(strain)
        first_cpu, lost = process_time(), 0.0
        while (before := monotonic()) < self._end:
            await asyncio.sleep(_TICK_SECONDS)
            now = monotonic()
            lost += max(0, now - before - _TICK_SECONDS - 2 * _TIMER_SECONDS)
            strain.cpu = (process_time() - first_cpu) / (now - self._start)
            strain.stalled = lost / (now - self._start)


async def _sleep_until(moment: float) -> None:
    """Yields even when it is late, so that replies are read while a backlog is sent."""
    await asyncio.sleep(0)
    while (wait := moment - monotonic()) > 0:  # noqa: ASYNC110 (a timer may fire early)
        await asyncio.sleep(max(wait, _TIMER_SECONDS))
