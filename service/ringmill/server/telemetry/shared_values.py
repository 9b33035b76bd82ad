"""The metrics of several processes, in memory that they all share.

Each process writes its own sheet, and any of them adds up all the sheets. A sheet is a file with
no name, so nothing can remove it. A worker's replacement goes on in the same sheet, so no total
falls and the dead leave nothing behind.

All use of prometheus_client's internals is here. pyproject.toml bounds its version for that reason.
"""

import json
import math
import operator
import os
import threading
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache, partial
from typing import Any, NamedTuple

from prometheus_client import Counter, Histogram, Metric, ProcessCollector, mmap_dict, values
from prometheus_client.registry import Collector

_MmapedDict: Any = mmap_dict.MmapedDict
_ABSENT = math.nan
"""Stands for a gauge of a process that has ended."""
_MERGES: dict[str, Callable[[float, float], float]] = {"livemax": max, "livemin": min}


class _Series(NamedTuple):
    """In JSON, the key of a value in a sheet."""

    kind: str
    family: str
    meaning: str = ""
    name: str = ""
    labels: Sequence[tuple[str, str]] = ()
    merge: str = ""


_PID = json.dumps(_Series("gauge", "pid"))


def adder(counter: Counter, *labels: str) -> Callable[[float], None]:
    """`counter.labels(...).inc`, without its checks, which cost more than counting does."""
    series: Any = counter.labels(*labels)
    add: Callable[[float], None] = series._value.inc
    return add


def observer(histogram: Histogram, *labels: str) -> Callable[[float], None]:
    """The same for `observe`, which would also go through the buckets one by one."""
    series: Any = histogram.labels(*labels)
    bounds, buckets, total = series._upper_bounds, series._buckets, series._sum

    def observe(value: float) -> None:
        total.inc(value)
        buckets[bisect_left(bounds, value)].inc(1)

    return observe


def new_sheet() -> int:
    """Returns its descriptor."""
    return os.memfd_create("ringmill-metrics")


def write_to(sheet: int, is_worker: bool) -> None:
    """Every metric that this process makes from now on keeps its values in this sheet."""
    cells = _MmapedDict(_path(sheet))
    if is_worker:
        cells.write_value(_PID, os.getpid(), 0)
    values.ValueClass = partial(_Value, cells, threading.Lock())


def forget_gauges(sheet: int) -> None:
    """For a sheet whose process has ended. Its counts stay."""
    with closing(_MmapedDict(_path(sheet))) as cells:
        for key, _ in _read(sheet):
            if _parse(key).kind == "gauge":
                cells.write_value(key, _ABSENT, 0)


class _Value:
    """What prometheus_client asks of the place where it keeps a number."""

    def __init__(
        self,
        cells: Any,
        lock: threading.Lock,
        kind: str,
        family: str,
        name: str,
        label_names: Sequence[str],
        label_values: Sequence[str],
        meaning: str,
        multiprocess_mode: str = "",
    ) -> None:
        labels = list(zip(label_names, label_values, strict=True))
        self._key = json.dumps(_Series(kind, family, meaning, name, labels, multiprocess_mode))
        self._cells = cells
        self._lock = lock
        with lock:
            inherited, _ = cells.read_value(self._key)
        self.set(0.0 if kind == "gauge" else inherited)

    def inc(self, amount: float) -> None:
        with self._lock:
            self._value += amount
            self._cells.write_value(self._key, self._value, 0)

    def set(self, value: float) -> None:
        with self._lock:
            self._value: float = value
            self._cells.write_value(self._key, value, 0)


class SheetCollector(Collector):
    """Adds up the sheets. The `process_*` families of living workers are told apart by `pid`."""

    def __init__(self, sheets: Sequence[int]) -> None:
        self._sheets = sheets

    def collect(self) -> Iterable[Metric]:
        totals: dict[str, float] = {}
        pids = []
        for sheet in self._sheets:
            for key, value in _read(sheet):
                if key == _PID:
                    pids.append(f"{value:.0f}")
                elif key in totals:
                    totals[key] = _MERGES.get(_parse(key).merge, operator.add)(totals[key], value)
                else:
                    totals[key] = value
        return [*_families(totals), *_process_families(pids)]


def _families(totals: dict[str, float]) -> Iterable[Metric]:
    families: dict[str, Metric] = {}
    # A sheet has a histogram's buckets in rising order, each without the counts of those below.
    so_far: dict[object, float] = defaultdict(float)
    for key, value in totals.items():
        series = _parse(key)
        if series.family not in families:
            families[series.family] = Metric(series.family, series.meaning, series.kind)
        family, labels = families[series.family], dict(series.labels)
        if edge := labels.pop("le", None):
            histogram = series.family, *labels.values()
            so_far[histogram] += value
            family.add_sample(series.name, labels | {"le": edge}, so_far[histogram])
            if edge == "+Inf":
                family.add_sample(f"{series.family}_count", labels, so_far[histogram])
        else:
            family.add_sample(series.name, labels, value)
    return families.values()


def _process_families(pids: Iterable[str]) -> Iterable[Metric]:
    families: dict[str, Metric] = {}
    for pid in pids:
        for own in ProcessCollector(pid=pid.__str__, registry=None).collect():
            family = families.setdefault(own.name, Metric(own.name, own.documentation, own.type))
            for sample in own.samples:
                family.add_sample(sample.name, {"pid": pid}, sample.value)
    return families.values()


def _read(sheet: int) -> Iterator[tuple[str, float]]:
    for key, value, *_ in _MmapedDict.read_all_values_from_file(_path(sheet)):
        if not math.isnan(value):
            yield key, value


@cache
def _parse(key: str) -> _Series:
    return _Series(*json.loads(key))


def _path(sheet: int) -> str:
    return f"/proc/self/fd/{sheet}"
