"""The report of `timing`."""

from ringmill_accel.lab.report import Document, LabReport
from ringmill_accel.lab.tables import print_line
from ringmill_accel.lab.timing.paths import TimedPath, Timing


class TimingReport(LabReport):
    def __init__(self, engine: str, timing: Timing) -> None:
        self._timing = timing
        critical, *others = map(_describe, timing.paths)
        self.document = {
            "engine": engine,
            "target": timing.target,
            "mhz": timing.mhz,
            "critical_path": critical,
            "next_paths": others,
            "method": timing.method,
            "leaves_out": timing.leaves_out,
        }

    def print_tables(self) -> None:
        timing = self._timing
        print_line(f"{self.document['engine']} on {timing.target}: {timing.mhz:,.1f} MHz\n")
        for path in timing.paths:
            print_line(f"{path.ns:6.2f} ns     from {path.start}")
            print_line(f"{path.cells:6} cells    to {path.end}")
        settings = ", ".join(f"{name} {value}" for name, value in timing.method.items())
        print_line(f"\nMethod: {settings}.")
        print_line(f"This leaves out {timing.leaves_out}.")


def _describe(path: TimedPath) -> Document:
    return {"from": path.start, "to": path.end, "ns": path.ns, "cells": path.cells}
