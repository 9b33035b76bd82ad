"""The reports of `compare` and `sweep`."""

from ringmill_accel.lab.compare.comparison import Comparison
from ringmill_accel.lab.compare.sweep import Grid, pareto_front
from ringmill_accel.lab.measurement import describe_area
from ringmill_accel.lab.report import Document, LabReport
from ringmill_accel.lab.tables import figure, print_line, print_table


class ComparisonReport(LabReport):
    def __init__(self, comparison: Comparison) -> None:
        self.document = _describe(comparison)
        self.warnings = [
            *(f"Refused on {name}: {reason}" for name, reason in comparison.refused.items()),
            *(f"Failed on {name}: {reason}" for name, reason in comparison.failed.items()),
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
        "clock_mhz": comparison.trial.clock_mhz,
        "rows": [
            {
                "engine": entry.name,
                **entry.cost.describe(),
                **describe_area(entry.area),
                "cycles_x_gates": entry.area and entry.cost.cycles * entry.area.gates,
                "total_us_x_gates": entry.area and round(entry.cost.total_us * entry.area.gates),
            }
            for entry in comparison.entries
        ],
        "refused": comparison.refused,
        "failed": comparison.failed,
    }


def _print_comparison(report: Document) -> None:
    print_line(f"{report['work']}, with every core at an assumed {report['clock_mhz']:g} MHz\n")
    print_table(
        ("engine", "cycles", "device µs", "host µs", "total µs", "host's share"),
        [
            (
                row["engine"],
                figure(row["cycles"]),
                figure(row["device_us"] or None),
                figure(row["host_us"]),
                figure(row["total_us"]),
                f"{row['host_share']:.1%}",
            )
            for row in report["rows"]
        ],
        labels=1,
    )
    if cores := [row for row in report["rows"] if row["gates"] is not None]:
        print_line()
        print_table(
            ("engine", "gates", "RAM bits", "cycles × Mgates", "total µs × Mgates"),
            [
                (
                    row["engine"],
                    figure(row["gates"]),
                    figure(row["ram_bits"]),
                    figure(row["cycles_x_gates"] / 1e6),
                    figure(row["total_us_x_gates"] / 1e6),
                )
                for row in cores
            ],
            labels=1,
        )


def _print_sweep(report: Document) -> None:
    if not (rows := report["rows"]):
        return
    print_line(f"{report['work']} on {report['core']}, at an assumed {report['clock_mhz']:g} MHz\n")
    headings = [*rows[0]["parameters"], "cycles", "host µs", "total µs"]
    has_area = any(row["gates"] is not None for row in rows)
    if has_area:
        headings += ["gates", "RAM bits", "front"]

    def cells(row: Document) -> list[str]:
        times = [*row["parameters"].values(), row["cycles"], row["host_us"], row["total_us"]]
        area = [figure(row["gates"]), figure(row["ram_bits"]), "*" if row["pareto"] else ""]
        return [*map(figure, times), *(area if has_area else [])]

    print_table(headings, [cells(row) for row in rows], labels=0)
