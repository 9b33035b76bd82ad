"""`ringmill token`."""

import json
import secrets

import click

from ringmill.cli import options
from ringmill.credentials import hash_token


@click.command()
@options.as_json
def token(as_json: bool) -> None:
    """Make a random access token, and print it with its hash.

    Give the token to a client, and put the hash in the server's config file.
    """
    secret = f"ringmill_{secrets.token_urlsafe(32)}"
    if as_json:
        click.echo(json.dumps({"token": secret, "sha256": hash_token(secret)}))
    else:
        click.echo(secret)
        click.echo(f'sha256 = "{hash_token(secret)}"', err=True)
