"""What a command of the lab has to say."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

Document = dict[str, Any]
"""Holds only JSON's types."""


class LabReport(ABC):
    document: Document
    """What `--json` prints."""
    warnings: Sequence[str] = ()
    """Lines for standard error, after the tables or the JSON."""
    passed: bool = True
    """False where the report itself shows a failure."""
    error: str = ""
    """Why the command failed, where the report does not show it."""

    @abstractmethod
    def print_tables(self) -> None: ...

    def draw(self, file_format: str) -> bytes | None:
        """A picture's file, or None if there is nothing to draw. It needs matplotlib."""
        return None
