"""Engines from other packages, found through the entry point `ringmill.engines`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from ringmill_accel.algorithms import ALGORITHMS
from ringmill_accel.engine import Engine, EngineInfo
from ringmill_accel.errors import UnsupportedError
from ringmill_accel.names import fold
from ringmill_accel.operations import Item, Operation

GROUP = "ringmill.engines"

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}")
_NEWER_OPERATIONS = (Operation.SIGN, Operation.ECDH)
"""A plug-in for release 0.1.0 that declares all of `Operation` cannot have meant these."""


class BrokenEngine(Engine):
    """Stands in for an engine that did not load, so that it is listed and can be asked why."""

    def __init__(self, name: str, reason: str, what: str = "A plug-in") -> None:
        self.info = EngineInfo(name, f"{what} that failed to load", operations=())
        self.fault = reason

    def check(self, item: Item[Any]) -> None:
        raise UnsupportedError(f"engine {self.info.name} failed to load ({self.fault})", "engine")


def discover(taken: Iterable[str]) -> dict[str, Callable[[], Engine]]:
    """What opens each plug-in, by name. Only opening imports it, and that never raises."""
    used = {fold(name) for name in taken}
    openers: dict[str, Callable[[], Engine]] = {}
    # Our own come first, so that no other package can take their names.
    for point in sorted(entry_points(group=GROUP), key=lambda p: (_owner(p) != "ringmill", p.name)):
        if not _NAME.fullmatch(point.name):
            problem = "its name may hold only up to 40 letters, digits, `.`, `-` and `_`"
        elif fold(point.name) in used:
            problem = f"another engine is already named {point.name}"
        else:
            used.add(fold(point.name))
            openers[point.name] = partial(_load, point)
            continue
        name = f"{point.name}@{_owner(point)}".replace(":", ".")
        openers[name] = partial(BrokenEngine, name, problem)
    return openers


def _owner(point: EntryPoint) -> str:
    return point.dist.name if point.dist else "unknown"


def _load(point: EntryPoint) -> Engine:
    try:
        return _checked(point.load()(), point.name)
    except (Exception, SystemExit) as error:
        return BrokenEngine(point.name, f"{type(error).__name__}: {error}")


def _checked(engine: object, name: str) -> Engine:
    """Its declarations become metrics' labels and a listing's fields, so they must be sound."""
    if not isinstance(engine, Engine) or not isinstance(engine.info, EngineInfo):
        raise TypeError("the entry point must give an Engine whose `info` is an EngineInfo")
    info = engine.info
    if info.name != name:
        raise ValueError(f"the engine calls itself {info.name!r}, and its entry point {name!r}")
    if not all(isinstance(text, str) for text in (info.description, info.kind, *info.units)):
        raise TypeError("`description`, `kind` and `units` must be text")
    if not all(algorithm in ALGORITHMS for algorithm in info.algorithms):
        raise ValueError("`algorithms` must come from find_algorithm")
    declared = list(map(Operation, info.operations))
    lacking = [each for each in declared if _inherits(engine, each)]
    if lacking and _inherits(engine, "run_operation"):
        if older := [each for each in lacking if each not in _NEWER_OPERATIONS]:
            raise TypeError(f"the engine declares {older[0]}, and has no method of that name")
        engine.info = replace(info, operations=tuple(o for o in declared if o not in lacking))
    return engine


def _inherits(engine: Engine, method: str) -> bool:
    return getattr(type(engine), method) is getattr(Engine, method)
