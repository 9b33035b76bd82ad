"""`ringmill serve`."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from ringmill import constants
from ringmill.cli import options
from ringmill.cli.options import Command
from ringmill.credentials import TOKEN_FILE_VARIABLE, TOKEN_VARIABLE
from ringmill.server.hangups import ignore_hangups

_NEVER_EMPTY = (
    TOKEN_VARIABLE,
    TOKEN_FILE_VARIABLE,
    "RINGMILL_TLS_CLIENT_CA",
    "RINGMILL_DATABASE_URL",
    "RINGMILL_MASTER_KEY_FILE",
)


def _setting(flags: str, **attributes: Any) -> Callable[[Command], Command]:
    """An option that is also a variable. Its default is left to the file and to `Settings`."""
    variable = "RINGMILL_" + flags.split("/")[0].removeprefix("--").replace("-", "_").upper()
    return click.option(flags, envvar=variable, show_envvar=True, default=None, **attributes)


def _for_engine(read: Callable[[str], object], unit: str) -> Callable[[str], tuple[str, object]]:
    def read_assignment(assignment: str) -> tuple[str, object]:
        # A variant's name may itself hold "=".
        engine, _, value = assignment.rpartition("=")
        if not engine:
            raise ValueError(f"write it as ENGINE={unit}")
        return engine, read(value)

    return read_assignment


_STORE_SETTINGS = (
    _setting(
        "--data-dir",
        metavar="FOLDER",
        help="Keep stored keys in this folder. Default: the folder ringmill in the user's data "
        "folder.",
    ),
    _setting(
        "--database-url",
        metavar="URL",
        help="Keep stored keys in this PostgreSQL database, instead of the data folder.",
    ),
    _setting(
        "--master-key-file",
        metavar="FILE",
        help="Read the master keys, which encrypt the stored keys, from this file. You can set "
        "RINGMILL_MASTER_KEY instead. Default: a master key that the server makes in the data "
        "folder.",
    ),
)
config_setting = _setting(
    "--config",
    type=options.FILE,
    help="Read settings from this TOML file. Flags and environment variables override it.",
)


def store_settings(command: Command) -> Command:
    """The options that say where the key store and its master keys are."""
    return options.with_options(command, *_STORE_SETTINGS)


def given_settings(flags: Mapping[str, object]) -> dict[str, object]:
    # To click an empty variable is an unset one, which here would leave the server open,
    # or its keys somewhere unintended.
    for variable in _NEVER_EMPTY:
        if os.environ.get(variable) == "":
            raise click.ClickException(f"{variable} is empty; give it a value, or unset it")
    return {name: value for name, value in flags.items() if value is not None}


@click.command()
@_setting(
    "--host", metavar="HOST", help=f"Listen on this address. Default: {constants.DEFAULT_HOST}."
)
@_setting(
    "--http-port",
    type=int,
    help="Serve REST, health checks and metrics on this port; 0 picks a free one. Default: "
    f"{constants.DEFAULT_HTTP_PORT}.",
)
@_setting(
    "--grpc-port",
    type=int,
    help=f"Serve gRPC on this port; 0 picks a free one. Default: {constants.DEFAULT_GRPC_PORT}.",
)
@_setting(
    "--engine",
    metavar="NAME",
    multiple=True,
    help="Also offer this engine: a variant of a core, such as xnet:paper, or your own core's "
    "manifest file, PATH.toml. It is built once and cached. Repeatable.",
)
@_setting(
    "--cores/--no-cores",
    help="Offer every simulated core that is installed, or only those that --engine names.",
)
@_setting(
    "--clock-mhz",
    metavar="ENGINE=MHZ",
    type=_for_engine(float, "MHZ"),
    multiple=True,
    help="Assume this clock frequency for a simulated engine. Repeatable.",
)
@_setting(
    "--queue-size",
    type=int,
    help="Let at most this many requests wait for each engine. Default: "
    f"{constants.DEFAULT_QUEUE_SIZE}.",
)
@_setting(
    "--queue-seconds",
    type=float,
    help="Let at most this many seconds of work wait for each engine. Default: "
    f"{constants.DEFAULT_QUEUE_SECONDS}.",
)
@_setting(
    "--in-flight-mib",
    type=int,
    help="Let each worker process hold at most this many mebibytes of requests and replies at "
    f"once. Default: {constants.DEFAULT_IN_FLIGHT_MIB}.",
)
@_setting(
    "--instances",
    metavar="ENGINE=N",
    type=_for_engine(int, "N"),
    multiple=True,
    help="Let an engine run N requests at once. Repeatable. Default: 1.",
)
@_setting(
    "--simulation-seconds",
    type=float,
    help="Refuse a request if its simulation is estimated to take longer than this. Give inf "
    f"for no limit. Default: {constants.DEFAULT_SIMULATION_SECONDS}.",
)
@_setting(
    "--workers",
    type=int,
    help="Run this many worker processes, which share the same ports. Default: 1.",
)
@_setting(
    "--drain-seconds",
    type=float,
    help="After SIGTERM, give unfinished requests this long to finish. Default: "
    f"{constants.DEFAULT_DRAIN_SECONDS}.",
)
@_setting(
    "--client-timeout-seconds",
    type=int,
    help="Give a client this long to send a request or to read a reply. Default: "
    f"{constants.DEFAULT_CLIENT_TIMEOUT_SECONDS}.",
)
@_setting(
    "--http-idle-seconds",
    type=int,
    help="Close an HTTP connection that is idle for this long. Keep it above your load "
    f"balancer's idle timeout. Default: {constants.DEFAULT_HTTP_IDLE_SECONDS}.",
)
@_setting(
    "--connection-age-seconds",
    type=int,
    help="Ask a client to reconnect after this long. "
    f"Default: {constants.DEFAULT_CONNECTION_AGE_SECONDS}.",
)
@_setting(
    "--allow-test-inputs/--no-allow-test-inputs",
    help="Let requests supply their own random bytes. Use this only for tests.",
)
@_setting(
    "--token-file",
    metavar="FILE",
    help="Require clients to send the token in this file. You can set RINGMILL_TOKEN instead.",
)
@_setting(
    "--tls-cert",
    metavar="FILE",
    help="Serve REST and gRPC over TLS, with the PEM certificate chain in this file.",
)
@_setting(
    "--tls-key",
    metavar="FILE",
    help="Read the certificate's private key from this file, if it is not in the --tls-cert file.",
)
@_setting(
    "--tls-client-ca",
    metavar="FILE",
    help="Require each client to present a certificate from an authority in this file.",
)
@_setting(
    "--admin-port",
    type=int,
    help="Also serve health checks and metrics on this port, over plain HTTP.",
)
@_setting("--private-metrics/--no-private-metrics", help="Serve metrics only on the admin port.")
@_setting(
    "--allowed-host",
    metavar="NAME",
    multiple=True,
    help="When the server requires no token, accept this host name in the Host and Origin "
    "headers. Repeatable.",
)
@_setting(
    "--insecure/--no-insecure",
    help="Allow the server to listen on an address other than loopback without authenticating "
    "its clients.",
)
@store_settings
@_setting(
    "--require-store/--no-require-store",
    help="Refuse to start if there is no key store, instead of making an empty one.",
)
@_setting(
    "--key-engines",
    metavar="NAME",
    multiple=True,
    help="Let only the engines named with this option use stored keys. Repeatable. Default: "
    "the engines that ship with Ringmill.",
)
@_setting(
    "--key-cache-size",
    type=int,
    help="Let each worker process keep this many versions of stored keys decrypted in memory. "
    f"Default: {constants.DEFAULT_KEY_CACHE_SIZE}.",
)
@_setting("--console/--no-console", help="Serve the web console at /. Default: on.")
@_setting(
    "--log-level",
    metavar="LEVEL",
    help="Log only from this level up: debug, info, warning or error. The audit log is always "
    "written. Default: info.",
)
@_setting("--log-requests/--no-log-requests", help="Log every request, whatever --log-level is.")
@_setting(
    "--slow-seconds",
    type=float,
    help="Log each request that takes longer than this. Default: "
    f"{constants.DEFAULT_SLOW_SECONDS}.",
)
@config_setting
@click.option(
    "--check",
    is_flag=True,
    help="Only check whether the server could start, and exit with status 0 if it could. This "
    "changes nothing.",
)
def serve(
    check: bool,
    config: Path | None,
    engine: tuple[str, ...],
    clock_mhz: tuple[tuple[str, float], ...],
    instances: tuple[tuple[str, int], ...],
    allowed_host: tuple[str, ...],
    key_engines: tuple[str, ...],
    **flags: object,
) -> None:
    """Serve REST and gRPC until interrupted."""
    ignore_hangups()
    # Imported here, so that client commands start without FastAPI.
    from ringmill.server import checking, lifecycle, settings

    flags.update(
        engine=list(engine) or None,
        clock_mhz=dict(clock_mhz) or None,
        instances=dict(instances) or None,
        allowed_host=list(allowed_host) or None,
        key_engines=list(key_engines) or None,
        token=os.environ.get(TOKEN_VARIABLE),
    )
    chosen = settings.load_settings(config, given_settings(flags))
    (checking.check if check else lifecycle.serve)(chosen)
