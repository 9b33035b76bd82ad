"""The options and the output that `compare`, `sweep` and `size` share."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from ringmill.cli import options
from ringmill_accel import Operation

if TYPE_CHECKING:
    from ringmill_accel.lab.area import Gates
    from ringmill_accel.lab.comparison import Comparison
    from ringmill_accel.lab.measurement import Cost
    from ringmill_accel.workloads import Work


Report = dict[str, Any]
"""What `--json` prints. Tables and plots are made from it."""

_KEM = {"algorithm": "ML-KEM-768"}
_USUAL_WORK: dict[Operation, Mapping[str, object]] = {
    Operation.KEYGEN: _KEM,
    Operation.ENCAPS: _KEM,
    Operation.DECAPS: _KEM,
    Operation.MODEXP: {"bits": 1024},
    Operation.FIELD_MULTIPLY: {"field": "P-256"},
    Operation.POINT_MULTIPLY: {"curve": "P-256"},
    Operation.POLY_MULTIPLY: {"ring": "negacyclic", "n": 512, "q": 12289},
}
# Each is a key of a scenario's [[work]] table.
_WORK_OPTIONS = (
    click.option("--algorithm", "-a", metavar="NAME", help="A KEM."),
    click.option("--from-seed", is_flag=True, help="decaps: from ML-KEM's seed."),
    click.option("--bits", type=int, help="modexp: the modulus's length."),
    click.option("--exponent", metavar="KIND", help="modexp: public, secret or crt."),
    click.option("--field", metavar="NAME", help="field_multiply: a named field."),
    click.option("--curve", metavar="NAME", help="point_multiply: a named curve."),
    click.option("--generator", is_flag=True, help="point_multiply: of the generator."),
    click.option("--ring", metavar="NAME", help="poly_multiply: cyclic, negacyclic or ntru-prime."),
    click.option("--n", "-n", type=int, help="poly_multiply: the ring's degree."),
    click.option("--q", "-q", type=int, help="poly_multiply: the ring's modulus."),
    click.option("--b-bound", type=int, help="poly_multiply: the largest magnitude in b."),
    click.option("--batch", type=int, help="Items in the request."),
)
_METHOD_OPTIONS = (
    click.option(
        "--clock-mhz",
        type=options.Number(0.001, 100_000),
        default=250,
        show_default=True,
        help="The clock that every core is assumed to have.",
    ),
    click.option(
        "--area/--no-area",
        default=True,
        help="Count gates. The first synthesis of a large core takes minutes.",
    ),
    click.option("--seed", type=click.IntRange(0), default=0, help="Of the inputs."),
)


def work_options(command: options.Command) -> options.Command:
    for option in reversed(_WORK_OPTIONS):
        command = option(command)
    return command


def method_options(command: options.Command) -> options.Command:
    for option in reversed(_METHOD_OPTIONS):
        command = option(command)
    return command


def choose_work(
    name: str, flags: Mapping[str, object], preferred: Mapping[str, object] | None = None
) -> "Work":
    """The operation with the values of `work_options`; for the rest, `preferred` or usual ones."""
    from ringmill_accel.operations import find_operation
    from ringmill_accel.workloads.files import read_work
    from ringmill_accel.workloads.scenario import WORK_KINDS

    operation = find_operation(name)
    keys = WORK_KINDS[operation].model_fields
    given = {key: value for key, value in flags.items() if value is not None and value is not False}
    if foreign := [key for key in given if key not in keys]:
        own = ", ".join(_flag(key) for key in keys if key in flags and key != "batch")
        raise click.UsageError(f"{_flag(foreign[0])} is not for {operation}, which takes {own}")
    fitting = {key: value for key, value in (preferred or {}).items() if key in keys}
    return read_work({**_USUAL_WORK[operation], **fitting, **given, "operation": operation})


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def describe_cost(cost: "Cost") -> Report:
    return {
        "cycles": cost.cycles or None,
        "device_us": round(cost.device_us, 3),
        "host_us": round(cost.host_us, 3),
        "total_us": round(cost.total_us, 3),
        "host_share": round(cost.host_us / cost.total_us, 4),
    }


def describe_area(area: "Gates | None") -> Report:
    return {"gates": area.gates if area else None, "ram_bits": area.ram_bits if area else None}


def describe_comparison(comparison: "Comparison") -> Report:
    return {
        "work": comparison.trial.work.label,
        "clock_mhz": comparison.trial.clock_mhz,
        "rows": [
            {
                "engine": entry.name,
                **describe_cost(entry.cost),
                **describe_area(entry.area),
                "cycles_x_gates": entry.area and entry.cost.cycles * entry.area.gates,
                "total_us_x_gates": entry.area and round(entry.cost.total_us * entry.area.gates),
            }
            for entry in comparison.entries
        ],
        "refused": comparison.refused,
        "failed": comparison.failed,
    }


def finish_comparison(report: Report) -> None:
    """Says what is missing from the rows, and sets the exit status."""
    for heading in ("refused", "failed"):
        for engine, reason in report[heading].items():
            click.echo(f"{heading.capitalize()} on {engine}: {reason}", err=True)
    if not report["rows"]:
        raise click.ClickException(f"no design did {report['work']}")
    if report["failed"]:
        raise click.exceptions.Exit(1)


def figure(value: float | None) -> str:
    """For a table: a count in full, and any other number to three digits or more."""
    if value is None:
        return "-"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"
