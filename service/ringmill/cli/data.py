"""`ringmill encrypt`, `decrypt` and `rewrap`, for small data."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import click

from ringmill import envelope
from ringmill.cli import options
from ringmill.cli.files.inputs import RAW, Decoded, decode
from ringmill.cli.files.key_files import read_kem_key
from ringmill.cli.kem import DEFAULT_ALGORITHM, algorithm_option
from ringmill.cli.printing import ByteOutput
from ringmill.client import Client
from ringmill.constants import MAX_PLAINTEXT_BYTES
from ringmill_accel import ALGORITHMS, Algorithm, InvalidArgumentError, TooLargeError
from ringmill_common.files import read_file

_HPKE_KEMS = (DEFAULT_ALGORITHM, *(kem for kem in ALGORITHMS if kem.hpke_id))
_LONGEST_CIPHERTEXT_FILE = 4 * MAX_PLAINTEXT_BYTES
"""Enough for hex, with its line ends."""

_SHARED = (
    click.argument("file", type=click.File("rb"), default="-"),
    click.option(
        "--context",
        metavar="TEXT",
        help="Set the context: UTF-8 text that must be the same for encryption and decryption.",
    ),
    click.option(
        "--context-file", type=options.FILE, help="Use this file's exact bytes as the context."
    ),
    options.optional_out,
    options.engine,
    options.target,
    options.force,
    options.as_json,
)


def _shared_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return options.with_options(command, *_SHARED)


@click.command()
@click.option(
    "--key",
    metavar="NAME",
    type=options.as_name,
    help="Use the key that the server stores under this name.",
)
@click.option(
    "--public-key",
    type=options.FILE,
    help="Encrypt with the exported public key in this file, which needs no server.",
)
@algorithm_option
@options.as_base64
@_shared_options
def encrypt(
    file: BinaryIO,
    key: str | None,
    public_key: Path | None,
    algorithm: Algorithm | None,
    as_text: bool,
    context: str | None,
    context_file: Path | None,
    out: Path | None,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Encrypt FILE, or standard input, of up to 1 MiB.

    For a larger file, use the age tool with a recipient from `ringmill keys export --age`.
    """
    if (key is None) == (public_key is None):
        raise click.UsageError("give either --key or --public-key")
    if (public_key and engine) or (algorithm and not public_key):
        raise click.UsageError("--engine goes only with --key, and --algorithm with --public-key")
    output, info = ByteOutput("ciphertext", out, force, as_json), _context(context, context_file)
    plaintext = file.read(MAX_PLAINTEXT_BYTES + 1)
    envelope.check_plaintext_size(len(plaintext), "the input")
    if public_key:
        kem, bare = read_kem_key(public_key, "public_key", algorithm, _HPKE_KEMS)
        ciphertext = envelope.encrypt(kem, bare, plaintext, info)
        fingerprint = envelope.fingerprint_of(bare).hex()
        output.write(ciphertext, as_text, None, algorithm=kem.name, fingerprint=fingerprint)
    else:
        done = client.encrypt(key or "", plaintext, info, engine=engine)
        output.write(done.ciphertext, as_text, done.report, key_version=done.key_version)


@click.command()
@options.stored_key
@_shared_options
def decrypt(
    file: BinaryIO,
    key: str,
    context: str | None,
    context_file: Path | None,
    out: Path | None,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Decrypt FILE, or standard input. The ciphertext may be raw bytes, base64 or hex."""
    output, info = ByteOutput("plaintext", out, force, as_json), _context(context, context_file)
    done = client.decrypt(key, _read_ciphertext(file).value, info, engine=engine)
    output.write(done.plaintext, False, done.report, key_version=done.key_version)


@click.command()
@options.stored_key
@options.as_base64
@_shared_options
def rewrap(
    file: BinaryIO,
    key: str,
    as_text: bool,
    context: str | None,
    context_file: Path | None,
    out: Path | None,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Move a ciphertext to its key's newest enabled version.

    The ciphertext is read from FILE, or from standard input. If it is given as text, the result is
    written as base64.
    """
    output, info = ByteOutput("ciphertext", out, force, as_json), _context(context, context_file)
    form, ciphertext = _read_ciphertext(file)
    done = client.rewrap(key, ciphertext, info, engine=engine)
    output.write(done.ciphertext, as_text or form != RAW, done.report, key_version=done.key_version)


def _context(text: str | None, path: Path | None) -> bytes:
    if text is not None and path:
        raise click.UsageError("give --context or --context-file, but not both")
    return read_file(path) if path else (text or "").encode(errors="surrogateescape")


def _read_ciphertext(file: BinaryIO) -> Decoded:
    content = file.read(_LONGEST_CIPHERTEXT_FILE + 1)
    if content.lstrip().startswith((b"age-encryption.org/", b"-----BEGIN AGE")):
        raise InvalidArgumentError(
            "this is a file of age's; `age --decrypt` opens it, with the identity from "
            "`ringmill keys age-identity`"
        )
    if len(content) > _LONGEST_CIPHERTEXT_FILE:
        raise TooLargeError("the input is too long for a ciphertext, which holds at most 1 MiB")
    return decode(content, "the input", "ciphertext")
