"""A manifest's keys, read by type. Each complaint shows an example of the key."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.toml import respell

IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")

_EXAMPLES = {
    "sources": '["multiplier.v"]',
    "top": '"my_core"',
    "command_set": '"montgomery"',
    "clock_mhz": "100",
    "clock_timed": "true",
    "wrapper": '"start-done"',
    "name": '"my-core"',
    "description": '"A radix-4 multiplier"',
    "include_folders": '["include"]',
    "parameters": "{ Width = 256 }",
    "units": '["multiplier", "memory"]',
    "watchdog_cycles": "10_000_000",
    "watchdog_seconds": "10",
    "tunable": '["Width"]',
    "variants": "{ wide = { parameters = { Width = 512 } } }",
    "defines": "{ FAST = true, DEPTH = 16 }",
    "variables": '{ ROOT = ".." }',
    "driver": '"driver.py"',
    "clock": '"clk"',
    "reset": '"rst_n"',
    "reset_active": '"low"',
    "reset_cycles": "4",
    "bus": '{ kind = "apb" }',
}
_INNER_EXAMPLES = {
    "kind": '"apb"',
    "prefix": '"s_"',
    "signals": '{ paddr = "address" }',
    "address_step": "4",
    "read_latency": "1",
}


class Table:
    """A TOML table whose keys are spelt freely. A key with no default is required."""

    def __init__(
        self, entries: Mapping[str, Any], keys: Iterable[str] = _EXAMPLES, prefix: str = ""
    ) -> None:
        self._prefix = prefix
        self._entries = respell(entries, keys, f"key in {prefix[:-1]}" if prefix else "key")

    def suppose(self, defaults: Mapping[str, Any]) -> None:
        self._entries = {**defaults, **self._entries}

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def wrong(self, key: str, problem: str) -> InvalidArgumentError:
        example = (_EXAMPLES | _INNER_EXAMPLES)[key]
        if key == "units" and "driver" in self:
            example = '{ multiplier = "busy_o" }'
        return InvalidArgumentError(
            f"{self._prefix}{key} {problem}; for example, {key} = {example}"
        )

    def refuse(self, keys: Iterable[str], reason: str) -> None:
        """For keys that would have no effect."""
        for key in filter(self.__contains__, keys):
            raise InvalidArgumentError(f"{self._prefix}{key} {reason}")

    def text(self, key: str, default: str | None = None) -> str:
        value = self._get(key, default)
        if not isinstance(value, str):
            raise self.wrong(key, "must be text in quotes")
        return value.strip()

    def texts(self, key: str, default: list[str] | None = None) -> list[str]:
        value = self._get(key, default)
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(each, str) and each.strip() and "\0" not in each for each in values):
            raise self.wrong(key, "must be a list of names in quotes")
        return [each.strip() for each in values]

    def positive(self, key: str, default: float | None = None) -> float:
        value: float = self._get(key, default)
        if type(value) not in (int, float) or not 0 < value < 2**63:
            raise self.wrong(key, "must be a number above 0 and below 2^63, with no quotes")
        return value

    def count(self, key: str, default: int, allowed: range) -> int:
        value: int = self._get(key, default)
        if key in self and (type(value) is not int or value not in allowed):
            raise self.wrong(key, f"must be a whole number from {allowed[0]} to {allowed[-1]:,}")
        return value

    def flag(self, key: str) -> bool:
        value = self._get(key, False)
        if not isinstance(value, bool):
            raise self.wrong(key, "must be true or false, with no quotes")
        return value

    def table(self, key: str) -> dict[str, Any]:
        value = self._get(key, {})
        if not isinstance(value, dict):
            raise self.wrong(key, "must be a table")
        return value

    def table_or_texts(self, key: str) -> dict[str, Any] | list[str]:
        return self.table(key) if isinstance(self._get(key, {}), dict) else self.texts(key)

    def _get(self, key: str, default: object) -> Any:
        if key not in self._entries and default is None:
            raise self.wrong(key, "is missing")
        return self._entries.get(key, default)
