"""The `ringmill` command."""

import sys
from contextlib import suppress
from typing import Any

import click

from ringmill.cli import arithmetic, data, kem, keys, lab, listings, load, serve, signing, token
from ringmill_accel import RingmillError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RingmillError as error:
            raise click.ClickException(error.message) from None
        except BrokenPipeError:
            raise  # click ends quietly, as a pipeline expects.
        except OSError as error:
            _drop_unwritable_output()
            raise click.ClickException(str(error)) from None


def _drop_unwritable_output() -> None:
    """Or else Python would try it again at exit, and report that failure too."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()


@click.group(
    cls=_Commands,
    commands=[
        serve.serve,
        token.token,
        data.encrypt,
        data.decrypt,
        data.rewrap,
        signing.sign,
        signing.ecdh,
        kem.keygen,
        kem.encaps,
        kem.decaps,
        keys.keys,
        arithmetic.modexp,
        arithmetic.field_multiply,
        arithmetic.point_multiply,
        listings.engines,
        listings.algorithms,
        lab.lab,
        load.load,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="ringmill")
def main() -> None:
    """Run post-quantum KEMs, RSA and ECC arithmetic, in software or on simulated accelerators.

    `ringmill serve` starts a server, and `ringmill lab` measures accelerators without one. Most
    other commands send requests to a running server.
    """
