"""`ringmill keygen`, `encaps` and `decaps`."""

from pathlib import Path

import click

from ringmill.cli import options
from ringmill.cli.files.inputs import decode, read_bytes
from ringmill.cli.files.key_files import read_kem_key
from ringmill.cli.files.outputs import OutputFiles
from ringmill.cli.printing import print_outcome
from ringmill.client import Client
from ringmill_accel import (
    Algorithm,
    InvalidArgumentError,
    KeyType,
    find_algorithm,
    find_key_algorithm,
)

DEFAULT_ALGORITHM = find_algorithm("ML-KEM-768")

algorithm_option = click.option(
    "--algorithm",
    "-a",
    metavar="NAME",
    callback=lambda context, parameter, name: None if name is None else find_algorithm(name),
    help="Use this KEM; `ringmill algorithms` lists them. Default: the key's algorithm if the "
    f"key names one, or else {DEFAULT_ALGORITHM.name}.",
)
_out = click.option(
    "--out",
    "-o",
    metavar="NAME",
    required=True,
    help="Write the output files to this path, with a suffix added for each file.",
)
_key = click.option(
    "--key",
    metavar="NAME",
    type=options.as_name,
    help="Use the key that the server stores under this name, instead of a key file.",
)
_key_version = click.option(
    "--key-version",
    type=options.VERSION,
    metavar="N",
    help="Use this version of the stored key that --key names.",
)


@click.command()
@_out
@algorithm_option
@options.engine
@options.target
@options.force
@options.as_json
def keygen(
    out: str, algorithm: Algorithm | None, engine: str, client: Client, force: bool, as_json: bool
) -> None:
    """Make a KEM key pair.

    With --out NAME, the public key goes to NAME.pub and the private key to NAME.key.
    """
    name = (algorithm or DEFAULT_ALGORITHM).name
    files = OutputFiles.with_stem(out, force, public_key=".pub", private_key=".key")
    keys = client.keygen(name, engine=engine)
    files.write(public_key=keys.public_key, private_key=keys.private_key)
    print_outcome({"algorithm": name}, files, keys.report, as_json)


@click.command()
@click.argument("public_key", type=options.FILE, required=False)
@_key
@_key_version
@_out
@algorithm_option
@options.engine
@options.target
@options.force
@options.as_json
def encaps(
    public_key: Path | None,
    key: str | None,
    key_version: int | None,
    out: str,
    algorithm: Algorithm | None,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Make a shared secret, and a ciphertext that carries it.

    With --out NAME, the secret goes to NAME.secret and the ciphertext to NAME.ct.
    """
    kem, bare = _choose_key(client, public_key, "public_key", key, algorithm)
    files = OutputFiles.with_stem(out, force, ciphertext=".ct", shared_secret=".secret")
    sent = client.encaps(kem.name, bare, key=key or "", key_version=key_version, engine=engine)
    files.write(ciphertext=sent.ciphertext, shared_secret=sent.shared_secret)
    stored = {"key": key, "key_version": sent.key_version, "fingerprint": sent.fingerprint.hex()}
    print_outcome({"algorithm": kem.name, **(stored if key else {})}, files, sent.report, as_json)


@click.command()
@click.argument("paths", metavar="[PRIVATE_KEY] CIPHERTEXT", type=options.FILE, nargs=-1)
@_key
@_key_version
@click.option(
    "--fingerprint",
    metavar="HEX",
    type=lambda text: decode(text.encode(errors="replace"), "--fingerprint", "it").value,
    help="Give the key fingerprint that encaps printed. The server refuses a key version whose "
    "fingerprint differs.",
)
@_out
@algorithm_option
@options.engine
@options.target
@options.force
@options.as_json
def decaps(
    paths: tuple[Path, ...],
    key: str | None,
    key_version: int | None,
    fingerprint: bytes | None,
    out: str,
    algorithm: Algorithm | None,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Recover the shared secret from a ciphertext.

    With --out NAME, the secret goes to NAME.secret. The private key may be given as its seed.
    """
    if len(paths) != (1 if key else 2):
        raise click.UsageError("give PRIVATE_KEY and CIPHERTEXT, or --key and CIPHERTEXT")
    if fingerprint == b"":  # The server would take it for none, and skip the check.
        raise click.UsageError("--fingerprint is empty; give the one that encaps printed")
    kem, bare = _choose_key(client, None if key else paths[0], "private_key", key, algorithm)
    sent = read_bytes(paths[-1], "ciphertext", kem.name, kem.ciphertext_size)
    files = OutputFiles.with_stem(out, force, shared_secret=".secret")
    received = client.decaps(
        kem.name,
        bare,
        sent,
        key=key or "",
        key_version=key_version,
        fingerprint=fingerprint or b"",
        engine=engine,
    )
    files.write(shared_secret=received.shared_secret)
    print_outcome({"algorithm": kem.name}, files, received.report, as_json)


def _choose_key(
    client: Client, path: Path | None, field: str, stored: str | None, algorithm: Algorithm | None
) -> tuple[Algorithm, bytes]:
    """The KEM, and the key's bytes, of which a stored key has none."""
    if path and not stored:
        return read_kem_key(path, field, algorithm, [DEFAULT_ALGORITHM])
    if stored and not path:
        found = algorithm or find_key_algorithm(client.get_key(stored).algorithm)
        if isinstance(found, KeyType):
            raise InvalidArgumentError(
                f"the key {stored} is for {found.name}, and this needs a KEM's key"
            )
        return found, b""
    raise click.UsageError(f"give either {field.upper()} or --key")
