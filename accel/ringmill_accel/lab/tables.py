"""Tables and lines for people, on standard output."""

from collections.abc import Iterable, Mapping, Sequence


def print_line(text: str = "") -> None:
    """Flushed, so that it keeps its place among the messages on standard error."""
    print(text, flush=True)


def print_table(
    headings: Sequence[str], rows: Sequence[Sequence[str | float]], labels: int | None = None
) -> None:
    """Numbers are set to the right; or, given `labels`, all but so many first columns."""
    # Imported here, so that a script that asks for JSON does not wait for it.
    from rich import box, console, table

    grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, heading in enumerate(headings):
        is_text = all(isinstance(row[column], str) for row in rows)
        if labels is not None:
            is_text = column < labels
        grid.add_column(heading, justify="left" if is_text else "right", overflow="fold")
    for row in rows:
        grid.add_row(*(cell if isinstance(cell, str) else f"{cell:,}" for cell in row))
    console.Console(markup=False, highlight=False, emoji=False).print(grid)


def print_cycles(
    total: int, steps: Iterable[tuple[str, int, int]], units: Mapping[str, int]
) -> None:
    """Where a call's cycles went. A step is its name, its count and its cycles."""

    def share(cycles: int) -> float:
        return round(100 * cycles / total, 1)

    print_table(("step", "count", "cycles", "%"), [(*step, share(step[2])) for step in steps])
    print_line()
    print_table(("unit", "busy cycles", "%"), [(*unit, share(unit[1])) for unit in units.items()])


def figure(value: float | None) -> str:
    """For a table: a count in full, and any other number with up to two decimals."""
    if value is None:
        return "-"
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"
