"""Whose turn it is on an engine.

Jobs go in the order of their arrival, but for one rule: a job may overtake another that is much
longer. If that one is running, it pauses after its current item, and later goes on from there.
"""

import asyncio
import bisect
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter

_MUCH_LONGER = 4
# However many short jobs keep coming, a long one runs at least this long in each second or so.
_SHORTEST_TURN_SECONDS = 0.01
_LONGEST_COURTESY_SECONDS = 1


def may_overtake(seconds: float, other_seconds: float) -> bool:
    return seconds * _MUCH_LONGER < other_seconds


@dataclass(slots=True, eq=False)
class Ticket:
    """A job's place in the order."""

    seconds: float
    go: Callable[[], object]
    """Lets it start, or go on."""
    ask_to_pause: Callable[[], object]
    arrived: float = field(default_factory=time.monotonic)
    waiting_since: float = 0
    """When it arrived, or last paused."""
    overtaken_until: float = math.inf
    """A job that begins to wait later stays behind it, until it has had a turn."""
    turn_began: float = 0
    pause_timer: asyncio.Handle | None = None


class Turns:
    """Lives on the event loop."""

    def __init__(self, instances: int) -> None:
        self._instances = instances
        self._running: set[Ticket] = set()
        self._waiting: list[Ticket] = []
        """Oldest first, with those that have paused."""

    def wait(self, ticket: Ticket) -> None:
        """For a job that has arrived, or has paused."""
        self._remove(ticket)
        ticket.waiting_since = time.monotonic()
        bisect.insort(self._waiting, ticket, key=attrgetter("arrived"))
        self._give_turns()

    def leave(self, ticket: Ticket) -> None:
        self._remove(ticket)
        self._give_turns()

    def _remove(self, ticket: Ticket) -> None:
        if ticket.pause_timer:
            ticket.pause_timer.cancel()
            ticket.pause_timer = None
        if ticket in self._running:
            self._running.remove(ticket)
        elif ticket in self._waiting:
            self._waiting.remove(ticket)

    def _give_turns(self) -> None:
        while self._waiting and len(self._running) < self._instances:
            ticket = self._next()
            self._waiting.remove(ticket)
            self._running.add(ticket)
            ticket.turn_began, ticket.overtaken_until = time.monotonic(), math.inf
            ticket.go()
        if self._waiting:
            self._make_way_for(min(ticket.seconds for ticket in self._waiting))

    def _next(self) -> Ticket:
        chosen, *later = self._waiting
        deadline = math.inf
        for ticket in later:
            in_time = ticket.waiting_since <= min(deadline, chosen.overtaken_until)
            if in_time and may_overtake(ticket.seconds, chosen.seconds):
                courtesy = min(chosen.seconds, _LONGEST_COURTESY_SECONDS)
                chosen.overtaken_until = min(chosen.overtaken_until, time.monotonic() + courtesy)
                deadline = min(deadline, chosen.overtaken_until)
                chosen = ticket
        return chosen

    def _make_way_for(self, seconds: float) -> None:
        for ticket in self._running:
            if not ticket.pause_timer and may_overtake(seconds, ticket.seconds):
                delay = ticket.turn_began + _SHORTEST_TURN_SECONDS - time.monotonic()
                loop = asyncio.get_running_loop()
                ticket.pause_timer = loop.call_later(max(0, delay), ticket.ask_to_pause)
