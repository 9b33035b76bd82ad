"""The keys that a worker holds open."""

import random
from dataclasses import dataclass, field
from typing import NamedTuple

from ringmill_accel import Algorithm, KeyPair


@dataclass(frozen=True, slots=True)
class ReadyKey:
    name: str
    version: int
    algorithm: Algorithm
    pair: KeyPair = field(repr=False)


class _Entry(NamedTuple):
    latest: int
    positions: dict[int, int]
    """Of each version that is held, in the list of keys."""


class KeyCache:
    """Holds up to `size` versions, and makes room at random.

    Dropping the oldest would miss every time on a cycle that is one key too long.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._keys: list[ReadyKey] = []
        self._entries: dict[str, _Entry] = {}

    def get(self, name: str, version: int | None) -> ReadyKey | None:
        if (entry := self._entries.get(name)) is None:
            return None
        position = entry.positions.get(entry.latest if version is None else version)
        return None if position is None else self._keys[position]

    def put(self, key: ReadyKey, latest: int) -> None:
        """`latest` is the newest version that the name had when the key was read."""
        if (entry := self._entries.get(key.name)) and entry.latest != latest:
            self.drop(key.name)
        positions = self._entries.setdefault(key.name, _Entry(latest, {})).positions
        if key.version not in positions:
            positions[key.version] = len(self._keys)
            self._keys.append(key)
        if len(self._keys) > self._size:
            victim = random.choice(self._keys)
            self._remove(victim.name, victim.version)

    def drop(self, name: str) -> None:
        if entry := self._entries.get(name):
            for version in list(entry.positions):
                self._remove(name, version)

    def clear(self) -> None:
        self._keys, self._entries = [], {}

    def names(self) -> list[str]:
        return list(self._entries)

    def latest_versions(self, names: list[str]) -> dict[str, int]:
        """Of those names that are still here."""
        return {name: entry.latest for name in names if (entry := self._entries.get(name))}

    def _remove(self, name: str, version: int) -> None:
        """The last key moves into the gap."""
        positions = self._entries[name].positions
        gap, last = positions.pop(version), self._keys.pop()
        if gap < len(self._keys):
            self._keys[gap] = last
            self._entries[last.name].positions[last.version] = gap
        if not positions:
            del self._entries[name]
