"""The keys that a worker holds open."""

import random
from dataclasses import dataclass, field
from typing import NamedTuple

from ringmill.keys.versions import Choice
from ringmill_accel import KeyAlgorithm, KeyPair, ParsedKey, PrivateKey


@dataclass(frozen=True, slots=True)
class ReadyKey:
    name: str
    version: int
    algorithm: KeyAlgorithm
    fingerprint: bytes
    pair: KeyPair | PrivateKey = field(repr=False)
    parsed: ParsedKey | None = field(default=None, repr=False)
    """Of a KEM's pair. It is wiped when the last request that uses this key has ended."""


class _Entry(NamedTuple):
    stamp: int
    current: int
    positions: dict[int | bytes, int]
    """In the list of keys: of each version that is held, by number and by fingerprint."""


class KeyCache:
    """Holds up to `size` versions, and makes room at random.

    Dropping the oldest would miss every time on a cycle that is one key too long.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._keys: list[ReadyKey] = []
        self._entries: dict[str, _Entry] = {}

    def get(self, name: str, choice: Choice) -> ReadyKey | None:
        if (entry := self._entries.get(name)) is None:
            return None
        position = entry.positions.get(entry.current if choice is None else choice)
        return None if position is None else self._keys[position]

    def put(self, key: ReadyKey, stamp: int, current: int) -> None:
        """The name's stamp and current version are as they were when the key was read."""
        if (entry := self._entries.get(key.name)) and entry.stamp != stamp:
            self.drop(key.name)
        entry = self._entries.setdefault(key.name, _Entry(stamp, current, {}))
        if key.version not in entry.positions:
            self._keys.append(key)
            self._place(key, len(self._keys) - 1)
        if len(self._keys) > self._size:
            self._remove(random.choice(self._keys))

    def drop(self, name: str) -> None:
        if entry := self._entries.get(name):
            for key in [self._keys[position] for position in set(entry.positions.values())]:
                self._remove(key)

    def clear(self) -> None:
        self._keys, self._entries = [], {}

    def names(self) -> list[str]:
        return list(self._entries)

    def stamps(self, names: list[str]) -> dict[str, int]:
        """Of those names that are still here."""
        return {name: entry.stamp for name in names if (entry := self._entries.get(name))}

    def _place(self, key: ReadyKey, position: int) -> None:
        self._keys[position] = key
        positions = self._entries[key.name].positions
        positions[key.version] = positions[key.fingerprint] = position

    def _remove(self, key: ReadyKey) -> None:
        """The last key moves into the gap."""
        positions = self._entries[key.name].positions
        gap, last = positions.pop(key.version), self._keys.pop()
        positions.pop(key.fingerprint, None)
        if gap < len(self._keys):
            self._place(last, gap)
        if not positions:
            del self._entries[key.name]
