"""Scenarios of traffic, and their seeded cases with the answers to expect. They need no server."""

from ringmill_accel.workloads.cases import Case, make_cases
from ringmill_accel.workloads.files import built_in_scenarios, load_scenario
from ringmill_accel.workloads.scenario import Scenario, Work, draw_work

__all__ = [
    "Case",
    "Scenario",
    "Work",
    "built_in_scenarios",
    "draw_work",
    "load_scenario",
    "make_cases",
]
