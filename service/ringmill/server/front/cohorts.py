"""Lets calls that arrive together be answered together.

gRPC hands over one call at a time, with many thread switches between two. Answered as it comes,
each would find the processor's caches cold, and cost about twice as much in Ringmill's own code.
"""

import asyncio

_LARGEST = 32
# gRPC needs three or four turns of the event loop to hand over a call that is already there.
_QUIET_TURNS = 5


class Cohorts:
    """It counts turns of the loop, not time, so an idle server holds a call for microseconds."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: list[asyncio.Future[None]] = []
        self._turns_left = 0

    def join(self) -> asyncio.Future[None]:
        """Done once calls have stopped arriving, or enough of them wait."""
        if not self._waiting:
            self._loop.call_soon(self._take_turn)
        self._turns_left = _QUIET_TURNS
        self._waiting.append(self._loop.create_future())
        return self._waiting[-1]

    def _take_turn(self) -> None:
        self._turns_left -= 1
        if self._turns_left and len(self._waiting) < _LARGEST:
            self._loop.call_soon(self._take_turn)
            return
        for call in self._waiting:
            if not call.cancelled():
                call.set_result(None)
        self._waiting.clear()
