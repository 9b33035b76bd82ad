"""The report of `trace`."""

from typing import NamedTuple

from ringmill_accel.lab.report import Document, LabReport
from ringmill_accel.lab.tables import print_cycles, print_line
from ringmill_accel.lab.trace.tracing import Trace


class SavedFile(NamedTuple):
    name: str
    size: int


class TraceReport(LabReport):
    """`waveform` and `plot` say where the user will find those, if they were asked for."""

    def __init__(
        self, engine: str, work: str, trace: Trace, waveform: SavedFile | None, plot: str | None
    ) -> None:
        self._trace = trace
        self._title = f"{work} on {engine}"
        cost, marks = trace.cost, trace.marks
        self.document = {
            "engine": engine,
            "work": work,
            "correct": trace.correct,
            "cycles": cost.cycles,
            "clock_mhz": cost.clock_mhz,
            "steps": [{"name": s.name, "count": s.count, "cycles": s.cycles} for s in cost.steps],
            "units": dict(cost.units),
            "waveform": waveform and _describe_waveform(trace, waveform),
            "plot": plot,
            "timeline": {"marks": marks, "busy": trace.busy},
        }
        if not trace.correct:
            self.error = f"{engine} gave a wrong answer"

    def print_tables(self) -> None:
        cost = self._trace.cost
        print_line(f"{self._title}: {cost.cycles:,} cycles\n")
        print_cycles(cost.cycles, [(s.name, s.count, s.cycles) for s in cost.steps], cost.units)
        print_line()
        if waveform := self.document["waveform"]:
            _print_waveform(waveform)
        if plot := self.document["plot"]:
            print_line(f"plot: {plot}")

    def draw(self, file_format: str) -> bytes:
        from ringmill_accel.lab.trace.plot import draw_activity

        return draw_activity(self._trace, self._title, file_format)


def _describe_waveform(trace: Trace, file: SavedFile) -> Document:
    return {
        "path": file.name,
        "bytes": file.size,
        "first_cycle": trace.marks[0],
        "cycles": trace.waveform_cycles,
        "cut_short": trace.waveform_cycles < trace.marks[-1] - trace.marks[0],
    }


def _print_waveform(waveform: Document) -> None:
    first, end = waveform["first_cycle"], waveform["first_cycle"] + waveform["cycles"]
    print_line(
        f"waveform: {waveform['path']}, cycles {first:,} to {end - 1:,}, "
        f"{waveform['bytes'] / 1e6:,.1f} MB"
    )
    if waveform["cut_short"]:
        print_line(f"It stops early, at --max-mb; --first-cycle {end} goes on from there.")
