"""The report of `reproduce`."""

from collections.abc import Sequence
from itertools import groupby

from ringmill_accel.lab.report import Document, LabReport
from ringmill_accel.lab.reproduce.figures import NOTABLE_GAP_PERCENT, Row
from ringmill_accel.lab.reproduce.papers import HEADLINES
from ringmill_accel.lab.tables import print_line, print_table

_DERIVED = "† "


class ReproductionReport(LabReport):
    """With `markdown`, the rows must be of `HEADLINES`."""

    def __init__(self, rows: Sequence[Row], markdown: bool = False) -> None:
        self._rows = rows
        self._markdown = markdown
        self.document = {"rows": [_describe(row) for row in rows]}

    def print_tables(self) -> None:
        (_print_markdown if self._markdown else _print_papers)(self._rows)

    def draw(self, file_format: str) -> bytes:
        from ringmill_accel.lab.reproduce.plot import draw_papers

        return draw_papers(self._rows, file_format)


def _describe(row: Row) -> Document:
    figure = row.figure
    return {
        "source": figure.table.paper,
        "table": figure.table.name,
        "engine": figure.engine,
        "work": figure.label,
        "counted": figure.experiment.count,
        "paper": figure.cycles,
        "derived": figure.derived,
        "measured": row.measured,
        "gap_percent": round(row.gap_percent, 2),
        "default_engine": figure.core,
        "default": row.default,
    }


def _print_markdown(rows: Sequence[Row]) -> None:
    print_line(
        "| Paper | Engine | Work | Published | The paper's design, in our RTL | Our default |"
    )
    print_line("|---|---|---|--:|--:|--:|")
    for row in rows:
        figure = row.figure
        labels = f"{figure.table.paper} | `{figure.core}` | {HEADLINES[figure]}"
        published = f"{_DERIVED if figure.derived else ''}{figure.cycles:,}"
        print_line(f"| {labels} | {published} | {row.measured:,} | {row.default:,} |")


def _print_papers(rows: Sequence[Row]) -> None:
    headings = ("design", "work", "paper", "measured", "gap", "default")
    for (core, table), group in groupby(rows, lambda row: (row.figure.core, row.figure.table)):
        print_line(f"{core}: {table.paper}, {table.name}\nCycles of {table.caption}\n")
        print_table(headings, [_cells(row) for row in group], labels=2)
        print_line()
    if any(row.figure.derived for row in rows):
        print_line(f"{_DERIVED}The paper prints a time. We derived the cycles from its formula.")
    exact = sum(row.measured == row.figure.cycles for row in rows)
    notable = sum(row.has_notable_gap for row in rows)
    print_line(
        f"Every result was right. Of {len(rows)} figures: {exact} exact, "
        f"{len(rows) - exact - notable} more within {NOTABLE_GAP_PERCENT}%, {notable} beyond."
    )
    if notable:
        print_line("The manual's docs/hardware/reproduce.md explains each of those.")


def _cells(row: Row) -> tuple[str | int, ...]:
    figure = row.figure
    design = figure.engine.removeprefix(figure.core) or figure.core
    gap = f"{row.gap_percent:+.1f}%" if row.gap_percent else "0"
    work = f"{_DERIVED if figure.derived else ''}{figure.label}"
    return design, work, figure.cycles, row.measured, gap, row.default
