"""The options and the output that the lab's commands share."""

from collections.abc import Callable
from functools import partial, wraps
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from ringmill.cli import options
from ringmill.cli.files.plots import PlotFile, plot_option
from ringmill.cli.printing import print_json
from ringmill_accel.engines import find_module
from ringmill_accel.lab.clocks import Clocks, GivenClocks
from ringmill_accel.lab.measurement import Method
from ringmill_accel.lab.report import LabReport

Callback = Callable[..., None]
Decorator = Callable[[Callback], Callback]

_MEGAHERTZ = options.Number(0.001, 100_000)

engine_argument = click.argument("engine", type=options.as_name)
engines_option = partial(
    click.option, "--engine", "-e", "engines", metavar="NAME", type=options.as_name, multiple=True
)
liberty_option = partial(
    click.option, "--liberty", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0),
    default=0,
    help="Seed the random generator that chooses the inputs.",
)


def show_progress(stage: str) -> None:
    """On standard error, so that `--json` can be piped."""
    click.echo(stage, err=True)


def require_extra(*modules: str) -> None:
    if missing := [module for module in modules if not find_spec(module)]:
        raise click.ClickException(
            f"this command needs {' and '.join(missing)}: pip install 'ringmill[lab]'"
        )


def design_arguments(command: Callback) -> Callback:
    """Gives the command a `design`: an engine's, or a bare module."""

    @wraps(command)
    def with_design(engine: tuple[str, ...], top: str, clock: str, **arguments: Any) -> None:
        command(design=find_module(engine, top, clock), **arguments)

    return options.with_options(
        with_design,
        click.argument("engine", type=options.as_name, nargs=-1, required=True),
        click.option(
            "--top",
            metavar="MODULE",
            default="",
            help="When ENGINE is source files, name the top module if more than one could "
            "be the top.",
        ),
        click.option(
            "--clock",
            metavar="PIN",
            default="",
            help="When ENGINE is source files, name the clock pin if its name is not like clk or "
            "clock.",
        ),
    )


def _read_clocks(
    context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]
) -> GivenClocks:
    """A variant's name may hold `=` too, so the clock is what follows the last."""
    parts = (text.rpartition("=") for text in texts)
    return [
        (name.strip() if equals else None, _MEGAHERTZ.convert(mhz, parameter, context))
        for name, equals, mhz in parts
    ]


def method_options(command: Callback) -> Callback:
    """Gives the command a `method`."""

    @wraps(command)
    def with_method(clock_mhz: GivenClocks, area: bool, seed: int, **arguments: Any) -> None:
        if area:
            require_extra("pyosys")
        clocks = Clocks(clock_mhz, may_time=area, progress=show_progress)
        command(method=Method(clocks, area, seed, show_progress), **arguments)

    return options.with_options(
        with_method,
        click.option(
            "--clock-mhz",
            metavar="[ENGINE=]MHZ",
            multiple=True,
            callback=_read_clocks,
            help="Use this clock frequency for every core or, with ENGINE=, for that core only. "
            "Repeatable.",
        ),
        click.option(
            "--area/--no-area",
            default=True,
            help="Synthesize each core to count its gates and find its highest clock. A "
            "large core's first synthesis takes minutes. Default: on.",
        ),
        seed_option,
    )


class Output:
    """Where a report goes. It is made before the work, so a bad `--plot` is noticed at once."""

    def __init__(self, as_json: bool, plot: Path | None = None, force: bool = False) -> None:
        self.plot = PlotFile(plot, force) if plot else None
        self.force = force
        self.as_json = as_json

    def show(self, report: LabReport) -> None:
        """Also sets the exit status."""
        if self.as_json:
            print_json(report.document)
        else:
            report.print_tables()
        if self.plot and (picture := report.draw(self.plot.format)):
            self.plot.write(picture)
        for warning in report.warnings:
            click.echo(warning, err=True)
        if report.error:
            raise click.ClickException(report.error)
        if not report.passed:
            raise click.exceptions.Exit(1)


def output_options(plot: bool = False) -> Decorator:
    """Gives the command an `output`. With `plot`, it has `--plot` and `--force` beside `--json`."""
    drawing: tuple[Decorator, ...] = (plot_option, options.force) if plot else ()

    def decorate(command: Callback) -> Callback:
        @wraps(command)
        def with_output(
            as_json: bool, plot: Path | None = None, force: bool = False, **arguments: Any
        ) -> None:
            command(output=Output(as_json, plot, force), **arguments)

        return options.with_options(with_output, *drawing, options.as_json)

    return decorate
