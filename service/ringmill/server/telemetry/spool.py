"""The queue between those who log and a log that may be stuck, full or gone."""

import fcntl
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_MAX_BYTES = 4 * 2**20
_PAUSE_SECONDS = 0.02
"""Between two writes: a thread that woke for every line would slow the event loop."""


class Spool:
    """`put` neither waits nor fails. Past the bound it drops lines, and counts them."""

    def __init__(self, describe_gap: Callable[[int], bytes]) -> None:
        """`describe_gap` makes the line that stands in the place of so many lost ones."""
        self.lost_lines = 0
        self._describe_gap = describe_gap
        self._lock = threading.RLock()  # A finalizer may log while it is held.
        self._changed = threading.Condition(self._lock)
        self._queue = bytearray()
        self._gap = 0
        self._writing_since = math.inf

    @property
    def stalled_seconds(self) -> float:
        """How long the write that is under way has taken."""
        return max(0.0, time.monotonic() - self._writing_since)

    def start(self, descriptor: int, lock_descriptor: int) -> None:
        """Processes that share `descriptor` take turns, by a lock on `lock_descriptor`."""
        arguments = descriptor, lock_descriptor
        threading.Thread(target=self._write, args=arguments, name="log", daemon=True).start()

    def put(self, lines: bytes) -> None:
        """Takes whole lines."""
        with self._lock:
            if not self._queue:
                self._changed.notify_all()
            # A gap stays open until it is reported, so that its report stands in the right place.
            if self._gap or len(self._queue) + len(lines) > _MAX_BYTES:
                count = lines.count(b"\n")
                self._gap += count
                self.lost_lines += count
            else:
                self._queue += lines

    def flush(self, seconds: float) -> None:
        with self._lock:
            self._changed.wait_for(lambda: not self._has_work(), seconds)

    def _has_work(self) -> bool:
        return bool(self._queue or self._gap)

    def _write(self, descriptor: int, lock_descriptor: int) -> None:
        while True:
            with self._lock:
                self._changed.wait_for(self._has_work)
                lines = bytes(self._queue)
            self._writing_since = time.monotonic()
            with _locked(lock_descriptor):
                write_whole(descriptor, lines)
            self._writing_since = math.inf
            with self._lock:
                del self._queue[: len(lines)]
                if self._gap:
                    self._queue += self._describe_gap(self._gap)
                    self._gap = 0
                self._changed.notify_all()
            time.sleep(_PAUSE_SECONDS)


def write_whole(descriptor: int, content: bytes) -> None:
    """Outlasts any error: a full disk may be cleared, and a named pipe may find a new reader."""
    rest = memoryview(content)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except OSError:
            time.sleep(_PAUSE_SECONDS)


@contextmanager
def _locked(descriptor: int) -> Iterator[None]:
    """The system frees a dead process's lock. Linux can lock a pipe, and only it has workers."""
    with suppress(OSError):
        fcntl.lockf(descriptor, fcntl.LOCK_EX)
    yield
    with suppress(OSError):
        fcntl.lockf(descriptor, fcntl.LOCK_UN)
