"""A value that follows the files that it is made from, such as tokens or certificates."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Generic, TypeVar

from ringmill_common.errors import InvalidArgumentError, RingmillError

_STALE_SECONDS = 1

_T = TypeVar("_T")
_Stamps = list[tuple[int, ...]]
_log = logging.getLogger("ringmill")


def _no_objection(value: object) -> str:
    return ""


class Watched(Generic[_T]):
    """Files that cannot be used are an error at first.

    Later they leave the last good value in force, and are tried again every second.
    """

    def __init__(self, what: str, paths: Iterable[Path | None], load: Callable[[], _T]) -> None:
        self.what = what
        self.failure = ""
        """Why the files are not in force; empty while they are."""
        self._paths = [path for path in paths if path]
        self._load = load
        self._lock = threading.Lock()
        self._looked = self._tried = time.monotonic()
        self._expired = False
        self._stamps = self._stamp_files()
        self.value = self._read()
        """What is in force, without a look at the files."""

    def current(self) -> _T:
        """Looks at the files at most once a second, so that every request can afford it."""
        if self._paths and time.monotonic() - self._looked >= _STALE_SECONDS:
            return self.refresh()
        return self.value

    def refresh(self, objection: Callable[[_T], str] = _no_objection) -> _T:
        """Looks at the files now. `objection` may say why a new value must not be used."""
        with self._lock:
            now, stamps = time.monotonic(), self._stamp_files()
            is_news = self._expired or stamps != self._stamps
            if is_news or (self.failure and now - self._tried >= _STALE_SECONDS):
                self._expired = False
                self._report(self._reload(objection), is_news)
                self._stamps, self._tried = stamps, now
            self._looked = now
            return self.value

    def expire(self) -> None:
        """Has the next look read the files, even if they seem unchanged."""
        self._expired = bool(self._paths)
        self._looked = -math.inf

    def _reload(self, objection: Callable[[_T], str]) -> str:
        """Returns why it failed, if it did."""
        try:
            fresh = self._read()
        except RingmillError as error:
            return error.message
        except Exception as error:  # Its text is left out, since it could quote a secret.
            return f"reading it raised {type(error).__name__}"
        if not (failure := objection(fresh)):
            self.value = fresh
        return failure

    def _report(self, failure: str, is_news: bool) -> None:
        if not failure:
            _log.info("reloaded", extra={"fields": {"what": self.what}})
        elif is_news or failure != self.failure:
            _log.error("reload_failed", extra={"fields": {"what": self.what, "reason": failure}})
        self.failure = failure

    def _read(self) -> _T:
        for path in self._paths:
            if path.exists() and not path.is_file():  # Opening a pipe could wait for ever.
                raise InvalidArgumentError(f"{path} must be a regular file, since it is read again")
        return self._load()

    def _stamp_files(self) -> _Stamps:
        return [_stamp(path) for path in self._paths]


def _stamp(path: Path) -> tuple[int, ...]:
    """Changes with a write, a rename over it, a new mode, or a link that points elsewhere."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_ctime_ns
