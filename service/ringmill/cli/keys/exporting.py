"""`ringmill keys export` and `age-identity`: the files with which others use a stored key."""

from pathlib import Path

import click

from ringmill.cli import options
from ringmill.cli.files import age
from ringmill.cli.files.outputs import OutputFiles
from ringmill.cli.printing import plain, print_json, print_keys
from ringmill.client import Client
from ringmill.errors import KeyStateError
from ringmill.v1.key_pb2 import Key
from ringmill_accel import InvalidArgumentError

_FORMS = {
    "pem": "the public key as PEM",
    "raw": "the public key as raw bytes",
    "age": "the public key as an age recipient",
    "age-identity": "an age identity that holds no secret",
}

_out = click.option(
    "--out", "-o", type=options.FILE, required=True, help="Write the result to this file."
)


@click.command()
@options.about_a_key
@_out
@options.key_version
@click.option(
    "--pem",
    is_flag=True,
    help="Write PEM. This is the default for ML-KEM, RSA and EC keys, and when the file's name "
    "ends in .pem.",
)
@click.option(
    "--raw", is_flag=True, help="Write raw bytes. This is the default whenever PEM is not."
)
@click.option("--age", "for_age", is_flag=True, help="Write an X-Wing key as an age recipient.")
@options.force
def export(
    name: str,
    out: Path,
    version: int | None,
    pem: bool,
    raw: bool,
    for_age: bool,
    force: bool,
    client: Client,
    as_json: bool,
) -> None:
    """Save the public key of a stored key's newest enabled version."""
    if pem + raw + for_age > 1:
        raise click.UsageError("give only one of --pem, --raw and --age")
    files = OutputFiles({"public_key": out}, force)
    key = client.get_key_version(name, version) if version else client.get_key(name)
    if not key.public_key:
        raise KeyStateError(f"every version of {name} is purged or disabled; rotate the key")
    named_pem = out.suffix.lower() == ".pem"
    usually_pem = key.public_key_pem and (named_pem or key.algorithm != age.KEM.name)
    if for_age:
        _require_age_kem(key)
        form, content = "age", f"{age.recipient(key.public_key)}\n".encode()
    elif pem and not key.public_key_pem:
        raise InvalidArgumentError(f"a key of {key.algorithm} has no PEM form; leave out --pem")
    elif pem or (usually_pem and not raw):
        form, content = "pem", key.public_key_pem.encode()
    else:
        form, content = "raw", key.public_key
    files.write(public_key=content)
    _report(key, form, out, as_json)
    if named_pem and form != "pem":
        click.echo(
            f"Warning: despite its name, {out} is not PEM. It holds {_FORMS[form]}.", err=True
        )
    if key.state != "enabled":
        click.echo(
            f"Warning: version {key.version} is disabled, so it will not decrypt or sign.", err=True
        )


@click.command("age-identity")
@options.about_a_key
@_out
@options.force
def age_identity(name: str, out: Path, force: bool, client: Client, as_json: bool) -> None:
    """Save an identity file that lets age decrypt through the server.

    The identity works for every version of the key.
    """
    files = OutputFiles({"identity": out}, force)
    key = client.get_key(name)
    _require_age_kem(key)
    comment = f"# This names the Ringmill key {key.name}, and holds no secret."
    files.write(identity=f"{comment}\n{age.identity(key.name)}\n".encode())
    _report(key, "age-identity", out, as_json)


def _require_age_kem(key: Key) -> None:
    if key.algorithm != age.KEM.name:
        raise InvalidArgumentError(
            f"age takes only X-Wing keys, and {key.name} is for {key.algorithm}; "
            "make one with `ringmill keys create NAME --algorithm X-Wing`"
        )


def _report(key: Key, form: str, out: Path, as_json: bool) -> None:
    file = click.format_filename(out)
    if as_json:
        print_json(plain(key) | {"format": form, "file": file})
    else:
        print_keys([key])
        click.echo(f"\nWrote {_FORMS[form]} to {file}")
