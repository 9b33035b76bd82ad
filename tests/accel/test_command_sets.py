"""Each command set's folder is whole, and suits the cores that speak it."""

import pytest

from ringmill.cli.lab.work import choose_work
from ringmill_accel import open_engine
from ringmill_accel.simulation.manifest import COMMAND_SET_NAMES
from ringmill_accel.workloads import make_cases
from tests.support.builds import needs_rtl
from tests.support.manifests import MANIFESTS


def test_each_command_set_is_spoken_by_a_core_that_tests_it():
    assert {core.command_set for core in MANIFESTS.values()} == set(COMMAND_SET_NAMES)


@needs_rtl
@pytest.mark.parametrize("name", MANIFESTS)
def test_a_core_takes_and_prices_the_labs_default_work(name):
    engine = open_engine(name)
    commands = engine.command_set
    assert commands.quick_work["operation"] in engine.info.operations
    for operation in engine.info.operations:
        work = choose_work(operation, {}, {**commands.fitting_work, **commands.quick_work})
        (case,) = make_cases(work.model_copy(update={"cases": 1}))
        assert not engine.refusal(case.item)
        assert engine.estimate_cost([case.item]).cycles > 0
