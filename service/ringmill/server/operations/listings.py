"""`EngineService`: what this server offers."""

from ringmill.api.endpoints import Fields
from ringmill.server.operations.context import Context
from ringmill.server.scheduling.lane import Lane
from ringmill.server.scheduling.pool import Pool
from ringmill.v1 import engine_pb2
from ringmill_accel import ALGORITHMS


class Listings:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    async def list_engines(self, context: Context) -> Fields:
        return {"engines": [_describe(lane) for lane in self._pool.lanes]}

    async def list_algorithms(self, context: Context) -> Fields:
        names = engine_pb2.Algorithm.DESCRIPTOR.fields_by_name
        return {"algorithms": [{name: getattr(kem, name) for name in names} for kem in ALGORITHMS]}


def _describe(lane: Lane) -> Fields:
    info = lane.engine.info
    return {
        "name": info.name,
        "kind": info.kind,
        "description": info.description,
        "operations": info.operations,
        "algorithms": [algorithm.name for algorithm in info.algorithms],
        "clock_mhz": info.clock_mhz,
        "clock_timed": info.clock_timed,
        "units": info.units,
        "healthy": not lane.fault,
        "reason": lane.fault,
    }
