"""The order in which a server starts and stops."""

import asyncio
import gc
import logging
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack, closing
from typing import Any

import uvloop

from ringmill.keys.places import Place
from ringmill.keys.serving.keyring import Keyring
from ringmill.keys.startup import prepare_store
from ringmill.keys.store import Store
from ringmill.server import ports
from ringmill.server.access.authenticator import Authenticator, check_access
from ringmill.server.access.tls import ServerTls
from ringmill.server.addresses import join
from ringmill.server.front.handlers import Backend
from ringmill.server.front.http_server import HttpServer
from ringmill.server.front.memory import MemoryBudget
from ringmill.server.front.probes import create_admin_app, probe_routes
from ringmill.server.front.rest import create_app
from ringmill.server.front.rpc import RpcServer
from ringmill.server.hangups import handling_hangups
from ringmill.server.operations.dispatcher import Dispatcher
from ringmill.server.operations.key_service import KeyService
from ringmill.server.operations.listings import Listings
from ringmill.server.operations.steps import Steps
from ringmill.server.operations.stored_keys import StoredKeys
from ringmill.server.pages import page_routes
from ringmill.server.reloading import follow_rules
from ringmill.server.roster import open_engines
from ringmill.server.scheduling.pool import Pool
from ringmill.server.scheduling.routing import Router
from ringmill.server.settings import Settings
from ringmill.server.supervisor import Announce, supervise
from ringmill.server.telemetry.journal import Journal
from ringmill.server.telemetry.logs import Log
from ringmill.server.telemetry.metrics import POLL_SECONDS, Metrics
from ringmill.watched import Watched
from ringmill_accel import Engine

_GRACE_SECONDS = 2
"""How long replies may take to leave once the engines have been stopped."""

_log = logging.getLogger("ringmill")


def serve(settings: Settings) -> None:
    """Serves until SIGINT or SIGTERM."""
    log = Log(settings.log_level)
    _log.debug("settings", extra={"fields": {"settings": settings.without_secrets()}})
    engines = prepare_engines(settings)
    store_is_new = prepare_store(settings.key_location, settings.require_store)

    def announce(banner: str) -> None:
        if store_is_new:
            banner += f"\n  Made a new, empty key store in {Place.of(settings.key_location)}"
        log.announce(banner)

    if settings.workers == 1:
        uvloop.run(_serve(settings, engines, Metrics(), announce))
    else:
        del engines  # Each worker opens its own.
        supervise(settings, _worker_main, announce, log.descriptor)


def prepare_engines(settings: Settings) -> list[Engine]:
    """What happens once, before any worker starts."""
    engines = open_engines(settings, progress=_warn)
    for engine in engines:
        if engine.fault:
            _warn(f"Engine {engine.info.name} failed to load: {engine.fault}")
    check_access(settings, [engine.info.name for engine in engines])
    return engines


def _worker_main(settings: Settings, announce: Announce, sheets: Sequence[int]) -> None:
    """A spawned worker's life. It has nothing of `prepare_engines` but what that left on disk."""
    engines = open_engines(settings, progress=_warn)
    uvloop.run(_serve(settings, engines, Metrics(sheets), announce))


