"""`ringmill lab prove`."""

import re
from pathlib import Path

import click

from ringmill.cli import options
from ringmill.cli.files.outputs import OutputFiles
from ringmill.cli.lab.common import Output, engine_argument, output_options, show_progress
from ringmill_accel import find_design
from ringmill_accel.lab.prove import prover
from ringmill_accel.lab.prove.report import ProofReport
from ringmill_accel.lab.prove.waveform import format_vcd


@click.command()
@engine_argument
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=options.Number(0.001, 86_400),
    default=120,
    show_default=True,
    help="Give up on a property after this long, and report it as undecided.",
)
@click.option(
    "--property",
    "only",
    metavar="NAME",
    type=options.as_name,
    multiple=True,
    help="Try to prove only this property. Repeatable. Default: all properties.",
)
@click.option(
    "--out",
    "--vcd",
    "-o",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="If a property fails, write the failure's waveform to this file. Default: "
    "ENGINE-prove.vcd.",
)
@options.force
@output_options()
def prove(
    engine: str, timeout: float, only: tuple[str, ...], out: Path | None, output: Output
) -> None:
    """Prove that a core follows the port's protocol, and that its cycles depend on no secret.

    ENGINE is a core such as xnet, a variant with other parameters such as xnet:paper, or the path
    of a manifest (the TOML file that describes your own core). The exit status is 1 if a property
    fails.
    """
    design = find_design(engine)
    out = out or Path(re.sub(r"[:,=]", "-", f"{design.name}-prove.vcd"))
    files = OutputFiles({"waveform": out}, output.force)
    proofs = prover.prove(design, timeout, only, show_progress)
    traces = {
        re.sub(r"\W", "_", result.property.name) + f".{copy}": trace
        for result in proofs.results
        if result.counterexample
        for copy, trace in result.counterexample.traces.items()
    }
    if traces:
        files.write(waveform=format_vcd(traces))
    output.show(ProofReport(design.name, proofs, click.format_filename(out) if traces else None))
