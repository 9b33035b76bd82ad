"""`ringmill modexp`, `field-multiply` and `point-multiply`."""

from collections.abc import Callable
from pathlib import Path

import click
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateNumbers, RSAPublicNumbers

from ringmill.api.endpoints import Fields
from ringmill.cli import options
from ringmill.cli.inputs import read_integer
from ringmill.cli.key_files import read_point, read_rsa_key
from ringmill.cli.outputs import OutputFiles
from ringmill.cli.printing import print_outcome
from ringmill.client import Client
from ringmill.client.arithmetic import IntegerReply, PointReply
from ringmill.text import write_hex_integer
from ringmill.v1.report_pb2 import Report

_FORMS = (
    "An INTEGER is 65537, 0x10001, 01:00:01, @FILE for a file that holds one of these, or raw:FILE "
    "for a file of big-endian bytes, as OpenSSL writes them."
)

_out = click.option(
    "--out",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the result to this private file instead of printing it.",
)
_raw = click.option("--raw", is_flag=True, help="Write bare bytes to --out, not hex.")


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


class _Output:
    def __init__(self, out: Path | None, raw: bool, force: bool, as_json: bool) -> None:
        if raw and not out:
            raise click.UsageError("--raw needs --out")
        self._files = OutputFiles({"result": out} if out else {}, force)
        self._raw = raw
        self._as_json = as_json

    def integer(self, reply: IntegerReply, **facts: str) -> None:
        text = write_hex_integer(reply.result)
        self._deliver(reply.result, text, {"result": text}, reply.report, facts)

    def point(self, reply: PointReply) -> None:
        """A file gets SEC 1's uncompressed form."""
        encoded = b"\0" if reply.infinity else b"\4" + reply.x + reply.y
        shown = {"x": write_hex_integer(reply.x), "y": write_hex_integer(reply.y)}
        self._deliver(encoded, encoded.hex(), shown, reply.report, {"infinity": reply.infinity})

    def _deliver(
        self, bare: bytes, text: str, shown: Fields, report: Report, facts: Fields
    ) -> None:
        self._files.write(result=bare if self._raw else f"{text}\n".encode())
        values = facts if self._files.paths else shown | facts
        print_outcome(values, self._files, report, self._as_json)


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
@_raw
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
    raw: bool,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Raise a base to a power, modulo a modulus. With a key this is raw RSA, with no padding."""
    output = _Output(out, raw, force, as_json)
    if key and exponent is None and modulus is None:
        numbers = read_rsa_key(key)
        half = "public" if isinstance(numbers, RSAPublicNumbers) else "private"
        output.integer(_raise_with_key(client, base, numbers, engine), operation=half)
    elif not key and exponent is not None and modulus is not None:
        output.integer(client.modexp(base, exponent, modulus, engine=engine))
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
@_raw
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
    raw: bool,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Multiply two elements of a field."""
    output = _Output(out, raw, force, as_json)
    product = client.field_multiply(
        a, b, field=field, modulus=modulus, polynomial=polynomial, engine=engine
    )
    output.integer(product)


@click.command(epilog=_FORMS)
@click.option(
    "--curve", metavar="NAME", type=options.as_name, required=True, help="Such as P-256 or K-163."
)
@_integer("scalar", "How many times to take the point.")
@click.option(
    "--point",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file with a public key, a certificate or a SEC 1 point.",
)
@_integer("x", "The point's first coordinate, instead of --point.", required=False)
@_integer("y", "Its second.", required=False)
@click.option("--generator", is_flag=True, help="Multiply the curve's generator.")
@_out
@_raw
@options.engine
@options.target
@options.force
@options.as_json
def point_multiply(
    curve: str,
    scalar: int,
    point: Path | None,
    x: int | None,
    y: int | None,
    generator: bool,
    out: Path | None,
    raw: bool,
    engine: str,
    client: Client,
    force: bool,
    as_json: bool,
) -> None:
    """Multiply a point on a named curve. --out gets the result as a SEC 1 point."""
    if bool(point) + generator + (x is not None) != 1 or (x is None) != (y is None):
        raise click.UsageError("give either --point, --x and --y, or --generator")
    output = _Output(out, raw, force, as_json)
    coordinates = None if x is None or y is None else (x, y)
    given = read_point(point, "point") if point else coordinates
    output.point(client.point_multiply(curve, scalar, given, engine=engine))
