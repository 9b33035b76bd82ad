"""The report of `check`."""

from collections.abc import Iterable

from ringmill_accel.lab.check.checker import Finding, Verdict
from ringmill_accel.lab.report import LabReport
from ringmill_accel.lab.tables import print_line, print_table


class CheckReport(LabReport):
    def __init__(self, findings: Iterable[Finding]) -> None:
        self._findings = list(findings)
        self._failures = self._with(Verdict.FAILED)
        self._skipped = self._with(Verdict.NOT_RUN)
        self.passed = not self._failures
        verdict = "failed" if self._failures else "incomplete" if self._skipped else "passed"
        checks = [each._asdict() for each in self._findings]
        self.document = {"passed": self.passed, "verdict": verdict, "checks": checks}

    def _with(self, verdict: Verdict) -> list[Finding]:
        return [each for each in self._findings if each.verdict is verdict]

    def print_tables(self) -> None:
        # A failure's numbers can be long, and are left whole for copying.
        rows = [
            row if row.verdict is Verdict.PASSED else (row.check, row.verdict.upper(), "")
            for row in self._findings
        ]
        print_table(("check", "verdict", "detail"), rows)
        for failure in self._failures:
            print_line(f"\nFAILED, in {failure.check}: {failure.detail}")
        for skipped in self._skipped:
            print_line(f"\nINCOMPLETE, since {skipped.check} were not run: {skipped.detail}")
        if not self._failures and not self._skipped:
            print_line("\nEvery check ran, and passed.")
