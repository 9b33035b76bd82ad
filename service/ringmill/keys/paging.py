"""Finds the names of one page of a list, with a bounded amount of work."""

import fnmatch
import re
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, select

from ringmill.keys.schema import KEYS, State

_EXAMINED_NAMES = 2000
_QUERY_COST = 50
"""A query takes about as long as examining so many names."""
_BELOW_ALL, _ABOVE_ALL = "!", "~"
"""Characters that sort before and after any that a name may have."""
_WILDCARD = re.compile(r"[*?\[]")


def _range_query(name: ColumnElement[str]) -> Select[Any, Any]:
    within = name.between(bindparam("low"), bindparam("high"))
    return select(KEYS.c.name, KEYS.c.state).where(within).order_by(name).limit(bindparam("most"))


# A language's collation would neither give Python's order, nor keep a prefix's names together.
_RANGE = {"sqlite": _range_query(KEYS.c.name), "postgresql": _range_query(KEYS.c.name.collate("C"))}


def find_names(
    connection: Connection, patterns: Sequence[str], start: str, size: int
) -> tuple[list[str], str]:
    """Up to `size` matching names from `start` on, and where to go on, unless at the end."""
    matches = re.compile("|".join(map(fnmatch.translate, patterns))).match
    query = _RANGE[connection.dialect.name]
    names: list[str] = []
    examined = 0
    for low, high in sorted(map(_bounds, patterns)):
        while (start := max(start, low)) <= high:
            if examined >= _EXAMINED_NAMES:
                return names, start
            most = max(size + 1 - len(names), min(examined, _EXAMINED_NAMES - examined))
            rows = connection.execute(query, {"low": start, "high": high, "most": most}).all()
            for name, state in rows:
                if state != State.PURGED and matches(name):
                    if len(names) == size:
                        return names, name
                    names.append(name)
            examined += len(rows) + _QUERY_COST
            start = (rows[-1].name if len(rows) == most else high) + _BELOW_ALL
    return names, ""


def _bounds(pattern: str) -> tuple[str, str]:
    """Every name that matches lies between these, or is one of them."""
    prefix = _WILDCARD.split(pattern)[0]
    return prefix, prefix if prefix == pattern else prefix + _ABOVE_ALL
