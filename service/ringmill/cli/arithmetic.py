"""`ringmill modexp` and `field-multiply`."""

from collections.abc import Callable
from pathlib import Path

import click
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateNumbers, RSAPublicNumbers

from ringmill.cli import options
from ringmill.cli.inputs import read_integer
from ringmill.cli.key_files import read_rsa_key
from ringmill.cli.outputs import OutputFiles
from ringmill.cli.printing import print_outcome
from ringmill.client import Client
from ringmill.client.arithmetic import IntegerReply
from ringmill.text import write_hex_integer

_FORMS = "An INTEGER is 65537, 0x10001, 01:00:01, or @FILE for a file that holds one of these."

_out = click.option(
    "--out",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the result to this private file instead of printing it.",
)


def _integer(
    name: str, meaning: str, required: bool = True
) -> Callable[[options.Command], options.Command]:
    return click.option(
        f"--{name}",
        metavar="INTEGER",
        required=required,
        callback=lambda context, parameter, text: (
            None if text is None else read_integer(text, name)
        ),
        help=meaning,
    )


def _deliver(reply: IntegerReply, files: OutputFiles, as_json: bool, **facts: str) -> None:
    result = write_hex_integer(reply.result)
    files.write(result=f"{result}\n".encode())
    print_outcome(
        facts if files.paths else {"result": result} | facts, files, reply.report, as_json
    )


@click.command(epilog=_FORMS)
@_integer("base", "The number to raise.")
@_integer("exponent", "The power to raise it to.", required=False)
@_integer("modulus", "The modulus.", required=False)
@click.option(
    "--key",
    type=click.Path(dir_okay=False, path_type=Path),
    help="An RSA key or certificate, instead of both. A private key does the private operation.",
)
@_out
@options.engine
@options.target
@options.force
@options.as_json
def modexp(
    base: int,
    exponent: int | None,
    modulus: int | None,
    key: Path | None,
    out: Path | None,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Raise a base to a power, modulo a modulus. With a key this is raw RSA, with no padding."""
    files = OutputFiles({"result": out} if out else {}, force)
    if key and exponent is None and modulus is None:
        numbers = read_rsa_key(key)
        half = "public" if isinstance(numbers, RSAPublicNumbers) else "private"
        _deliver(_raise_with_key(client, base, numbers, engine), files, as_json, operation=half)
    elif not key and exponent is not None and modulus is not None:
        _deliver(client.modexp(base, exponent, modulus, engine=engine), files, as_json)
    else:
        raise click.UsageError("give either --exponent and --modulus, or --key")


def _raise_with_key(
    client: Client, base: int, key: RSAPublicNumbers | RSAPrivateNumbers, engine: str
) -> IntegerReply:
    if isinstance(key, RSAPublicNumbers):
        return client.modexp(base, key.e, key.n, engine=engine)
    public = key.public_numbers
    return client.modexp(
        base, key.d, public.n, factors=(key.p, key.q), public_exponent=public.e, engine=engine
    )


@click.command(epilog=_FORMS)
@_integer("a", "One factor.")
@_integer("b", "The other factor.")
@click.option(
    "--field",
    metavar="NAME",
    type=options.as_name,
    default="",
    help="A named field, such as P-256.",
)
@_integer("modulus", "The modulus, instead of --field.", required=False)
@_integer("polynomial", "The bits of GF(2^m)'s polynomial, instead of --field.", required=False)
@_out
@options.engine
@options.target
@options.force
@options.as_json
def field_multiply(
    a: int,
    b: int,
    field: str,
    modulus: int | None,
    polynomial: int | None,
    out: Path | None,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Multiply two elements of a field."""
    files = OutputFiles({"result": out} if out else {}, force)
    product = client.field_multiply(
        a, b, field=field, modulus=modulus, polynomial=polynomial, engine=engine
    )
    _deliver(product, files, as_json)
