"""SIGHUP asks a server to read its files again. It never ends one, even one that is starting."""

import asyncio
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def ignore_hangups() -> None:
    """For a process that is starting, and so has yet to read its files."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGHUP])


@contextmanager
def handling_hangups(handler: Callable[[], None]) -> Iterator[None]:
    """A loop's own `add_signal_handler` would make the signal fatal again when the loop closes."""
    loop = asyncio.get_running_loop()
    previous = signal.signal(signal.SIGHUP, lambda *_: loop.call_soon_threadsafe(handler))
    try:
        yield
    finally:
        signal.signal(signal.SIGHUP, previous)


@contextmanager
def holding_hangups() -> Iterator[None]:
    """A process that is started meanwhile is safe from them until it calls `ignore_hangups`."""
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
