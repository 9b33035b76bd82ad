"""The report of `check`."""

from collections.abc import Iterable

from ringmill_accel.lab.check.checker import Finding, Verdict
from ringmill_accel.lab.report import LabReport
from ringmill_accel.lab.tables import print_line, print_table


class CheckReport(LabReport):
    def __init__(self, findings: Iterable[Finding]) -> None:
        self._findings = list(findings)
        self._failures = [each for each in self._findings if each.verdict is Verdict.FAILED]
        self.passed = not self._failures
        checks = [each._asdict() for each in self._findings]
        self.document = {"passed": self.passed, "checks": checks}

    def print_tables(self) -> None:
        # A failure's numbers can be long, and are left whole for copying.
        rows = [row._replace(detail="") if row in self._failures else row for row in self._findings]
        print_table(("check", "verdict", "detail"), rows)
        for failure in self._failures:
            print_line(f"\n{failure.check}: {failure.detail}")