async def _serve(
    settings: Settings, engines: Sequence[Engine], metrics: Metrics, announce: Announce
) -> None:
    """What each worker runs. Whatever joins `running` is stopped after the last reply."""
    stop, hurry = _watch_signals()
    async with AsyncExitStack() as running:
        pool = Pool(engines, settings, metrics)
        running.callback(pool.close)
        store = Store(settings.key_location)
        keyring = running.enter_context(Keyring(store, settings.key_cache_size, metrics.keyring))
        stored_keys = StoredKeys(keyring, pool, settings.key_engines)
        router = Router(pool, settings, metrics)
        dispatcher = Dispatcher(pool, Steps(pool, router, metrics, settings), stored_keys)
        key_service = KeyService(keyring, stored_keys, dispatcher)
        memory = MemoryBudget(settings.in_flight_mib, metrics.in_flight_bytes)
        journal = running.enter_context(closing(Journal(settings)))
        backend = Backend(dispatcher, key_service, Listings(pool), metrics, journal, memory)
        await pool.start()
        authenticator = Authenticator(settings, [engine.info.name for engine in engines])
        polled = [*authenticator.watched, follow_rules(settings, router)]
        watched = [*polled, store.masters]
        running.enter_context(handling_hangups(lambda: _expire(watched)))
        watching = asyncio.create_task(_keep_watch(polled, watched, authenticator.tls, metrics))
        running.callback(watching.cancel)
        banner = _describe(settings, pool)

        http_socket = running.enter_context(ports.listen(settings, "http_port"))
        host, http_port = http_socket.getsockname()[:2]
        probes = probe_routes(pool, metrics)
        public_probes = probe_routes(pool, None) if settings.private_metrics else probes
        app = create_app(backend, authenticator, [*public_probes, *page_routes(settings.console)])
        rest = HttpServer(app, settings, authenticator.tls)
        sites = {rest: http_socket}
        if settings.admin_port is not None:
            admin_socket = running.enter_context(ports.listen(settings, "admin_port"))
            sites[HttpServer(create_admin_app(probes), settings)] = admin_socket
            banner.append(f"  Admin http://{join(host, admin_socket.getsockname()[1])}")
        # gRPC does not say why it cannot have a port, so the system is asked first.
        if settings.workers == 1:
            ports.listen(settings, "grpc_port").close()
        rpc = RpcServer(backend, authenticator, settings)
        grpc_port = await rpc.start(join(host, settings.grpc_port))
        http_tasks = [asyncio.create_task(site.serve([port])) for site, port in sites.items()]
        for task in http_tasks:
            task.add_done_callback(lambda _: stop.set())

        url = f"{'https' if authenticator.tls else 'http'}://{join(host, http_port)}"
        if settings.console:
            banner.append(f"  Console {url}/")
        banner.append(f"  REST  {url}")
        banner.append(f"  gRPC  {join(host, grpc_port)}")
        # Or else each burst of calls would have the collector walk all of start-up's objects.
        gc.freeze()
        announce("\n".join(banner))

        await stop.wait()
        rest.should_exit = True
        rpc_task = asyncio.create_task(rpc.stop(settings.drain_seconds + _GRACE_SECONDS))
        await _drain(pool, keyring, settings.drain_seconds, hurry)
        # Until here the admin port has stayed open, to tell probes that the server is not ready.
        for site in sites:
            site.should_exit = True
        await asyncio.wait([*http_tasks, rpc_task], timeout=_GRACE_SECONDS)
        for site in sites:
            site.drop_connections()
        await asyncio.gather(rpc.stop(0), rpc_task, *http_tasks)


def _watch_signals() -> tuple[asyncio.Event, asyncio.Event]:
    """Either signal sets the first event. SIGINT, which allows no drain, sets the second too."""
    stop, hurry = asyncio.Event(), asyncio.Event()

    def interrupt() -> None:
        stop.set()
        hurry.set()

    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    asyncio.get_running_loop().add_signal_handler(signal.SIGINT, interrupt)
    return stop, hurry


def _expire(watched: Sequence[Watched[Any]]) -> None:
    for files in watched:
        files.expire()


async def _keep_watch(
    polled: Sequence[Watched[Any]],
    watched: Sequence[Watched[Any]],
    tls: ServerTls | None,
    metrics: Metrics,
) -> None:
    """An idle server follows its files too. The keyring's own poll looks at the master keys."""
    while True:
        for files in polled:
            files.current()
        for files in watched:
            metrics.reload_failing.labels(files.what).set(bool(files.failure))
        if tls:
            metrics.certificate_expiry.labels("server").set(tls.loaded.value.expiry)
        metrics.log.update()
        await asyncio.sleep(POLL_SECONDS)


async def _drain(pool: Pool, keyring: Keyring, seconds: float, hurry: asyncio.Event) -> None:
    async def drain_both() -> None:
        """The store comes last, since a new key goes there after its engine."""
        end = time.monotonic() + seconds
        await pool.drain(seconds)
        await keyring.calls.drain(end - time.monotonic())

    ends = [asyncio.create_task(drain_both()), asyncio.create_task(hurry.wait())]
    await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
    for end in ends:
        end.cancel()
    pool.close()
    keyring.calls.stop()


def _describe(settings: Settings, pool: Pool) -> list[str]:
    healthy = ", ".join(lane.name for lane in pool.lanes if not lane.fault)
    lines = [f"Ringmill is serving on {healthy}"]
    if settings.workers > 1:
        lines.append(f"  {settings.workers} workers share the ports")
    if settings.allow_test_inputs:
        lines.append("  Test inputs are allowed: clients may choose the randomness")
    return lines


def _warn(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
