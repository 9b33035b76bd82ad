"""`ringmill lab new` and `ringmill lab check`."""

import shlex
from pathlib import Path

import click

from ringmill.cli import options
from ringmill.cli.lab.common import engine_argument, require_extra, show_progress
from ringmill.cli.printing import print_json, print_table


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def new(folder: Path) -> None:
    """Write a small Montgomery multiplier and its manifest into FOLDER, to start from."""
    from ringmill_accel.lab.new import MANIFEST, write_example

    for path in write_example(folder):
        click.echo(f"Wrote {click.format_filename(path)}")
    manifest = shlex.quote(click.format_filename(folder / MANIFEST))
    click.echo(f"\nNext:\n  ringmill lab check {manifest}\n  ringmill serve --engine {manifest}")


@click.command()
@engine_argument
@click.option(
    "--seconds",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    show_default=True,
    help="Leave out an operation that would simulate for longer.",
)
@options.as_json
@click.pass_context
def check(context: click.Context, engine: str, seconds: float, as_json: bool) -> None:
    """Check a core's answers, handshakes and cycles. ENGINE is a manifest, or a core's name."""
    require_extra("pyverilator")
    from ringmill_accel.lab.check import Verdict, check_core

    findings = list(check_core(engine, seconds, show_progress))
    failure = next((each for each in findings if each.verdict is Verdict.FAILED), None)
    if as_json:
        print_json({"passed": not failure, "checks": [each._asdict() for each in findings]})
    else:
        # A failure's numbers can be long, and are left whole for copying.
        rows = [each._replace(detail="") if each is failure else each for each in findings]
        print_table(("check", "verdict", "detail"), rows)
        if failure:
            click.echo(f"\n{failure.check}: {failure.detail}")
    context.exit(1 if failure else 0)
