"""A value that follows the files that it is made from."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Generic, TypeVar

from ringmill_accel import InvalidArgumentError, RingmillError

_STALE_SECONDS = 1

_T = TypeVar("_T")
_log = logging.getLogger("ringmill")


class Watched(Generic[_T]):
    """Looks at its files when it is used, at most once a second, so each worker needs no signal.

    Files that cannot be used are an error at first. Later they leave the last good value in force.
    """

    def __init__(self, what: str, paths: Iterable[Path | None], load: Callable[[], _T]) -> None:
        self._what = what
        self._paths = [path for path in paths if path]
        for path in self._paths:
            if path.exists() and not path.is_file():
                raise InvalidArgumentError(f"{path} must be a regular file, since it is read again")
        self._load = load
        self._lock = threading.Lock()
        self._looked = time.monotonic()
        self._stamps = self._stamp_files()
        self._value = load()

    def current(self) -> _T:
        if not self._paths:
            return self._value
        with self._lock:
            if (now := time.monotonic()) - self._looked >= _STALE_SECONDS:
                self._looked = now
                if (stamps := self._stamp_files()) != self._stamps:
                    self._stamps = stamps
                    self._reload()
            return self._value

    def _reload(self) -> None:
        try:
            self._value = self._load()
        except RingmillError as error:
            fields = {"what": self._what, "reason": error.message}
            _log.error("reload_failed", extra={"fields": fields})
        else:
            _log.info("reloaded", extra={"fields": {"what": self._what}})

    def _stamp_files(self) -> list[tuple[int, ...]]:
        return [_stamp(path) for path in self._paths]


def _stamp(path: Path) -> tuple[int, ...]:
    """Changes with a write, a rename over it, a new mode, or a link that points elsewhere."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_ctime_ns
