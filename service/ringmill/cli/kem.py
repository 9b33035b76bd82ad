"""`ringmill keygen`, `encaps` and `decaps`."""

from pathlib import Path

import click

from ringmill.cli import options
from ringmill.cli.inputs import read_bytes
from ringmill.cli.outputs import OutputFiles
from ringmill.cli.printing import print_outcome
from ringmill.client import Client
from ringmill_accel import Algorithm, find_algorithm

_FILE = click.Path(dir_okay=False, path_type=Path)

_algorithm = click.option(
    "--algorithm",
    "-a",
    metavar="NAME",
    default="ML-KEM-768",
    show_default=True,
    callback=lambda context, parameter, name: find_algorithm(name),
    help="The KEM. `ringmill algorithms` lists them.",
)
_out = click.option(
    "--out", "-o", metavar="NAME", required=True, help="The files' path, without their suffixes."
)


@click.command()
@_out
@_algorithm
@options.engine
@options.target
@options.force
@options.as_json
def keygen(
    out: str, algorithm: Algorithm, engine: str, client: Client, force: bool, as_json: bool
) -> None:
    """Make a key pair: NAME.pub, and the private NAME.key."""
    files = OutputFiles.with_stem(out, force, public_key=".pub", private_key=".key")
    keys = client.keygen(algorithm.name, engine=engine)
    files.write(public_key=keys.public_key, private_key=keys.private_key)
    print_outcome({"algorithm": algorithm.name}, files, keys.report, as_json)


@click.command()
@click.argument("public_key", type=_FILE)
@_out
@_algorithm
@options.engine
@options.target
@options.force
@options.as_json
def encaps(
    public_key: Path,
    out: str,
    algorithm: Algorithm,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Make a shared secret, NAME.secret, and its ciphertext for the key's owner, NAME.ct."""
    key = read_bytes(public_key, "public_key", algorithm.name, algorithm.public_key_size)
    files = OutputFiles.with_stem(out, force, ciphertext=".ct", shared_secret=".secret")
    sent = client.encaps(algorithm.name, key, engine=engine)
    files.write(ciphertext=sent.ciphertext, shared_secret=sent.shared_secret)
    print_outcome({"algorithm": algorithm.name}, files, sent.report, as_json)


@click.command()
@click.argument("private_key", type=_FILE)
@click.argument("ciphertext", type=_FILE)
@_out
@_algorithm
@options.engine
@options.target
@options.force
@options.as_json
def decaps(
    private_key: Path,
    ciphertext: Path,
    out: str,
    algorithm: Algorithm,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Recover a ciphertext's shared secret, as NAME.secret. The private key may be a seed."""
    name = algorithm.name
    key = read_bytes(
        private_key, "private_key", name, algorithm.private_key_size, algorithm.seed_size
    )
    sent = read_bytes(ciphertext, "ciphertext", name, algorithm.ciphertext_size)
    files = OutputFiles.with_stem(out, force, shared_secret=".secret")
    received = client.decaps(name, key, sent, engine=engine)
    files.write(shared_secret=received.shared_secret)
    print_outcome({"algorithm": name}, files, received.report, as_json)
