"""A queueing simulation in device time, and the search for the fewest servers that meet a target.

Requests arrive as a Poisson process. Each waits for a core of the host and does the host's part
there, then waits for an instance of its engine. Every queue is first come, first served.
"""

import heapq
import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ringmill_accel.errors import TooLargeError

HOST = "host cores"
"""The resource that every request uses. The others are named after their engines."""
MAX_SERVERS = 4096
# Any closer to full, and a queue settles too slowly for a run to tell it from an overloaded one.
MAX_UTILISATION = 0.95
_WARM_UP = 0.1

Times = NDArray[np.float64]
"""Microseconds, one for each request."""
Counts = Mapping[str, int]
"""Servers, by resource."""


@dataclass(frozen=True)
class Demand:
    """One kind of request. Work in software has no `device_us`."""

    engine: str
    weight: float
    host_us: float
    device_us: float


def waiting_times(arrivals: Times, services: Times, servers: int) -> Times:
    """In one queue for identical servers. `arrivals` is in order."""
    free_at = [0.0] * servers
    starts = []
    for arrival, service in zip(arrivals.tolist(), services.tolist(), strict=True):
        start = arrival if arrival > free_at[0] else free_at[0]
        heapq.heapreplace(free_at, start + service)
        starts.append(start)
    return np.array(starts, dtype=np.float64) - arrivals


def percentile(times: Times, percent: float) -> float:
    """The least of the times that this share of them does not exceed."""
    return float(np.percentile(times, percent, method="inverted_cdf"))


class Traffic:
    """One seeded stream of requests, which is replayed on each choice of counts.

    A warm-up comes first, to fill the queues, and is left out of everything that is returned.
    """

    def __init__(self, demands: Sequence[Demand], rate: float, requests: int, seed: int) -> None:
        shares = np.array([demand.weight for demand in demands], dtype=np.float64)
        shares /= shares.sum()
        self.loads = _loads(demands, (rate * shares).tolist())
        """The mean number of each resource's servers that are busy."""

        source = np.random.default_rng(seed)
        self._warm_up = round(_WARM_UP * requests)
        kinds = np.concatenate([_deal(shares, size, source) for size in (self._warm_up, requests)])
        self._arrivals = source.exponential(1e6 / rate, len(kinds)).cumsum()
        self._host_us = np.array([demand.host_us for demand in demands], dtype=np.float64)[kinds]
        self._device_us = np.array([each.device_us for each in demands], dtype=np.float64)[kinds]
        engines = np.array([demand.engine for demand in demands])
        self._users = {name: np.flatnonzero((engines == name)[kinds]) for name in self.loads}
        self._users[HOST] = np.arange(len(kinds))
        # A search changes one count at a time, so most queues need not be run again.
        self._queue = lru_cache(maxsize=2 * len(self.loads))(self._run_queue)

        self.kinds = kinds[self._warm_up :]
        """Each request's place in `demands`."""
        self.unloaded: Times = (self._host_us + self._device_us)[self._warm_up :]
        """Each request's latency if it never waits."""

    def requests_for(self, resource: str) -> int:
        return int(np.count_nonzero(self._users[resource] >= self._warm_up))

    def mean_wait(self, resource: str, counts: Counts) -> float:
        """Over the requests that use the resource."""
        return float(self.waits(resource, counts).sum()) / max(1, self.requests_for(resource))

    def waits(self, resource: str, counts: Counts) -> Times:
        return self._queue(resource, counts[resource], counts[HOST])[self._warm_up :]

    def latencies(self, counts: Counts) -> Times:
        """An engine with no count has as many instances as it can use."""
        return sum((self.waits(resource, counts) for resource in counts), self.unloaded)

    def _run_queue(self, resource: str, servers: int, host_cores: int) -> Times:
        if resource == HOST:
            return waiting_times(self._arrivals, self._host_us, servers)
        ready = self._arrivals + self._queue(HOST, host_cores, host_cores) + self._host_us
        users = self._users[resource]
        in_order = users[np.argsort(ready[users], kind="stable")]
        waits = np.zeros(len(ready))
        waits[in_order] = waiting_times(ready[in_order], self._device_us[in_order], servers)
        return waits


def _loads(demands: Sequence[Demand], rates: Sequence[float]) -> dict[str, float]:
    loads = dict.fromkeys([*(each.engine for each in demands if each.device_us), HOST], 0.0)
    for demand, rate in zip(demands, rates, strict=True):
        loads[HOST] += rate * demand.host_us / 1e6
        if demand.device_us:
            loads[demand.engine] += rate * demand.device_us / 1e6
    for resource, load in loads.items():
        if load > MAX_SERVERS:
            raise TooLargeError(
                f"{resource}: this traffic would keep {load:,.0f} busy, and the limit is "
                f"{MAX_SERVERS:,}; size a part of it"
            )
    return loads


def _deal(shares: Times, size: int, source: np.random.Generator) -> NDArray[np.intp]:
    """Kinds in random order but exact proportion, so that luck cannot make 1% of them 1.1%."""
    return source.permutation(np.searchsorted(shares.cumsum(), (np.arange(size) + 0.5) / size))


def least_stable(load: float) -> int:
    return max(1, math.ceil(load / MAX_UTILISATION))


def requests_to_settle(servers: int, utilisation: float) -> float:
    """Roughly: enough to fill every server many times, and to see many of the long busy spells."""
    return max(100 * servers, 1000 * (utilisation / (1 - utilisation)) ** 2)


def fewest_servers(traffic: Traffic, p99_us: float, fixed: Counts) -> Counts | None:
    """Counts that meet the target, of which none can be lowered; None if no counts can.

    `fixed` may hold the number of host cores.
    """
    best_case = traffic.latencies(fixed)
    floors = {resource: least_stable(load) for resource, load in traffic.loads.items()}
    if percentile(best_case, 99) > p99_us or any(fixed[name] < floors[name] for name in fixed):
        return None
    counts = {**floors, **fixed}
    free = [resource for resource in counts if resource not in fixed]

    def meets(choice: Counts) -> bool:
        return percentile(traffic.latencies(choice), 99) <= p99_us

    def grow() -> None:
        """Doubles the spare servers where the late requests that can be helped wait longest."""
        late = (traffic.latencies(counts) > p99_us) & (best_case <= p99_us)
        worst = max(free, key=lambda resource: traffic.waits(resource, counts)[late].sum())
        counts[worst] += max(1, counts[worst] - floors[worst])

    def trim(resource: str) -> bool:
        fewer = range(floors[resource], counts[resource])
        place = bisect_left(fewer, True, key=lambda count: meets({**counts, resource: count}))
        counts[resource] = fewer.start + place
        return place < len(fewer)

    while not meets(counts):
        grow()
    while any(map(trim, free)):
        pass
    return counts
