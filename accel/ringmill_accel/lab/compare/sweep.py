"""A grid of one core's parameters, and the designs on it that no other beats."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import product

from ringmill_accel.engines import find_design, open_design
from ringmill_accel.errors import EngineFaultError, InvalidArgumentError, TooLargeError
from ringmill_accel.lab.compare.comparison import Comparison, Entry
from ringmill_accel.lab.measurement import Method, Trial
from ringmill_accel.names import Names
from ringmill_accel.simulation.manifest import Manifest
from ringmill_accel.workloads import Work

MAX_DESIGNS = 64

_NUMBER = r"\s*([0-9]{1,9})\s*"
_VALUES = re.compile(rf"{_NUMBER}(?:\.\.{_NUMBER}(?::\s*([x×*]?){_NUMBER})?)?", re.IGNORECASE)
_FORMS = "write values as 4,8,16 or 1..4, or with a step as 16..64:16 or 4..64:x2"

GridPoint = dict[str, int]
"""A value for each parameter that is varied."""


class Grid:
    """Every combination of some parameters' values, given as `w=8,16` or `p=16..128:x2`."""

    def __init__(self, engine: str, axes: Iterable[str]) -> None:
        self.core = find_design(engine)
        tunable = {name: name for name in self.core.tunable}
        find_parameter = Names(f"parameter of {self.core.name}", tunable).find
        self.axes: dict[str, list[int]] = {}
        for axis in axes:
            spelling, _, values = axis.partition("=")
            name = find_parameter(spelling).lower()
            if name in self.axes:
                raise InvalidArgumentError(f"parameter {name} is given more than once")
            self.axes[name] = _read_values(name, values)
        if (size := math.prod(map(len, self.axes.values()))) > MAX_DESIGNS:
            raise TooLargeError(f"the grid has {size:,} designs; the limit is {MAX_DESIGNS}")

        self.designs: dict[str, Manifest] = {}
        self.points: dict[str, GridPoint] = {}
        joiner = "," if ":" in self.core.name else ":"
        for combination in product(*self.axes.values()):
            point = dict(zip(self.axes, combination, strict=True))
            settings = ",".join(f"{name}={value}" for name, value in point.items())
            design = find_design(engine + joiner + settings)
            self.designs[design.name], self.points[design.name] = design, point


def _read_values(name: str, text: str) -> list[int]:
    values: set[int] = set()
    for part in text.split(","):
        run = _read_run(name, part)
        values.update(run[: MAX_DESIGNS + 1])
        if len(values) > MAX_DESIGNS:
            raise TooLargeError(
                f"parameter {name} alone has more values than the limit of {MAX_DESIGNS} designs"
            )
    return sorted(values)


def _read_run(name: str, text: str) -> Sequence[int]:
    if not (form := _VALUES.fullmatch(text)):
        raise InvalidArgumentError(f"cannot read {text[:40]!r} for parameter {name}; {_FORMS}")
    first, last, step = int(form[1]), int(form[2] or form[1]), int(form[4] or 1)
    is_factor = bool(form[3])
    if last < first or (first * step <= first if is_factor else step == 0):
        raise InvalidArgumentError(f"the range {text.strip()} of parameter {name} does not rise")
    if is_factor:
        terms = (first * step**power for power in range(last.bit_length()))
        return [term for term in terms if term <= last]
    return range(first, last + 1, step)


def sweep(grid: Grid, work: Work, method: Method) -> Comparison:
    """Builds and measures each design. A missing tool stops the sweep; a bad design does not."""
    method.clocks.expect(grid.designs)
    comparison = Comparison(Trial(work, method))
    for number, design in enumerate(grid.designs.values(), 1):
        method.progress(f"design {number} of {len(grid.designs)}")
        try:
            engine = open_design(design, progress=method.progress)
        except (InvalidArgumentError, EngineFaultError) as error:
            comparison.note(design.name, error)
        else:
            comparison.add(engine)
    if method.area:
        comparison.add_areas(method.progress)
    return comparison


def pareto_front(entries: Iterable[Entry]) -> set[str]:
    """The designs that no other matches in both device time and area while beating in one."""
    places = {
        entry.name: (entry.cost.device_us, entry.area.with_ram) for entry in entries if entry.area
    }
    return {
        name
        for name, place in places.items()
        if not any(
            rival != place and rival[0] <= place[0] and rival[1] <= place[1]
            for rival in places.values()
        )
    }
