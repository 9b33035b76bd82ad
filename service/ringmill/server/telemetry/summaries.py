"""What is known of a request: while it runs, and once it has ended. None of it is secret."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ringmill.api.requests import Transport
from ringmill_accel import HardwareCost

Headers = Mapping[str, str] | Iterable[tuple[bytes, bytes]]
"""As gRPC has them, or as ASGI does."""

FAILED_HERE = frozenset({"INTERNAL", "UNAVAILABLE", "DATA_LOSS"})
"""The statuses for which no caller is to blame."""


@dataclass(slots=True)
class Progress:
    algorithm: str
    engine: str
    queue_us: float = 0
    engine_us: float = 0
    costs: tuple[HardwareCost, ...] = ()

    @property
    def steps(self) -> Counter[str]:
        """Cycles, by name."""
        cycles: Counter[str] = Counter()
        for cost in self.costs:
            cycles.update({step.name: step.cycles for step in cost.steps})
        return cycles


class Summary(NamedTuple):
    request_id: str
    caller: str
    operation: str
    transport: Transport
    status: str
    reason: str
    seconds: float
    progress: Progress

    @property
    def failed_here(self) -> bool:
        return self.status in FAILED_HERE

    def fields(self) -> dict[str, str | float]:
        progress = self.progress
        fields: dict[str, str | float] = {
            "request_id": self.request_id,
            "caller": self.caller,
            "operation": str(self.operation),
            "algorithm": progress.algorithm,
            "engine": progress.engine,
            "transport": str(self.transport),
            "status": self.status,
            "total_ms": round(self.seconds * 1e3, 3),
            "queue_ms": round(progress.queue_us / 1e3, 3),
            "engine_ms": round(progress.engine_us / 1e3, 3),
        }
        if self.reason:
            fields["reason"] = self.reason
        if progress.costs:
            fields["cycles"] = sum(cost.cycles for cost in progress.costs)
        return fields
