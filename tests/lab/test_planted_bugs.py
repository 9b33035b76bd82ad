"""`lab check` and `lab prove` find the bugs that are planted in copies of our cores."""

from pathlib import Path

import pytest

from ringmill_accel import find_design
from ringmill_accel.lab.check.checker import Verdict, check_core
from ringmill_accel.lab.prove import prover
from ringmill_accel.simulation.compiler import silent
from tests.lab.planted.bugs import FOR_CHECK, FOR_PROVE
from tests.lab.planted.copies import SMALL, copy_core
from tests.support.builds import needs_rtl

pytestmark = [needs_rtl, pytest.mark.slow]

PACKAGE = Path(__file__).with_name("planted") / "planted.sv"


@pytest.fixture(scope="module")
def first_failure(tmp_path_factory):
    """Checks a core with one of its bugs awake, or none."""
    manifests = {}

    def check(core, bug):
        if core not in manifests:
            folder = tmp_path_factory.mktemp(core)
            manifests[core] = copy_core(SMALL[core], folder, PACKAGE)
            for number, each in enumerate(FOR_CHECK[core]):
                each.plant(folder, awake=f"planted::bug == {number}")
        number = FOR_CHECK[core].index(bug) if bug else -1
        Path(manifests[core]).with_name("bug").write_text(str(number))
        findings = check_core(manifests[core], seconds=0.1)
        return next((each for each in findings if each.verdict is Verdict.FAILED), None)

    return check


def case(core, bug=None):
    name = f"{core}: {bug.name if bug else 'no bug'}"
    return pytest.param(core, bug, id=name, marks=pytest.mark.xdist_group(f"planted-{core}"))


@pytest.mark.parametrize(
    ("core", "bug"), [case(core, bug) for core, bugs in FOR_CHECK.items() for bug in [None, *bugs]]
)
def test_the_right_check_fails_first(first_failure, core, bug):
    failure = first_failure(core, bug)
    assert (failure and failure.check) == (bug and bug.found_by), failure


@pytest.mark.parametrize("bug", FOR_PROVE, ids=lambda bug: bug.name)
def test_the_right_property_fails(bug, tmp_path):
    manifest = copy_core(SMALL["mont-compact"], tmp_path)
    bug.plant(tmp_path)
    _, result = prover.prove(find_design(manifest), 120, [bug.found_by], silent).results
    assert result.verdict is prover.Verdict.FAILED


def test_the_manual_lists_each_bug_that_is_beyond_the_tools():
    bugs = [*FOR_PROVE, *(bug for bugs in FOR_CHECK.values() for bug in bugs)]
    manual = " ".join(
        Path(__file__).parents[2].joinpath("docs/hardware/check.md").read_text().split()
    )
    assert f"{len(bugs)} bugs" in manual
    assert [bug for bug in bugs if not bug.found_by and bug.name not in manual.lower()] == []
