"""What comes with a request, beside its message."""

from dataclasses import dataclass, field

from ringmill.server.access.caller import ANYONE, Caller
from ringmill.server.scheduling.lane import Departure
from ringmill.server.telemetry.records import Labels


@dataclass(slots=True)
class Context:
    caller: Caller = ANYONE
    labels: Labels = field(default_factory=Labels)
    """Filled in as they become known, so that the request is counted rightly however it ends."""
    departure: Departure | None = None
