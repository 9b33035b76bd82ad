"""`ringmill lab trace`."""

import re
import tempfile
from pathlib import Path

import click

from ringmill.cli import options
from ringmill.cli.files.outputs import OutputFiles
from ringmill.cli.lab.common import (
    Output,
    engine_argument,
    output_options,
    seed_option,
    show_progress,
)
from ringmill.cli.lab.work import choose_work, work_options
from ringmill_accel import EngineFaultError, find_design
from ringmill_accel.engines import preferred_work
from ringmill_accel.lab.trace import tracing
from ringmill_accel.lab.trace.report import SavedFile, TraceReport


@click.command()
@engine_argument
@click.argument("operation", type=options.as_name)
@work_options
@click.option(
    "--out",
    "--vcd",
    "-o",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Write the waveform to this file. Default: ENGINE-OPERATION.vcd, or no waveform if "
    "you give --plot.",
)
@click.option(
    "--first-cycle",
    metavar="N",
    type=click.IntRange(0, tracing.MAX_CYCLES),
    default=0,
    help="Start the waveform and the picture at this cycle.",
)
@click.option(
    "--cycles",
    metavar="N",
    type=click.IntRange(1, tracing.MAX_CYCLES),
    default=tracing.MAX_CYCLES,
    help="Show this many cycles in the waveform and the picture. Default: all.",
)
@click.option(
    "--max-mb",
    type=click.IntRange(1, 2000),
    default=100,
    show_default=True,
    help="Stop writing the waveform when it reaches this many megabytes.",
)
@seed_option
@output_options(plot=True)
def trace(
    engine: str,
    operation: str,
    out: Path | None,
    first_cycle: int,
    cycles: int,
    max_mb: int,
    seed: int,
    output: Output,
    **work_flags: object,
) -> None:
    """Write one operation's waveform, or draw when each unit of the core works.

    ENGINE is a core such as xnet, a variant with other parameters such as xnet:paper, or the path
    of a manifest (the TOML file that describes your own core). `ringmill lab compare --help` lists
    the operations. The exit status is 1 if the core's answer is wrong.
    """
    design = find_design(engine)
    fitting, _ = preferred_work(design, show_progress)
    work = choose_work(operation, work_flags, fitting)
    plot = output.plot.path if output.plot else None
    if not out and not plot:
        out = Path(re.sub(r"[:,=]", "-", f"{design.name}-{work.operation}.vcd"))
    if out and plot and out.resolve() == plot.resolve():
        raise click.UsageError("--out and --plot name the same file")
    files = OutputFiles({"waveform": out} if out else {}, output.force)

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

    saved = SavedFile(click.format_filename(out), out.stat().st_size) if out else None
    plot_name = click.format_filename(plot) if plot else None
    output.show(TraceReport(design.name, work.label, result, saved, plot_name))
