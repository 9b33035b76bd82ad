"""Starts both front ends on one event loop, and stops them on a signal."""

import asyncio
import contextlib
import os
import signal
import socket
import sys
from collections.abc import Iterator, Sequence

import uvicorn
import uvloop
from fastapi import FastAPI

from ringmill.errors import UnavailableError
from ringmill.server.dispatcher import Dispatcher
from ringmill.server.metrics import Metrics
from ringmill.server.pool import Pool, open_engines
from ringmill.server.rest import create_app
from ringmill.server.rpc import RpcServer
from ringmill.server.settings import Settings
from ringmill_accel import Engine

_GRACE_SECONDS = 2
"""How long replies may take to leave once the engines have been stopped."""


class _HttpServer(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        config = uvicorn.Config(
            app,
            http="httptools",
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            access_log=False,
            log_level="warning",
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leaves signals to `_serve`, which has more than this server to stop."""
        yield


def serve(settings: Settings) -> None:
    """Serves until SIGINT or SIGTERM."""
    engines = open_engines(settings, progress=_warn)
    for engine in engines:
        if engine.fault:
            _warn(f"Plug-in {engine.info.name} failed to load: {engine.fault}")
    uvloop.run(_serve(settings, engines))


def _warn(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


async def _serve(settings: Settings, engines: Sequence[Engine]) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)

    metrics = Metrics()
    pool = Pool(engines, settings, metrics)
    dispatcher = Dispatcher(pool, metrics, settings.allow_test_inputs)

    http_socket = _listen(settings.host, settings.http_port, "--http-port")
    host, http_port = http_socket.getsockname()[:2]
    # gRPC does not say why it cannot have a port, so the system is asked first.
    _listen(host, settings.grpc_port, "--grpc-port").close()
    rpc = RpcServer(dispatcher, pool)
    grpc_port = await rpc.start(_address(host, settings.grpc_port))
    http = _HttpServer(create_app(dispatcher, pool, metrics))
    http_task = asyncio.create_task(http.serve([http_socket]))
    http_task.add_done_callback(lambda _: stop.set())

    print(f"Ringmill is serving on {', '.join(lane.name for lane in pool.lanes if not lane.fault)}")
    if settings.allow_test_inputs:
        print("  Test inputs are allowed: clients may choose the randomness")
    print(f"  REST  http://{_address(host, http_port)}")
    print(f"  gRPC  {_address(host, grpc_port)}", flush=True)

    await stop.wait()
    pool.close()
    http.should_exit = True
    await asyncio.gather(rpc.stop(_GRACE_SECONDS), http_task)


def _listen(host: str, port: int, flag: str) -> socket.socket:
    try:
        # Where a name has both kinds of address, IPv4's sorts first.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    except (socket.gaierror, UnicodeError):
        raise UnavailableError(f"cannot find the address of {host!r}; check --host") from None
    try:
        return socket.create_server(address, family=family)
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise UnavailableError(
            f"cannot listen on {_address(host, port)}: {cause}; choose another {flag} or --host"
        ) from None


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
