"""The API's two listings."""

from collections.abc import Callable
from typing import NamedTuple

from google.protobuf.descriptor import MethodDescriptor

from ringmill.server.endpoints import ENGINE_SERVICE, Fields
from ringmill.server.lane import Lane
from ringmill.server.pool import Pool
from ringmill.v1 import engine_pb2
from ringmill_accel import ALGORITHMS


class Listing(NamedTuple):
    path: str
    method: MethodDescriptor
    describe: Callable[[Pool], Fields]


def _engine(lane: Lane) -> Fields:
    info = lane.engine.info
    return {
        "name": info.name,
        "kind": info.kind,
        "description": info.description,
        "operations": info.operations,
        "algorithms": [algorithm.name for algorithm in info.algorithms],
        "clock_mhz": info.clock_mhz,
        "units": info.units,
        "healthy": not lane.fault,
        "reason": lane.fault,
    }


def _engines(pool: Pool) -> Fields:
    return {"engines": [_engine(lane) for lane in pool.lanes]}


def _algorithms(pool: Pool) -> Fields:
    names = engine_pb2.Algorithm.DESCRIPTOR.fields_by_name
    return {"algorithms": [{name: getattr(kem, name) for name in names} for kem in ALGORITHMS]}


LISTINGS = (
    Listing("/v1/engines", ENGINE_SERVICE.methods_by_name["ListEngines"], _engines),
    Listing("/v1/algorithms", ENGINE_SERVICE.methods_by_name["ListAlgorithms"], _algorithms),
)
