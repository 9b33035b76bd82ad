"""The options that client commands share."""

import re

import click

from ringmill.client import Client
from ringmill.constants import DEFAULT_TARGET

_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_HOST_AND_PORT = re.compile(r"[!-~]+:([0-9]{1,5})")


def _connect(context: click.Context, parameter: click.Parameter, target: str) -> Client:
    target = target.strip()
    if _WEB_ADDRESS.match(target):
        raise click.BadParameter("give the server's gRPC address as HOST:PORT, not a URL")
    # Given no port, gRPC would quietly try 443.
    address = _HOST_AND_PORT.fullmatch(target)
    if not address or not 0 < int(address[1]) < 2**16:
        raise click.BadParameter(f"write it as HOST:PORT, such as {DEFAULT_TARGET}")
    return context.with_resource(Client(target))


def as_name(argument: str) -> str:
    """Replaces bytes that are not UTF-8, which protobuf would not send."""
    return argument.encode(errors="replace").decode()


target = click.option(
    "--target",
    "client",
    metavar="HOST:PORT",
    default=DEFAULT_TARGET,
    envvar="RINGMILL_TARGET",
    show_default=True,
    show_envvar=True,
    callback=_connect,
    help="The server's gRPC address.",
)
engine = click.option(
    "--engine", "-e", metavar="NAME", type=as_name, default="", help="The engine that must run it."
)
force = click.option("--force", is_flag=True, help="Overwrite files that exist.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
