"""A process of the generator.

Through its pipe it sends `Ready`, is given the time to start, sends `Counts` as it goes, and ends
with a `Tally`, or at any point with an error. Anything more from the pipe, or its end, stops it.
"""

import asyncio
import gc
import os
from contextlib import aclosing, suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

import uvloop

from ringmill.errors import UnavailableError
from ringmill.load.plan import Plan, fit
from ringmill.load.stored import StoredWork
from ringmill.load.traffic import Traffic
from ringmill.load.transport import LoadTransport
from ringmill_accel import RingmillError
from ringmill_accel.workloads import Scenario

_CONNECT_SECONDS = 5
_PROGRESS_SECONDS = 0.25


class Ready(NamedTuple):
    left_out: list[str]


def work(plan: Plan, process: int, pipe: Connection) -> None:
    with suppress(EOFError, ConnectionError):  # The parent has gone.
        try:
            uvloop.run(_work(plan, process, pipe))
        except RingmillError as error:
            pipe.send(error)


def _open(plan: Plan) -> LoadTransport:
    # aiohttp is slow to import, and gRPC has no need of it.
    if plan.rest:
        from ringmill.load.over_rest import RestTransport

        return RestTransport(plan)
    from ringmill.load.over_grpc import GrpcTransport

    return GrpcTransport(plan)


async def _with_public_keys(scenario: Scenario, transport: LoadTransport) -> Scenario:
    work = []
    for each in scenario.work:
        if isinstance(each, StoredWork):
            public = await asyncio.wait_for(transport.public_key(each.key), _CONNECT_SECONDS)
            each = each.with_key(public)
        work.append(each)
    return Scenario(scenario.name, tuple(work))


async def _work(plan: Plan, process: int, pipe: Connection) -> None:
    async with aclosing(_open(plan)) as transport:
        try:
            engines = await asyncio.wait_for(transport.engines(), _CONNECT_SECONDS)
            scenario = await _with_public_keys(plan.scenario, transport)
        except TimeoutError:
            raise UnavailableError(
                f"nothing at {plan.address} answered within {_CONNECT_SECONDS} s"
            ) from None
        offered, left_out = fit(scenario, engines)
        traffic = Traffic(plan, process, offered, transport)
        # A collection that walked all that has been loaded would show as latency.
        gc.freeze()
        pipe.send(Ready(left_out))
        start = pipe.recv()

        loop, interrupted = asyncio.get_running_loop(), asyncio.Event()

        def interrupt() -> None:
            loop.remove_reader(pipe.fileno())
            interrupted.set()

        loop.add_reader(pipe.fileno(), interrupt)
        os.set_blocking(pipe.fileno(), True)  # Watching it has made it non-blocking.
        running = asyncio.create_task(traffic.run(start, interrupted))
        while not (await asyncio.wait([running], timeout=_PROGRESS_SECONDS))[0]:
            if not interrupted.is_set():
                pipe.send(traffic.tally.counts())
        await running
        pipe.send(traffic.tally)
