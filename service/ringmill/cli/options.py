"""The options that client commands share."""

import math
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click
from click.core import ParameterSource

from ringmill.channel import Tls
from ringmill.client import Client
from ringmill.constants import DEFAULT_TARGET
from ringmill.credentials import read_token

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)

_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_HOST_AND_PORT = re.compile(r"[!-~]+:([0-9]{1,5})")


class Destination(NamedTuple):
    target: str
    token: str | None
    tls: Tls | None


class Number(click.FloatRange):
    """A range that NaN is not in."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value} is not a number", param, ctx)
        return number


def with_options(command: Command, *decorators: Callable[[Any], Any]) -> Command:
    """The help lists them in this order."""
    for decorator in reversed(decorators):
        command = decorator(command)
    return command


def was_given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) is not ParameterSource.DEFAULT


def _locate(context: click.Context, parameter: click.Parameter, target: str) -> Destination:
    target = target.strip()
    if _WEB_ADDRESS.match(target):
        raise click.BadParameter("give the server's gRPC address as HOST:PORT, not a URL")
    # Given no port, gRPC would quietly try 443.
    address = _HOST_AND_PORT.fullmatch(target)
    if not address or not 0 < int(address[1]) < 2**16:
        raise click.BadParameter(f"write it as HOST:PORT, such as {DEFAULT_TARGET}")
    given = context.meta
    files = (given["tls_ca"], given["client_cert"], given["client_key"])
    tls = Tls(*files) if given["tls"] or any(files) else None
    token = read_token(Path(given["token_file"])) if given["token_file"] else None
    return Destination(target, token, tls)


def _connect(context: click.Context, parameter: click.Parameter, target: str) -> Client:
    target, token, tls = _locate(context, parameter, target)
    return context.with_resource(Client(target, token=token, tls=tls))


def _remember(context: click.Context, parameter: click.Parameter, value: object) -> None:
    if value == "":  # As from an unset shell variable. It must not mean "no TLS" or "no token".
        raise click.BadParameter("it is empty; give a file, or leave the option out")
    context.meta[str(parameter.name)] = value


def _credential(flag: str, **attributes: Any) -> Callable[[Command], Command]:
    """An option that only `_locate` reads. It is eager, so that it is known by then."""
    return click.option(
        flag, is_eager=True, expose_value=False, callback=_remember, show_envvar=True, **attributes
    )


def as_name(argument: str) -> str:
    """Replaces bytes that are not UTF-8, which protobuf would not send."""
    return argument.encode(errors="replace").decode()


_address = partial(
    click.option,
    metavar="HOST:PORT",
    default=DEFAULT_TARGET,
    envvar="RINGMILL_TARGET",
    show_default=True,
    show_envvar=True,
    help="Connect to the server at this gRPC address.",
)
_CREDENTIALS = (
    _credential(
        "--token-file",
        metavar="FILE",
        help="Send the token in this file, instead of the one from RINGMILL_TOKEN or "
        "RINGMILL_TOKEN_FILE.",
    ),
    _credential(
        "--tls",
        is_flag=True,
        envvar="RINGMILL_TLS",
        help="Connect over TLS, and trust the public certificate authorities.",
    ),
    _credential(
        "--tls-ca",
        metavar="FILE",
        envvar="RINGMILL_TLS_CA",
        help="Connect over TLS, and trust the certificate authority in this file.",
    ),
    _credential(
        "--client-cert",
        metavar="FILE",
        envvar="RINGMILL_CLIENT_CERT",
        help="Present the client certificate in this file, for mutual TLS.",
    ),
    _credential(
        "--client-key",
        metavar="FILE",
        envvar="RINGMILL_CLIENT_KEY",
        help="Read the client certificate's private key from this file.",
    ),
)


def target(command: Command) -> Command:
    """Gives the command a `client`, and the options that say how it connects."""
    return with_options(command, _address("--target", "client", callback=_connect), *_CREDENTIALS)


def destination(command: Command) -> Command:
    """The same options, as a `destination`, for a command that makes its own connections."""
    return with_options(
        command, _address("--target", "destination", callback=_locate), *_CREDENTIALS
    )


def about_a_key(command: Command) -> Command:
    """Gives the command a stored key's `name`, a `client` and `as_json`."""
    return click.argument("name", type=as_name)(target(as_json(command)))


VERSION = click.IntRange(1, 2**32 - 1)
key_version = click.option(
    "--version",
    "--key-version",
    "version",
    type=VERSION,
    metavar="N",
    help="Act on only this version of the key.",
)
stored_key = click.option(
    "--key",
    metavar="NAME",
    type=as_name,
    required=True,
    help="Use the key that the server stores under this name.",
)
as_base64 = click.option(
    "--base64", "as_text", is_flag=True, help="Write base64. Output to a terminal is always base64."
)
engine = click.option(
    "--engine",
    "-e",
    metavar="NAME",
    type=as_name,
    default="",
    help="Run the request on this engine; `ringmill engines` lists them.",
)
optional_out = click.option(
    "--out", "-o", type=FILE, help="Write the result to this file. Default: standard output."
)
force = click.option("--force", is_flag=True, help="Overwrite files that exist.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
scenario = click.option(
    "--scenario",
    metavar="NAME|FILE",
    default="mixed",
    show_default=True,
    help="Use this mix of requests: a built-in scenario (handshake, rsa or mixed), or a TOML file.",
)
