"""`ringmill modexp`, `field-multiply` and `point-multiply`."""

from collections.abc import Callable
from pathlib import Path

import click
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateNumbers, RSAPublicNumbers

from ringmill.api.endpoints import Fields
from ringmill.cli import options
from ringmill.cli.files.inputs import read_integer
from ringmill.cli.files.key_files import read_point, read_rsa_key
from ringmill.cli.files.outputs import OutputFiles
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
    type=options.FILE,
    help="Write the result to this file, which only you can read, instead of printing it.",
)
_raw = click.option("--raw", is_flag=True, help="Write raw bytes to the --out file instead of hex.")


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
@_integer("base", "Raise this number to the power.")
@_integer("exponent", "Raise the base to this power.", required=False)
@_integer("modulus", "Reduce the result modulo this number.", required=False)
@click.option(
    "--key",
    type=options.FILE,
    help="Take the exponent and the modulus from this RSA key or certificate. With a private "
    "key, the private exponent is used.",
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
@_integer("a", "Use this field element as the first factor.")
@_integer("b", "Use this field element as the second factor.")
@click.option(
    "--field",
    metavar="NAME",
    type=options.as_name,
    default="",
    help="Multiply in this named field, such as P-256.",
)
@_integer("modulus", "Multiply modulo this number, instead of naming a --field.", required=False)
@_integer(
    "polynomial",
    "Multiply in GF(2^m), modulo the polynomial whose coefficients are this number's "
    "bits, instead of naming a --field.",
    required=False,
)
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
    "--curve",
    metavar="NAME",
    type=options.as_name,
    required=True,
    help="Use this named curve, such as P-256 or K-163.",
)
@_integer("scalar", "Multiply the point by this number.")
@click.option(
    "--point",
    type=options.FILE,
    help="Read the point from this file, which holds a public key, a certificate or a SEC 1 point.",
)
@_integer(
    "x", "Give the point's x coordinate. Use it with --y, instead of --point.", required=False
)
@_integer("y", "Give the point's y coordinate.", required=False)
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
    """Multiply a point on a named curve by a scalar.

    With --out, the result is written as a SEC 1 point.
    """
    if bool(point) + generator + (x is not None) != 1 or (x is None) != (y is None):
        raise click.UsageError("give either --point, --x and --y, or --generator")
    output = _Output(out, raw, force, as_json)
    coordinates = None if x is None or y is None else (x, y)
    given = read_point(point, "point") if point else coordinates
    output.point(client.point_multiply(curve, scalar, given, engine=engine))
