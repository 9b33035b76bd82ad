"""Runs the port's checks in a child process, since a core's `$fatal` ends the one that it is in."""

import multiprocessing
import os
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from ringmill_accel.command_sets import find_programs
from ringmill_accel.errors import EngineFaultError
from ringmill_accel.lab.check.port_checks import PORT_CHECKS, PortChecks
from ringmill_accel.simulation.bench import build_bench
from ringmill_accel.simulation.data_files import working_folder
from ringmill_accel.simulation.manifest import Manifest

_CHECK_SECONDS = 600


class BenchProcess:
    def __init__(self) -> None:
        self._child: BaseProcess | None = None

    def close(self) -> None:
        if self._child:
            self._child.kill()
            self._child.join()

    def start(self, design: Manifest) -> None:
        cache = build_bench(design).parent
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._child = context.Process(target=_serve, args=(far_end, design, cache))
        self._child.start()
        far_end.close()
        self._await_verdict()

    def run(self, check: str) -> None:
        self._pipe.send(check)
        self._await_verdict()

    def _await_verdict(self) -> None:
        if not self._pipe.poll(_CHECK_SECONDS):
            raise EngineFaultError(f"the simulation did not end within {_CHECK_SECONDS} s")
        try:
            fault = self._pipe.recv()
        except EOFError:
            fault = "the RTL ended the simulation, as $finish and $fatal do; its words are above"
        if fault:
            raise EngineFaultError(fault)


def _serve(pipe: Connection, design: Manifest, cache: Path) -> None:
    """Answers each check's name with nothing, until one fails."""
    os.dup2(2, 1)  # What the RTL displays must not mix with a report.
    if design.path:
        os.chdir(working_folder(design))  # $readmemh must find what it finds under the harness.
    try:
        checks = PortChecks(design, find_programs(design.command_set), cache)
        while True:
            pipe.send("")
            PORT_CHECKS[pipe.recv()](checks)
    except EngineFaultError as fault:
        pipe.send(fault.message)
