"""The time that one property may take."""

import time

from ringmill_accel.lab.synthesis.tools import ToolTimeoutError


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        """Raises once there is none."""
        if (seconds := self._end - time.monotonic()) <= 0:
            raise ToolTimeoutError("the deadline has passed")
        return seconds
