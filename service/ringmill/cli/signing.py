"""`ringmill sign` and `ecdh`, with stored RSA and EC keys."""

import hashlib
from pathlib import Path
from typing import Any

import click

from ringmill.api.signing_items import find_hash
from ringmill.cli import options
from ringmill.cli.files.inputs import read_digest
from ringmill.cli.files.key_files import read_point
from ringmill.cli.files.outputs import OutputFiles
from ringmill.cli.printing import ByteOutput, print_outcome
from ringmill.client import Client
from ringmill_accel import KeyType, find_key_algorithm
from ringmill_accel.operations.signatures import Scheme, schemes_of


@click.command()
@click.argument("file", type=click.File("rb"), default="-")
@options.stored_key
@click.option(
    "--scheme",
    metavar="NAME",
    type=options.as_name,
    help="Sign with this scheme: rsa-pss, rsa-pkcs1 or ecdsa. Default: rsa-pss for an RSA key, "
    "and ecdsa for an EC key.",
)
@click.option(
    "--hash",
    "hash_name",
    metavar="NAME",
    default="sha256",
    show_default=True,
    help="Use this hash function: sha256, sha384 or sha512.",
)
@click.option(
    "--digest", type=options.FILE, help="Sign the digest in this file, instead of hashing FILE."
)
@options.key_version
@options.as_base64
@options.optional_out
@options.engine
@options.target
@options.force
@options.as_json
def sign(
    file: Any,
    key: str,
    scheme: str | None,
    hash_name: str,
    digest: Path | None,
    version: int | None,
    as_text: bool,
    out: Path | None,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Sign FILE, or standard input, of any size. Only its digest goes to the server."""
    if digest and options.was_given("file"):
        raise click.UsageError("give FILE or --digest, but not both")
    output, hash_name = ByteOutput("signature", out, force, as_json), find_hash(hash_name)
    if digest:
        hashed = read_digest(digest, hash_name, hashlib.new(hash_name).digest_size)
    else:
        hashed = hashlib.file_digest(file, hash_name).digest()
    if scheme is None:
        algorithm = find_key_algorithm(client.get_key(key).algorithm)
        # The server explains best why a KEM's key cannot sign.
        scheme = schemes_of(algorithm)[0] if isinstance(algorithm, KeyType) else Scheme.ECDSA
    done = client.sign(key, scheme, hash_name, digest=hashed, key_version=version, engine=engine)
    facts = {"scheme": scheme, "hash": hash_name, "key_version": done.key_version}
    output.write(done.signature, as_text, done.report, **facts)


@click.command()
@click.argument("peer", type=options.FILE)
@options.stored_key
@click.option(
    "--key-version",
    "--version",
    "version",
    type=options.VERSION,
    metavar="N",
    required=True,
    help="Use this version of the stored key: the one whose public key the peer used.",
)
@click.option(
    "--out",
    "-o",
    type=options.FILE,
    required=True,
    help="Write the shared secret to this file, as raw bytes.",
)
@options.engine
@options.target
@options.force
@options.as_json
def ecdh(
    peer: Path,
    key: str,
    version: int,
    out: Path,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Agree on a secret with a peer, by ECDH with a stored key.

    PEER is a file with the peer's public key, certificate or SEC 1 point.
    """
    files = OutputFiles({"shared_secret": out}, force)
    done = client.ecdh(key, version, read_point(peer, "peer"), engine=engine)
    files.write(shared_secret=done.shared_secret)
    print_outcome({}, files, done.report, as_json)
