"""Keeps several workers running on the same ports.

They are spawned, never forked, so none inherits a random generator, a thread or a connection.
"""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing import reduction
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple

from ringmill.errors import UnavailableError
from ringmill.server import ports
from ringmill.server.hangups import handling_hangups, holding_hangups, ignore_hangups
from ringmill.server.settings import Settings
from ringmill.server.telemetry import shared_values
from ringmill.server.telemetry.logs import join_log
from ringmill.server.telemetry.metrics import POLL_SECONDS, LogMeters
from ringmill_accel import RingmillError

Announce = Callable[[str], None]
"""Takes the banner, once the server is ready."""
WorkerMain = Callable[[Settings, Announce, Sequence[int]], None]
"""Serves until a signal, with the sheets that hold every process's metrics.

It must be a module's function, for a new process to import.
"""

_RESTART_SECONDS = 1
"""The least time between two starts of a worker, so that one that cannot start does not spin."""
_EXIT_SECONDS = 10
"""How long a worker may take to end, beyond its drain, before it is killed."""

_log = logging.getLogger("ringmill")


class _Descriptor(int):
    """Stays open in a process that is spawned with it among its arguments."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _adopt, (reduction.DupFd(int(self)),)


def _adopt(passed: Any) -> int:
    descriptor: int = passed.detach()
    os.set_inheritable(descriptor, False)
    return descriptor


class _Inheritance(NamedTuple):
    reporter: Connection
    log_descriptor: int
    own_sheet: int
    sheets: Sequence[int]


def supervise(
    settings: Settings, main: WorkerMain, announce: Announce, log_descriptor: int
) -> None:
    with ports.reserved(settings) as settings:
        asyncio.run(_Supervisor(settings, main, announce, log_descriptor).run())


class _Supervisor:
    def __init__(
        self, settings: Settings, main: WorkerMain, announce: Announce, log_descriptor: int
    ) -> None:
        self._settings = settings
        self._main = main
        self._announce = announce
        self._log_descriptor = _Descriptor(log_descriptor)
        self._sheets = [_Descriptor(shared_values.new_sheet()) for _ in range(1 + settings.workers)]
        self._workers: set[BaseProcess] = set()
        self._starting = settings.workers
        self._stopping = False
        self._failure = ""

    async def run(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self._stop, number)
        own_sheet, *sheets_of_workers = self._sheets
        shared_values.write_to(own_sheet, is_worker=False)
        metering = asyncio.create_task(_meter_log())
        with handling_hangups(lambda: self._signal_all(signal.SIGHUP)):
            await asyncio.gather(*map(self._keep_one, sheets_of_workers))
        metering.cancel()
        if self._failure:
            raise UnavailableError(self._failure)

    async def _keep_one(self, sheet: int) -> None:
        has_served = False
        while not self._stopping:
            pause = asyncio.create_task(asyncio.sleep(_RESTART_SECONDS))
            worker, reports = self._spawn(sheet)
            report = await _first_report(reports)
            if isinstance(report, str) and not has_served:
                has_served = True
                self._count_ready(report)
            ending = await self._bury(worker)
            shared_values.forget_gauges(sheet)
            if self._stopping:
                return
            cause = report.message if isinstance(report, RingmillError) else ending
            if has_served:
                _log.error("Restarting a worker: %s", cause)
                await pause
            else:
                self._failure = cause
                self._stop(signal.SIGTERM)

    def _spawn(self, sheet: int) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("spawn")
        reports, reporter = context.Pipe(duplex=False)
        inheritance = _Inheritance(reporter, self._log_descriptor, sheet, self._sheets)
        worker = context.Process(target=_be_worker, args=(self._main, self._settings, inheritance))
        with reporter, holding_hangups():
            worker.start()
        self._workers.add(worker)
        return worker, reports

    def _count_ready(self, banner: str) -> None:
        self._starting -= 1
        if not self._starting and not self._stopping:
            self._announce(banner)

    async def _bury(self, worker: BaseProcess) -> str:
        """Waits for the worker's end, and describes it."""
        await _readable(worker.sentinel)
        worker.join()
        self._workers.remove(worker)
        pid, status = worker.pid or 0, worker.exitcode or 0
        worker.close()
        how = f"by signal {-status}" if status < 0 else f"with status {status}"
        return f"process {pid} ended {how}"

    def _stop(self, number: int) -> None:
        self._stopping = True
        self._signal_all(number)
        drain = self._settings.drain_seconds if number == signal.SIGTERM else 0
        loop = asyncio.get_running_loop()
        loop.call_later(drain + _EXIT_SECONDS, self._signal_all, signal.SIGKILL)

    def _signal_all(self, number: int) -> None:
        for worker in self._workers:
            if worker.pid and worker.is_alive():
                os.kill(worker.pid, number)


async def _meter_log() -> None:
    meters = LogMeters()
    while True:
        meters.update()
        await asyncio.sleep(POLL_SECONDS)


async def _first_report(reports: Connection) -> str | RingmillError | None:
    """A worker's banner, or why it could not start, or None if it died without a word."""
    with reports, suppress(EOFError):
        await _readable(reports.fileno())
        report: str | RingmillError = reports.recv()
        return report
    return None


async def _readable(descriptor: int) -> None:
    loop = asyncio.get_running_loop()
    readable = asyncio.Event()
    loop.add_reader(descriptor, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(descriptor)


def _be_worker(main: WorkerMain, settings: Settings, inheritance: _Inheritance) -> None:
    reporter, log_descriptor, own_sheet, sheets = inheritance
    # Until the worker has a handler of its own, an interrupt ends it without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    ignore_hangups()
    join_log(log_descriptor, settings.log_level)
    shared_values.write_to(own_sheet, is_worker=True)
    threading.Thread(target=_follow_supervisor, args=(settings,), daemon=True).start()
    try:
        main(settings, reporter.send, sheets)
    except RingmillError as error:
        reporter.send(RingmillError(error.message))


def _follow_supervisor(settings: Settings) -> None:
    """If the supervisor is killed, does what it would have done on SIGTERM."""
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        os.kill(os.getpid(), signal.SIGTERM)
        threading.Event().wait(settings.drain_seconds + _EXIT_SECONDS)
        os.kill(os.getpid(), signal.SIGKILL)
