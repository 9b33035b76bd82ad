"""One call's deadline, and when to try it again."""

import random
import time

from ringmill.errors import OverloadedError, UnavailableError
from ringmill_common.errors import CancelledError, RingmillError

RECONNECT_OPTIONS = (
    # Until gRPC reconnects, every attempt fails at once. By default it waits up to two minutes.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
)

_FIRST_PAUSE_SECONDS = 0.2
_LONGEST_PAUSE_SECONDS = 5.0
# A proxy reports as cancelled the calls of a replica that died.
_PASSING = (UnavailableError, OverloadedError, CancelledError)


class Attempts:
    def __init__(self, timeout: float | None, retries: int) -> None:
        self._deadline = None if timeout is None else time.monotonic() + timeout
        self._retries = retries
        self._back_off = _FIRST_PAUSE_SECONDS

    def seconds_left(self) -> float | None:
        return None if self._deadline is None else self._deadline - time.monotonic()

    def pause_after(self, error: RingmillError) -> float | None:
        """The seconds to wait before the next attempt; None if there is to be none."""
        if not self._retries or not isinstance(error, _PASSING):
            return None
        # The jitter keeps clients that failed together from coming back together.
        pause = random.uniform(self._back_off / 2, self._back_off)
        if isinstance(error, OverloadedError):
            pause += error.retry_after
        self._retries -= 1
        self._back_off = min(2 * self._back_off, _LONGEST_PAUSE_SECONDS)
        left = self.seconds_left()
        return pause if left is None or pause < left else None
