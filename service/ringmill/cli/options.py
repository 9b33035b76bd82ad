"""The options that client commands share."""

import re

import click

from ringmill.client import Client
from ringmill.constants import DEFAULT_TARGET

_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


def _connect(context: click.Context, parameter: click.Parameter, target: str) -> Client:
    if _WEB_ADDRESS.match(target):
        raise click.BadParameter("give the server's gRPC address as HOST:PORT, not a URL")
    return context.with_resource(Client(target.strip()))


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
    "--engine", "-e", metavar="NAME", default="", help="The engine that must run it."
)
force = click.option("--force", is_flag=True, help="Overwrite files that exist.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
