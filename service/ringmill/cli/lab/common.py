"""What the lab's commands share."""

from importlib.util import find_spec

import click

from ringmill.cli.options import as_name

engine_argument = click.argument("engine", type=as_name)


def show_progress(stage: str) -> None:
    """On standard error, so that `--json` can be piped."""
    click.echo(stage, err=True)


def require_extra(*modules: str) -> None:
    if missing := [module for module in modules if not find_spec(module)]:
        raise click.ClickException(
            f"this command needs {' and '.join(missing)}: pip install 'ringmill[lab]'"
        )
