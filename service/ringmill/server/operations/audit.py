"""What the audit log says of each use and change of a stored key: who asked, and how it ended."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from enum import Enum, auto
from itertools import repeat
from typing import Self

from ringmill.api.items import KeyedInputs
from ringmill.api.requests import Request
from ringmill.errors import status_of
from ringmill.keys.serving.cache import ReadyKey
from ringmill.keys.serving.keyring import is_name
from ringmill.keys.store import KeyVersion
from ringmill.server.access.caller import Caller
from ringmill.server.operations.stored_keys import FoundKey
from ringmill.server.telemetry.logs import audit
from ringmill_accel import CancelledError, RingmillError

_Failure = tuple[str, str]
"""A status and its reason."""
_Outcome = tuple[str, int | None, str]
"""A key's name and version, and a status, which is empty for a success."""


class KeyUses:
    """A context round a request whose items name stored keys."""

    __slots__ = ("_caller", "_request", "keys", "results")

    def __init__(self, request: Request, caller: Caller) -> None:
        self._request = request
        self._caller = caller
        self.keys: Sequence[FoundKey] = ()
        """One for each item, once they have been looked up."""
        self.results: Sequence[object] = ()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        # While the reply is on its way.
        asyncio.get_running_loop().call_soon(self._log, _describe(error) if error else None)

    def _log(self, failure_of_all: _Failure | None) -> None:
        """A line for each key, version and status. Of a result it sees only whether it is one."""
        counts: dict[_Outcome, int] = {}
        reasons: dict[_Outcome, str] = {}
        keys, results = self.keys or repeat(None), self.results or repeat(None)
        for item, key, result in zip(self._request.items, keys, results, strict=False):
            version: int | None
            if isinstance(key, ReadyKey):
                name, version = key.name, key.version
            elif isinstance(item, KeyedInputs) and is_name(item.key):
                name, version = item.key, item.key_version
            else:
                continue
            error = key if isinstance(key, RingmillError) else result
            failure = _describe(error) if isinstance(error, RingmillError) else failure_of_all
            outcome = name, version, failure[0] if failure else ""
            counts[outcome] = counts.get(outcome, 0) + 1
            if failure:
                reasons.setdefault(outcome, failure[1])
        for outcome, items in counts.items():
            name, version, status = outcome
            audit(
                "key_use_failed" if status else "key_used",
                self._caller.name,
                operation=self._request.operation,
                key=name,
                version=version,
                items=items,
                status=status or None,
                reason=reasons.get(outcome),
            )


class _Stage(Enum):
    WAITING = auto()
    IN_STORE = auto()
    LOGGED = auto()


class KeyChange:
    """A context round a call that changes keys.

    A change that has reached the store outlives its call, so it logs its own outcome.
    """

    def __init__(
        self, operation: str, caller: Caller, name: str = "", version: int | None = None
    ) -> None:
        self.name = name
        self._version = version
        self.resealed: int | None = None
        self._operation = operation
        self._caller = caller
        self._lock = threading.Lock()
        self._stage = _Stage.WAITING

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        with self._lock:
            if error and self._stage is _Stage.IN_STORE:
                self._log_error("key_change_pending", error)
            elif error and self._stage is _Stage.WAITING:
                self._stage = _Stage.LOGGED
                self._log_error("key_change_failed", error)

    def apply(self, event: str, change: Callable[[], KeyVersion]) -> KeyVersion:
        """On the store's thread."""
        with self._lock:
            if self._stage is _Stage.LOGGED:
                raise CancelledError("the call has already been logged as failed")
            self._stage = _Stage.IN_STORE
        try:
            key = change()
        except Exception as error:
            self._leave_store()
            self._log_error("key_change_failed", error)
            raise
        self._leave_store()
        audit(event, self._caller.name, key=key.name, version=key.version)
        return key

    def _leave_store(self) -> None:
        with self._lock:
            self._stage = _Stage.LOGGED

    def _log_error(self, event: str, error: BaseException) -> None:
        status, reason = _describe(error)
        audit(
            event,
            self._caller.name,
            operation=self._operation,
            # What is not a name may be anything that was pasted by mistake.
            key=self.name if is_name(self.name) else None,
            version=self._version,
            resealed=self.resealed,
            status=status,
            reason=reason,
        )


def _describe(error: BaseException) -> _Failure:
    if isinstance(error, RingmillError):
        return status_of(error).code, error.message
    if isinstance(error, asyncio.CancelledError):
        return "CANCELLED", "the client left"
    return "INTERNAL", "the server failed"
