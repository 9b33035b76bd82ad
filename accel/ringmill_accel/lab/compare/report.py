"""The reports of `compare` and `sweep`."""

from ringmill_accel.lab.compare.comparison import Comparison, Entry
from ringmill_accel.lab.compare.sweep import Grid, pareto_front
from ringmill_accel.lab.measurement import describe_area, format_clock
from ringmill_accel.lab.report import Document, LabReport
from ringmill_accel.lab.tables import figure, print_line, print_table


class ComparisonReport(LabReport):
    def __init__(self, comparison: Comparison) -> None:
        self.document = _describe(comparison)
        self.warnings = [
            *(f"Refused on {name}: {reason}" for name, reason in comparison.refused.items()),
            *(f"Failed on {name}: {reason}" for name, reason in comparison.failed.items()),
            *(f"Warning: {warning}" for warning in comparison.trial.method.clocks.warnings),
        ]
        self.passed = not comparison.failed
        if not comparison.entries:
            self.error = f"no design did {comparison.trial.work.label}"

    def print_tables(self) -> None:
        _print_comparison(self.document)

    def draw(self, file_format: str) -> bytes | None:
        from ringmill_accel.lab.compare.plot import draw_times

        return draw_times(self.document, file_format) if self.document["rows"] else None


class SweepReport(ComparisonReport):
    def __init__(self, grid: Grid, comparison: Comparison) -> None:
        super().__init__(comparison)
        self.document = {"core": grid.core.name, **self.document}
        self._front = pareto_front(comparison.entries)
        for row in self.document["rows"]:
            row["parameters"] = grid.points[row["engine"]]
            row["pareto"] = None if row["gates"] is None else row["engine"] in self._front

    def print_tables(self) -> None:
        _print_sweep(self.document)

    def draw(self, file_format: str) -> bytes | None:
        from ringmill_accel.lab.compare.plot import draw_front

        return draw_front(self.document, file_format) if self._front else None


def _describe(comparison: Comparison) -> Document:
    return {
        "work": comparison.trial.work.label,
        "clock_mhz": comparison.trial.method.clocks.for_all,
        "rows": [_describe_entry(entry) for entry in comparison.entries],
        "refused": comparison.refused,
        "failed": comparison.failed,
    }


def _describe_entry(entry: Entry) -> Document:
    cost, area = entry.cost, entry.area
    return {
        "engine": entry.name,
        **cost.describe(),
        **describe_area(area),
        "device_us_x_area": area and round(cost.device_us * area.with_ram),
        "total_us_x_area": area and round(cost.total_us * area.with_ram),
        "cycles_x_gates": area and cost.cycles * area.gates,
        "total_us_x_gates": area and round(cost.total_us * area.gates),
    }


def _print_comparison(report: Document) -> None:
    print_line(f"{report['work']}\n")
    print_table(
        ("engine", "cycles", "MHz", "device µs", "host µs", "total µs"),
        [
            (
                row["engine"],
                figure(row["cycles"]),
                format_clock(row),
                *map(figure, (row["device_us"] or None, row["host_us"], row["total_us"])),
            )
            for row in report["rows"]
        ],
        labels=1,
    )
    if itemised := [row for row in report["rows"] if row["host_phases"]]:
        print_line()
        print_table(
            ("host µs of", *itemised[0]["host_phases"]),
            [(row["engine"], *map(figure, row["host_phases"].values())) for row in itemised],
            labels=1,
        )
    if cores := [row for row in report["rows"] if row["area"] is not None]:
        print_line()
        _print_areas(cores)


def _print_areas(cores: list[Document]) -> None:
    print_table(
        ("engine", "gates", "RAM bits", "area", "× device ms", "× total ms"),
        [
            (
                row["engine"],
                *(figure(row[key]) for key in ("gates", "ram_bits", "area")),
                *(figure(row[key] / 1000) for key in ("device_us_x_area", "total_us_x_area")),
            )
            for row in cores
        ],
        labels=1,
    )
    print_line("\nThe area is in gates, and counts 1.5 for each bit of RAM.")


def _print_sweep(report: Document) -> None:
    if not (rows := report["rows"]):
        return
    print_line(f"{report['work']} on {report['core']}\n")
    headings = [*rows[0]["parameters"], "cycles", "MHz", "device µs", "host µs"]
    has_area = any(row["area"] is not None for row in rows)
    if has_area:
        headings += ["area", "front"]

    def cells(row: Document) -> list[str]:
        counts = map(figure, (*row["parameters"].values(), row["cycles"]))
        times = map(figure, (row["device_us"], row["host_us"]))
        area = [figure(row["area"]), "*" if row["pareto"] else ""]
        return [*counts, format_clock(row), *times, *(area if has_area else [])]

    print_table(headings, [cells(row) for row in rows], labels=0)
