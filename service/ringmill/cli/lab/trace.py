"""`ringmill lab trace`."""

import re
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ringmill.cli import options
from ringmill.cli.lab import measuring
from ringmill.cli.lab.common import engine_argument, show_progress
from ringmill.cli.lab.measuring import Report
from ringmill.cli.outputs import OutputFiles
from ringmill.cli.plots import PlotFile, plot_option
from ringmill.cli.printing import print_json, print_table
from ringmill_accel import EngineFaultError, find_design

if TYPE_CHECKING:
    from ringmill_accel.lab.trace import Trace

_MAX_CYCLES = 2**62
# For the cores that cannot do what `compare` runs by default.
_USUAL_BY_COMMAND_SET: dict[str, dict[str, object]] = {
    "ntru": {"algorithm": "NTRU-HPS-2048-509"},
    "montgomery": {"ring": "cyclic", "n": 503, "q": 256},
}


@click.command()
@engine_argument
@click.argument("operation", type=options.as_name)
@measuring.work_options
@click.option(
    "--out",
    "--vcd",
    "-o",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="The waveform. Default: ENGINE-OPERATION.vcd; or, with --plot, none.",
)
@plot_option
@click.option(
    "--first-cycle",
    metavar="N",
    type=click.IntRange(0, _MAX_CYCLES),
    default=0,
    help="Where the waveform and the picture start.",
)
@click.option(
    "--cycles",
    metavar="N",
    type=click.IntRange(1, _MAX_CYCLES),
    default=_MAX_CYCLES,
    help="How many cycles they show. Default: all.",
)
@click.option(
    "--max-mb",
    type=click.IntRange(1, 2000),
    default=100,
    show_default=True,
    help="The waveform stops at this many megabytes.",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Of the inputs.")
@options.force
@options.as_json
def trace(
    engine: str,
    operation: str,
    out: Path | None,
    plot: Path | None,
    first_cycle: int,
    cycles: int,
    max_mb: int,
    seed: int,
    force: bool,
    as_json: bool,
    **work_flags: object,
) -> None:
    """Write one operation's waveform, or draw when each unit works.

    ENGINE is a core, a variant or a manifest's path. OPERATION and its options are those of
    `compare`. The exit status is 1 if the answer is wrong.
    """
    from ringmill_accel.lab import trace as tracing

    design = find_design(engine)
    usual = _USUAL_BY_COMMAND_SET.get(design.command_set)
    work = measuring.choose_work(operation, work_flags, usual)
    if not out and not plot:
        out = Path(re.sub(r"[:,=]", "-", f"{design.name}-{work.operation}.vcd"))
    if out and plot and out.resolve() == plot.resolve():
        raise click.UsageError("--out and --plot name the same file")
    plot_file = PlotFile(plot, force) if plot else None
    files = OutputFiles({"waveform": out} if out else {}, force)

    with tempfile.TemporaryDirectory(prefix="ringmill-") as folder:
        draft = Path(folder, "draft.vcd")
        waveform = tracing.Waveform(draft, max_mb * 10**6) if out else None
        window = tracing.Window(first_cycle, cycles)
        try:
            result = tracing.trace(design, work, window, waveform, seed, show_progress)
        except EngineFaultError:
            if draft.exists() and draft.stat().st_size:
                files.write(waveform=draft.read_bytes())
                show_progress(f"{out} has the waveform, from before the fault")
            raise
        if not result.marks:
            raise click.UsageError(
                f"--first-cycle must be below the operation's {result.cost.cycles:,} cycles"
            )
        if out:
            files.write(waveform=draft.read_bytes())

    report = {"engine": design.name, "work": work.label, **_describe(result, out, plot)}
    if plot_file:
        from ringmill.cli.lab.trace_plot import draw_activity

        plot_file.write(draw_activity(result, f"{work.label} on {design.name}", plot_file.format))
    (print_json if as_json else _print_report)(report)
    if not result.correct:
        raise click.ClickException(f"{design.name} gave a wrong answer")


def _describe(result: "Trace", out: Path | None, plot: Path | None) -> Report:
    cost, marks = result.cost, result.marks
    return {
        "correct": result.correct,
        "cycles": cost.cycles,
        "clock_mhz": cost.clock_mhz,
        "steps": [{"name": s.name, "count": s.count, "cycles": s.cycles} for s in cost.steps],
        "units": dict(cost.units),
        "waveform": out
        and {
            "path": click.format_filename(out),
            "bytes": out.stat().st_size,
            "first_cycle": marks[0],
            "cycles": result.waveform_cycles,
            "cut_short": result.waveform_cycles < marks[-1] - marks[0],
        },
        "plot": plot and click.format_filename(plot),
        "timeline": {"marks": marks, "busy": result.busy},
    }


def _print_report(report: Report) -> None:
    def share(cycles: int) -> float:
        return round(100 * cycles / int(report["cycles"]), 1)

    click.echo(f"{report['work']} on {report['engine']}: {report['cycles']:,} cycles\n")
    steps = [(s["name"], s["count"], s["cycles"], share(s["cycles"])) for s in report["steps"]]
    print_table(("step", "count", "cycles", "%"), steps)
    click.echo()
    units = [(unit, busy, share(busy)) for unit, busy in report["units"].items()]
    print_table(("unit", "busy cycles", "%"), units)
    click.echo()
    if waveform := report["waveform"]:
        first, end = waveform["first_cycle"], waveform["first_cycle"] + waveform["cycles"]
        click.echo(
            f"waveform: {waveform['path']}, cycles {first:,} to {end - 1:,}, "
            f"{waveform['bytes'] / 1e6:,.1f} MB"
        )
        if waveform["cut_short"]:
            click.echo(f"It stops early, at --max-mb; --first-cycle {end} goes on from there.")
    if report["plot"]:
        click.echo(f"plot: {report['plot']}")
