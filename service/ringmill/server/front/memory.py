"""Bounds the bytes of the requests and replies that one worker holds."""

from prometheus_client import Gauge

from ringmill.errors import OverloadedError

SMALL_BYTES = 64 * 1024
_SHARE_FOR_LARGE = 7 / 8
_SHARE_FOR_A_REPLY = 1 / 3
"""A whole list may be larger. Counted as this, it shuts out another such list, but no request."""


class MemoryBudget:
    """Lives on the event loop. Only a `Reservation` changes it."""

    def __init__(self, mebibytes: int, gauge: Gauge) -> None:
        self.limit = mebibytes * 2**20
        self.largest_reply = int(self.limit * _SHARE_FOR_A_REPLY)
        self.in_use = 0
        self.large_bytes = gauge
        """It leaves out small requests, for which it would cost more than it tells."""


class Reservation:
    """One request's share of the budget."""

    __slots__ = ("_budget", "size")

    def __init__(self, budget: MemoryBudget) -> None:
        self._budget = budget
        self.size = 0

    def require_room(self, size: int) -> None:
        """For the request to have this many bytes in all.

        A large request may take at most half of what is free, so there is room for smaller ones.
        """
        limit, others = self._budget.limit, self._budget.in_use - self.size
        room = limit - others if size <= SMALL_BYTES else (limit * _SHARE_FOR_LARGE - others) / 2
        if size > room:
            raise OverloadedError(
                f"the server has no room for {size} more bytes beside the requests in flight "
                f"(--in-flight-mib is {limit // 2**20}); retry in 1 s, or send less at once"
            )

    def grow(self, extra: int) -> None:
        self.require_room(self.size + extra)
        self._change(self.size + extra)

    def fit_reply(self, size: int) -> None:
        """For a reply that is still growing."""
        self.require_room(min(size, self._budget.largest_reply))
        self.settle(size)

    def settle(self, size: int) -> None:
        """For bytes that exist already, such as a reply that has yet to leave."""
        self._change(min(size, self._budget.largest_reply))

    def release(self, *_: object) -> None:
        self._change(0)

    def _change(self, size: int) -> None:
        held, self.size = self.size, size
        self._budget.in_use += size - held
        if held > SMALL_BYTES or size > SMALL_BYTES:
            self._budget.large_bytes.inc(_if_large(size) - _if_large(held))


def _if_large(size: int) -> int:
    return size if size > SMALL_BYTES else 0
