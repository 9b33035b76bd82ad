"""Bounds the bytes of the requests and replies that one worker holds."""

from prometheus_client import Gauge

from ringmill.errors import OverloadedError

SMALL_BYTES = 64 * 1024
_SHARE_FOR_LARGE = 7 / 8
_SHARE_FOR_A_REPLY = 1 / 3
"""A whole list may be larger. Counted as this, it shuts out another such list, but no request."""


class MemoryBudget:
    """Lives on the event loop.

    A large request may take at most half of what is free, so there is room for smaller ones.
    """

    def __init__(self, mebibytes: int, gauge: Gauge) -> None:
        self._mebibytes = mebibytes
        self._limit = mebibytes * 2**20
        self.largest_reply = int(self._limit * _SHARE_FOR_A_REPLY)
        self._gauge = gauge
        self._in_use = 0

    def require_room(self, held: int, wanted: int) -> None:
        others = self._in_use - held
        if wanted <= SMALL_BYTES:
            fits = others + wanted <= self._limit
        else:
            fits = others + 2 * wanted <= self._limit * _SHARE_FOR_LARGE
        if not fits:
            raise OverloadedError(
                f"the server has no room for {wanted} more bytes beside the requests in flight "
                f"(--in-flight-mib is {self._mebibytes}); retry in 1 s, or send less at once"
            )

    def change(self, held: int, wanted: int) -> None:
        self._in_use += wanted - held
        # The gauge leaves out small requests, for which it would cost more than it tells.
        if held > SMALL_BYTES or wanted > SMALL_BYTES:
            self._gauge.inc(_if_large(wanted) - _if_large(held))


def _if_large(size: int) -> int:
    return size if size > SMALL_BYTES else 0


class Reservation:
    """One request's share of the budget."""

    __slots__ = ("_budget", "size")

    def __init__(self, budget: MemoryBudget) -> None:
        self._budget = budget
        self.size = 0

    def require_room(self, size: int) -> None:
        """For the request to have this many bytes in all."""
        self._budget.require_room(self.size, size)

    def grow(self, extra: int) -> None:
        self._budget.require_room(self.size, self.size + extra)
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
        self._budget.change(self.size, size)
        self.size = size
