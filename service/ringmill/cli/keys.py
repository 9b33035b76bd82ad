"""`ringmill keys`: the keys that the server keeps."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ringmill.cli import options
from ringmill.cli.inputs import read_key
from ringmill.cli.kem import DEFAULT_ALGORITHM, FILE, algorithm_option
from ringmill.cli.keys_copy import copy
from ringmill.cli.outputs import OutputFiles
from ringmill.cli.printing import plain, print_json
from ringmill.client import Client
from ringmill.constants import MAX_PAGE_SIZE
from ringmill.v1.key_pb2 import Key
from ringmill_accel import Algorithm
from ringmill_accel.lab.tables import print_table

_VERSION = click.IntRange(1, 2**32 - 1)


@click.group(commands=[copy])
def keys() -> None:
    """Manage the keys that the server keeps. `encaps` and `decaps` use them with --key."""


def _about_a_key(command: Callable[..., Any]) -> Callable[..., Any]:
    return click.argument("name", type=options.as_name)(options.target(options.as_json(command)))


def _print(listed: list[Key]) -> None:
    rows = [(key.name, key.algorithm, key.version, key.state, key.created) for key in listed]
    print_table(("name", "algorithm", "version", "state", "created"), rows)


def _print_one(key: Key, as_json: bool) -> None:
    if as_json:
        print_json(plain(key))
    else:
        _print([key])


@keys.command()
@_about_a_key
@algorithm_option
@options.engine
def create(
    name: str, algorithm: Algorithm | None, engine: str, client: Client, as_json: bool
) -> None:
    """Make a key in the server."""
    kem = algorithm or DEFAULT_ALGORITHM
    _print_one(client.create_key(name, kem.name, engine=engine), as_json)


@keys.command("import")
@_about_a_key
@click.argument("private_key", type=FILE)
@algorithm_option
def import_(
    name: str, private_key: Path, algorithm: Algorithm | None, client: Client, as_json: bool
) -> None:
    """Store the private key in a file: PEM, DER, raw, hex or base64."""
    kem, key = read_key(private_key, "private_key", algorithm, DEFAULT_ALGORITHM)
    _print_one(client.import_key(name, kem.name, private_key=key), as_json)


@keys.command("list")
@click.option(
    "--page-size", type=click.IntRange(1, MAX_PAGE_SIZE), help="Show one page, of up to this many."
)
@click.option("--page-token", default="", help="Go on from the page that gave this token.")
@options.target
@options.as_json
def list_(page_size: int | None, page_token: str, client: Client, as_json: bool) -> None:
    """List the keys, with the disabled ones."""
    listed: list[Key] = []
    while True:
        page = client.list_keys_page(page_size or MAX_PAGE_SIZE, page_token)
        listed += page.keys
        page_token = page.next_page_token
        if not page_token or (page_size and listed):
            break
    if as_json:
        print_json({"keys": [plain(key) for key in listed], "next_page_token": page_token})
        return
    _print(listed)
    if page_token:
        click.echo(f"For the next page, give --page-token={page_token}", err=True)


@keys.command()
@_about_a_key
def show(name: str, client: Client, as_json: bool) -> None:
    """Describe a key's latest version."""
    _print_one(client.get_key(name), as_json)


@keys.command()
@_about_a_key
@click.option("--out", "-o", type=FILE, required=True, help="The file to write.")
@click.option("--raw", is_flag=True, help="Write bare bytes even for ML-KEM.")
@options.force
def export(name: str, out: Path, raw: bool, force: bool, client: Client, as_json: bool) -> None:
    """Save the latest public key: as PEM for ML-KEM, and otherwise as bare bytes."""
    files = OutputFiles({"public_key": out}, force)
    key = client.get_key(name)
    as_pem = key.public_key_pem and not raw
    files.write(public_key=key.public_key_pem.encode() if as_pem else key.public_key)
    _print_one(key, as_json)


@keys.command()
@_about_a_key
@click.option("--expected-version", type=_VERSION, help="Refuse unless this is the latest.")
@options.engine
def rotate(
    name: str, expected_version: int | None, engine: str, client: Client, as_json: bool
) -> None:
    """Add a version. The earlier ones still decapsulate."""
    _print_one(client.rotate_key(name, expected_version=expected_version, engine=engine), as_json)


@keys.command()
@_about_a_key
def delete(name: str, client: Client, as_json: bool) -> None:
    """Disable a key. `restore` undoes it."""
    _print_one(client.delete_key(name), as_json)


@keys.command()
@_about_a_key
def restore(name: str, client: Client, as_json: bool) -> None:
    """Enable a disabled key."""
    _print_one(client.restore_key(name), as_json)


@keys.command()
@_about_a_key
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def purge(name: str, yes: bool, client: Client, as_json: bool) -> None:
    """Destroy every version of a disabled key, for good. At a terminal, it asks first."""
    if not yes and sys.stdin and sys.stdin.isatty():
        key = client.get_key(name)
        click.confirm(
            f"Destroy every version of {key.name} ({key.algorithm}, now at version {key.version}, "
            f"{key.state})? Only a backup can bring it back",
            abort=True,
            err=sys.stderr.isatty(),  # A question that went into a log would look like a hang.
        )
    _print_one(client.purge_key(name), as_json)


@keys.command()
@options.target
@options.as_json
def reseal(client: Client, as_json: bool) -> None:
    """Seal every key under the server's first master key, so that the others can go."""
    done = client.reseal_keys()
    if as_json:
        print_json(plain(done))
    else:
        click.echo(f"resealed: {done.resealed}\nmaster key id: {done.master_key_id}")
