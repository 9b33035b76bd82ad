"""Takes over standard output and error, so that nothing that prints can block or fail."""

import fcntl
import io
import os
import select
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

STANDARD_OUTPUT, STANDARD_ERROR = 1, 2

_PIPE_BYTES = 2**20
_LONGEST_LINE = 2**16

_Put = Callable[[bytes], None]


class _WholeLines(io.RawIOBase):
    """Holds back the start of a line, so that no other line lands inside it."""

    def __init__(self, put: _Put) -> None:
        self._put = put
        self._lock = threading.RLock()
        self._start = b""

    def write(self, content: Any) -> int:
        with self._lock:
            lines, end, self._start = (self._start + content).rpartition(b"\n")
            if end:
                self._put(lines + end)
            if len(self._start) > _LONGEST_LINE:
                self.write(b"\n")
        return len(content)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return STANDARD_ERROR


def divert_printing(put: _Put) -> None:
    """What Python prints: warnings, tracebacks, and whatever a plug-in has to say."""
    lines: Any = _WholeLines(put)
    sys.stdout = sys.stderr = io.TextIOWrapper(
        lines, "utf-8", "backslashreplace", write_through=True
    )


class DivertedDescriptors:
    """Puts a pipe in the place of both descriptors, for native code and for child processes.

    gRPC's C library, for one, writes a line of its own for every failed handshake.
    """

    def __init__(self, put: _Put) -> None:
        _fill_closed_descriptors()
        self.output, self.error = os.dup(STANDARD_OUTPUT), os.dup(STANDARD_ERROR)
        """Where the two led before."""
        self._lines = _WholeLines(put)
        self._lock = threading.Lock()
        # A writer that waited for room could be holding the GIL, which the reader needs.
        self._reader, writer = os.pipe()
        os.set_blocking(writer, False)
        os.set_blocking(self._reader, False)
        if sys.platform == "linux":
            with suppress(PermissionError):  # The user's pipes are at their limit.
                fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        for descriptor in (STANDARD_OUTPUT, STANDARD_ERROR):
            os.dup2(writer, descriptor)
        os.close(writer)
        threading.Thread(target=self._follow, name="native-log", daemon=True).start()

    def collect(self) -> None:
        """Passes on what is in the pipe now."""
        with self._lock, suppress(BlockingIOError):
            self._lines.write(os.read(self._reader, _PIPE_BYTES))

    def _follow(self) -> None:
        while select.select([self._reader], [], []):
            self.collect()


def _fill_closed_descriptors() -> None:
    """If the server was started without one of the three, the next file would get its number."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= STANDARD_ERROR:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
