"""Looking things up by name, the way people type it."""

import difflib
import re
from collections.abc import Mapping
from typing import Generic, TypeVar

from ringmill_accel.errors import InvalidArgumentError

T = TypeVar("T")

_SEPARATORS = re.compile(r"[\s_-]+")
_LONGEST_QUOTE = 40
# Past this a name is unknown, unread: folding megabytes would hold the GIL for seconds.
_LONGEST_NAME = 1024


def fold(name: str) -> str:
    """Drops what does not matter in a name: case, spaces, `-` and `_`."""
    return _SEPARATORS.sub("", name).casefold()


class Names(Generic[T]):
    """The things of one kind, by name. `field` is the request's field for one, if not `kind`.

    `aliases` has other names, each with the name of the entry that it stands for.
    """

    def __init__(
        self,
        kind: str,
        entries: Mapping[str, T],
        field: str = "",
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        self._kind = kind
        self._field = field or kind
        self._entries = dict(entries)
        spellings = {name: name for name in entries} | dict(aliases or {})
        self._spellings = {fold(spelling): name for spelling, name in spellings.items()}

    def find(self, name: str) -> T:
        if name in self._entries:
            return self._entries[name]
        spelling = self._spellings.get(fold(name)) if len(name) <= _LONGEST_NAME else None
        if spelling is None:
            raise InvalidArgumentError(self._explain(name), self._field)
        return self._entries[spelling]

    def _explain(self, name: str) -> str:
        choices = f"choose from {', '.join(self._entries)}" if self._entries else "there is none"
        # Anything longer is no misspelt name, and could be a key pasted into the wrong field.
        if len(name) > _LONGEST_QUOTE:
            return f"unknown {self._kind} of {len(name)} characters; {choices}"
        if not fold(name):
            return f"{self._kind} is missing; {choices}"
        nearest = difflib.get_close_matches(fold(name), self._spellings, n=1)
        cure = f"the nearest known name is {self._spellings[nearest[0]]}" if nearest else choices
        return f"unknown {self._kind} {name!r}; {cure}"
