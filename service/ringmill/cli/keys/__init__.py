"""`ringmill keys`: the keys that the server keeps."""

import sys
from pathlib import Path

import click

from ringmill.cli import options
from ringmill.cli.files.key_files import read_key_to_store
from ringmill.cli.kem import DEFAULT_ALGORITHM
from ringmill.cli.keys.copying import copy
from ringmill.cli.keys.exporting import age_identity, export
from ringmill.cli.printing import plain, print_json, print_key, print_keys, print_versions
from ringmill.client import Client
from ringmill.constants import MAX_PAGE_SIZE
from ringmill.v1.key_pb2 import Key
from ringmill_accel import KeyAlgorithm, find_key_algorithm

_algorithm = click.option(
    "--algorithm",
    "-a",
    metavar="NAME",
    callback=lambda context, parameter, name: None if name is None else find_key_algorithm(name),
    help="Set the key's algorithm: a KEM, RSA-2048, RSA-3072, RSA-4096, P-256 or P-384. "
    "Default: the algorithm that an imported file names, or else "
    f"{DEFAULT_ALGORITHM.name}.",
)


@click.group(commands=[age_identity, copy, export])
def keys() -> None:
    """Manage the keys that the server stores. Other commands use them with --key."""


@keys.command()
@options.about_a_key
@_algorithm
@options.engine
def create(
    name: str, algorithm: KeyAlgorithm | None, engine: str, client: Client, as_json: bool
) -> None:
    """Make a new key, and store it in the server."""
    print_key(
        client.create_key(name, (algorithm or DEFAULT_ALGORITHM).name, engine=engine), as_json
    )


@keys.command("import")
@options.about_a_key
@click.argument("private_key", type=options.FILE)
@_algorithm
def import_(
    name: str, private_key: Path, algorithm: KeyAlgorithm | None, client: Client, as_json: bool
) -> None:
    """Read a private key from a file, and store it in the server.

    The file may be PEM, DER, raw bytes, hex or base64.
    """
    found, key = read_key_to_store(private_key, algorithm, DEFAULT_ALGORITHM)
    print_key(client.import_key(name, found.name, private_key=key), as_json)


@keys.command("list")
@click.option(
    "--page-size",
    type=click.IntRange(1, MAX_PAGE_SIZE),
    help="Show only one page, with at most this many entries.",
)
@click.option(
    "--page-token", default="", help="Continue the list after the page that printed this token."
)
@options.target
@options.as_json
def list_(page_size: int | None, page_token: str, client: Client, as_json: bool) -> None:
    """List the stored keys, including the disabled ones."""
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
    print_keys(listed)
    if page_token:
        click.echo(f"For the next page, give --page-token={page_token}", err=True)


@keys.command()
@options.about_a_key
@options.key_version
def show(name: str, version: int | None, client: Client, as_json: bool) -> None:
    """Describe a key's newest enabled version."""
    print_key(client.get_key_version(name, version) if version else client.get_key(name), as_json)


@keys.command()
@options.about_a_key
def versions(name: str, client: Client, as_json: bool) -> None:
    """List a key's versions, including the disabled ones."""
    listed = client.list_key_versions(name)
    if as_json:
        print_json({"versions": [plain(version) for version in listed]})
    else:
        print_versions(listed)


@keys.command()
@options.about_a_key
@click.option(
    "--expected-version",
    type=options.VERSION,
    help="Rotate only if this is the key's latest version.",
)
@options.engine
def rotate(
    name: str, expected_version: int | None, engine: str, client: Client, as_json: bool
) -> None:
    """Add a new version of a key. The earlier versions can still decrypt."""
    print_key(client.rotate_key(name, expected_version=expected_version, engine=engine), as_json)


@keys.command()
@options.about_a_key
@options.key_version
def disable(name: str, version: int | None, client: Client, as_json: bool) -> None:
    """Disable a key, or one version of it. `ringmill keys restore` undoes this."""
    key = client.disable_key_version(name, version) if version else client.delete_key(name)
    print_key(key, as_json)


keys.add_command(disable, "delete")


@keys.command()
@options.about_a_key
@options.key_version
def restore(name: str, version: int | None, client: Client, as_json: bool) -> None:
    """Enable a disabled key, or one version of it, again."""
    key = client.restore_key_version(name, version) if version else client.restore_key(name)
    print_key(key, as_json)


@keys.command()
@options.about_a_key
@options.key_version
@click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")
def purge(name: str, version: int | None, yes: bool, client: Client, as_json: bool) -> None:
    """Permanently destroy a disabled key, or one version of it.

    When it runs in a terminal, the command asks for confirmation first.
    """
    if not yes and sys.stdin and sys.stdin.isatty():
        if version:
            key = client.get_key_version(name, version)
            what = f"version {version} of {key.name} ({key.algorithm}, {key.state})"
        else:
            key = client.get_key(name)
            facts = f"{key.algorithm}, now at version {key.version}, {key.state}"
            what = f"every version of {key.name} ({facts})"
        click.confirm(
            f"Destroy {what}? Only a backup can bring it back",
            abort=True,
            err=sys.stderr.isatty(),  # A question that went into a log would look like a hang.
        )
    print_key(
        client.purge_key_version(name, version) if version else client.purge_key(name), as_json
    )


@keys.command()
@options.target
@options.as_json
def reseal(client: Client, as_json: bool) -> None:
    """Encrypt every stored key again with the server's first master key.

    Afterwards you can remove the other master keys.
    """
    done = client.reseal_keys()
    if as_json:
        print_json(plain(done))
    else:
        click.echo(f"resealed: {done.resealed}\nmaster key id: {done.master_key_id}")
