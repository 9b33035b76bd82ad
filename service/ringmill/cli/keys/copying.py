"""`ringmill keys copy`: backs up, restores or moves a key store, with no server."""

import json
import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from ringmill.cli import options, serve
from ringmill.cli.signals import clean_up_on_sigterm
from ringmill.errors import DataLossError

if TYPE_CHECKING:
    from ringmill.keys.backup.copying import Copy
    from ringmill.keys.places import Place

_PIPE = "-"


@click.command()
@click.option(
    "--from",
    "source",
    metavar="FILE|URL",
    help="Read the keys from this store, or from standard input if it is -. Default: the "
    "server's store.",
)
@click.option(
    "--to",
    "target",
    metavar="FILE|URL",
    help="Write the keys to this store, which must hold none yet, or to standard output if it "
    "is -. Default: the server's store.",
)
@click.option(
    "--no-open", is_flag=True, help="Do not check that the master key can decrypt the keys."
)
@serve.store_settings
@serve.config_setting
@options.as_json
def copy(
    source: str | None,
    target: str | None,
    no_open: bool,
    config: Path | None,
    as_json: bool,
    **flags: object,
) -> None:
    """Back up, restore or move the key store, and check the copy.

    It needs no running server. It finds the server's store and master key as `serve` does.
    """
    # Imported here, so that client commands start without SQLAlchemy.
    from ringmill.keys.backup.copying import copy_store
    from ringmill.keys.places import Place
    from ringmill.server.settings import load_key_location

    if source is None and target is None:
        raise click.UsageError("give --to to back the store up, or --from to restore it")
    location = load_key_location(config, serve.given_settings(flags))
    masters = location.master_keys() if location.has_master_keys and not no_open else None

    def find(text: str | None, flag: str) -> Place:
        if text == _PIPE:
            return _stand_in_for_pipe(flag)
        return Place.of(location) if text is None else Place.parse(text, flag)

    clean_up_on_sigterm()
    try:
        new, old = find(target, "--to"), find(source, "--from")
        made = copy_store(old, new, masters, make_folder=target is None)
        if target == _PIPE and new.file:
            _send(new.file)
    except DataLossError as error:
        raise click.ClickException(
            f"{error.message}. No copy was made; --no-open copies the store as it is"
        ) from None
    except OSError as error:
        raise click.ClickException(f"cannot pass the store on: {error.strerror}") from None
    names = {"from": click.format_filename(str(old)), "to": click.format_filename(str(new))}
    report = json.dumps(names | asdict(made), indent=2) if as_json else _describe(made, names)
    click.echo(report, err=target == _PIPE)
    if not made.opened:
        why = "you gave --no-open" if no_open else "no master key was found; give --master-key-file"
        click.echo(f"Warning: the copy's keys were not opened, because {why}.", err=True)


def _describe(made: "Copy", names: dict[str, str]) -> str:
    checked = "the rows are equal" + (", and every version opens" if made.opened else "")
    lines = names | {
        "keys": made.keys,
        "versions": made.versions,
        "checked": checked,
        "needs master key": f"{', '.join(made.master_key_ids)} (not in the copy)",
    }
    return "\n".join(f"{label}: {value}" for label, value in lines.items())


def _stand_in_for_pipe(flag: str) -> "Place":
    """SQLite needs a file. This one lasts as long as the command."""
    from ringmill.keys.places import Place

    is_input = flag == "--from"
    if (sys.stdin if is_input else sys.stdout).isatty():
        raise click.UsageError(f"{flag} {_PIPE} needs a pipe or a file, not a terminal")
    folder = click.get_current_context().with_resource(TemporaryDirectory(prefix="ringmill-"))
    path = Path(folder, "keys.db")
    if is_input:
        with path.open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
    return Place(path, label="standard input" if is_input else "standard output")


def _send(path: Path) -> None:
    with path.open("rb") as file:
        shutil.copyfileobj(file, sys.stdout.buffer)
    sys.stdout.buffer.flush()
