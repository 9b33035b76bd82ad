"""What comes with a request, beside its message."""

from dataclasses import dataclass

from ringmill.server.access.caller import Caller
from ringmill.server.scheduling.lane import Departure
from ringmill.server.telemetry.summaries import Progress


@dataclass(slots=True)
class Context:
    caller: Caller
    progress: Progress
    """Filled in as it becomes known, so that the request is counted rightly however it ends."""
    departure: Departure | None = None
