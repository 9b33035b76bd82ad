"""`ringmill engines` and `algorithms`."""

import click

from ringmill.cli import options
from ringmill.cli.printing import plain, print_json
from ringmill.client import Client
from ringmill_accel.lab.tables import print_table


@click.command()
@options.target
@options.as_json
def engines(client: Client, as_json: bool) -> None:
    """List the server's engines, which run its requests. The first is the default."""
    listed = client.engines()
    if as_json:
        print_json({"engines": [plain(engine) for engine in listed]})
        return
    rows = [
        (
            engine.name,
            engine.kind,
            _clock(engine.clock_mhz, engine.clock_timed),
            ", ".join(engine.operations),
            len(engine.algorithms),
            "yes" if engine.healthy else "no",
        )
        for engine in listed
    ]
    print_table(("engine", "kind", "clock", "operations", "KEMs", "healthy"), rows)
    click.echo()
    notes = [
        (each.name, ": ".join(filter(None, (each.description, each.reason)))) for each in listed
    ]
    print_table(("engine", "description"), notes)


@click.command()
@options.target
@options.as_json
def algorithms(client: Client, as_json: bool) -> None:
    """List the server's KEMs, with their sizes in bytes."""
    listed = client.algorithms()
    if as_json:
        print_json({"algorithms": [plain(kem) for kem in listed]})
        return
    rows = [
        (
            kem.name,
            kem.standard or "none",
            kem.nist_level,
            kem.public_key_size,
            kem.private_key_size,
            kem.ciphertext_size,
        )
        for kem in listed
    ]
    print_table(("algorithm", "standard", "level", "public key", "private key", "ciphertext"), rows)


def _clock(mhz: float, timed: bool) -> str:
    return f"{mhz:g} MHz, {'timed' if timed else 'assumed'}" if mhz else ""
