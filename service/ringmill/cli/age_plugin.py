"""`age-plugin-ringmill`: age asks it for a file's key, and it asks the server.

The protocol is c2sp.org/age-plugin.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click

from ringmill.cli import options
from ringmill.cli.files import age
from ringmill.client import Client
from ringmill.constants import MAX_BATCH_ITEMS
from ringmill.errors import KeyStateError, NotFoundError, PermissionDeniedError
from ringmill.text import read_base64, write_base64
from ringmill_accel import InvalidArgumentError, RingmillError

_STANZA_TYPE = "mlkem768x25519"
_INFO = b"age-encryption.org/mlkem768x25519"
_SUITE = "HKDF-SHA256", "ChaCha20-Poly1305"
_BODY_COLUMNS = 64
_TIMEOUT_SECONDS = 30
_RETRIES = 2


class _Stanza(NamedTuple):
    words: list[str]
    body: bytes


def _receive() -> _Stanza:
    words, lines = sys.stdin.readline().split(), [sys.stdin.readline().strip()]
    if words[:1] != ["->"]:
        raise click.ClickException("standard input does not speak age's protocol for plug-ins")
    while len(lines[-1]) == _BODY_COLUMNS:
        lines.append(sys.stdin.readline().strip())
    return _Stanza(words[1:], read_base64("".join(lines), "a stanza"))


def _send(command: str, body: bytes = b"") -> None:
    digits = write_base64(body).rstrip("=")
    # The last line is always short, even if that leaves it empty.
    starts = range(0, len(digits) + 1, _BODY_COLUMNS)
    click.echo("\n".join([f"-> {command}", *(digits[at : at + _BODY_COLUMNS] for at in starts)]))


@click.command()
@options.destination
def _connect(destination: options.Destination) -> Client:
    """Run with no arguments, it reads the same variables as `ringmill` does."""
    target, token, tls = destination
    return Client(target, token=token, tls=tls, timeout=_TIMEOUT_SECONDS, retries=_RETRIES)


def _file_keys(stanzas: Sequence[_Stanza]) -> Iterator[tuple[str, bytes]]:
    """Each file's index and key, where one of the identities opens it."""
    names, files = [], defaultdict(list)
    for words, body in stanzas:
        match words:
            case ["add-identity", identity]:
                names.append(age.key_name(identity))
            case ["recipient-stanza", index, kind, enc] if kind == _STANZA_TYPE:
                files[index].append(read_base64(enc, "a stanza") + body)
    if not files:
        return
    with _connect.main([], standalone_mode=False) as client:
        for index, messages in files.items():
            if file_key := _try_each(client, names, messages):
                yield index, file_key


def _try_each(client: Client, names: Sequence[str], messages: Sequence[bytes]) -> bytes | None:
    """An unusable key gets a message. After an error, age would try no other identity."""
    for name in names:
        try:
            if file_key := next(_open(client, name, messages), None):
                return file_key
        except (KeyStateError, NotFoundError, PermissionDeniedError) as refusal:
            _send("msg", refusal.message.encode())
            _receive()
    return None


def _open(client: Client, name: str, messages: Sequence[bytes]) -> Iterator[bytes]:
    """A stanza does not say which key it is for, so each enabled version is tried, newest first."""
    for key in reversed(client.list_key_versions(name)):
        if key.state != "enabled":
            continue
        for start in range(0, len(messages), MAX_BATCH_ITEMS):
            some = messages[start : start + MAX_BATCH_ITEMS]
            for result in client.batch_hpke_open(name, key.version, *_SUITE, some, _INFO).results:
                if not isinstance(result, RingmillError):
                    yield result.plaintext
                elif not isinstance(result, InvalidArgumentError):
                    raise result


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--age-plugin", "mode", metavar="MODE", help="age sets this option when it starts the plug-in."
)
def main(mode: str | None) -> None:
    """Let age decrypt files with a key that a Ringmill server stores.

    age starts this program when you give it an identity from `ringmill keys age-identity`. The
    program finds the server through RINGMILL_TARGET, RINGMILL_TOKEN and the other environment
    variables that `ringmill` reads.
    """
    if mode != "identity-v1":
        raise click.UsageError(
            "this is for `age --decrypt --identity FILE` to run. To encrypt, give age the "
            "recipient from `ringmill keys export NAME --age`"
        )
    stanzas = []
    while (stanza := _receive()).words != ["done"]:
        stanzas.append(stanza)
    try:
        for index, file_key in _file_keys(stanzas):
            _send(f"file-key {index}", file_key)
            _receive()
    except (RingmillError, click.ClickException) as error:
        _send("error internal", error.message.encode())
        _receive()
    _send("done")
