"""A scenario: kinds of request, and how often each comes."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ringmill_accel.workloads.work import Work


@dataclass(frozen=True)
class Scenario:
    name: str
    work: tuple[Work, ...]


def draw_work(work: Sequence[Work], seed: int | str) -> Iterator[int]:
    """Endless places in `work`, drawn by weight.

    Each engine comes once first, and then each other kind, so that a short run misses none.
    """
    engines = [each.engine for each in work]
    places = range(len(work))
    yield from sorted(places, key=lambda place: engines[:place].count(engines[place]))
    source = random.Random(seed)
    totals = list(accumulate(each.weight for each in work))
    while True:
        yield from source.choices(places, cum_weights=totals, k=64)
