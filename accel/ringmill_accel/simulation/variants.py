"""The names of variants: `xnet:paper`, `mont-scalable:w=8,p=32`, or `xnet:paper,lanes=256`."""

import dataclasses
import re

from ringmill_accel.errors import InvalidArgumentError
from ringmill_accel.names import Names
from ringmill_accel.simulation.manifest import Manifest

_VALUE = re.compile(r"[0-9]{1,9}")


def choose_variant(core: Manifest, choice: str) -> Manifest:
    """The design that `choice`, the part after the colon, makes of a core.

    Its name is spelt one way, whatever the order and case of the choice.
    """
    parts = choice.split(",")
    named = [part for part in parts if "=" not in part]
    if len(named) > 1:
        raise InvalidArgumentError(
            f"a variant of {core.name} has at most one name, and then PARAMETER=NUMBER", "engine"
        )
    find_variant = Names(
        f"variant of {core.name}", {v.name: v for v in core.variants}, "engine"
    ).find
    bases = [find_variant(name) for name in named]
    assigned = _read_assignments(core, [part for part in parts if "=" in part])

    settings = [f"{name.lower()}={assigned[name]}" for name in core.tunable if name in assigned]
    base = bases[0] if bases else core
    return dataclasses.replace(
        core,
        name=f"{core.name}:{','.join([*(variant.name for variant in bases), *settings])}",
        description="; ".join([base.description, *settings]),
        parameters={**core.parameters, **base.parameters, **assigned},
        clock_mhz=base.clock_mhz,
        clock_timed=False,
    )


def _read_assignments(core: Manifest, assignments: list[str]) -> dict[str, int]:
    find = Names(f"parameter of {core.name}", {name: name for name in core.tunable}, "engine").find
    values: dict[str, int] = {}
    for assignment in assignments:
        spelling, _, value = assignment.partition("=")
        name = find(spelling)
        if name in values:
            raise InvalidArgumentError(f"parameter {name} is given more than once", "engine")
        if not _VALUE.fullmatch(value.strip()):
            raise InvalidArgumentError(
                f"parameter {name} must be a decimal number of up to 9 digits", "engine"
            )
        values[name] = int(value)
    return values
