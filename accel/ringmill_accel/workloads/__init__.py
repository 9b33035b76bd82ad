"""Scenarios of traffic, and their seeded cases with the answers to expect. They need no server."""

from ringmill_accel.workloads.files import built_in_scenarios, load_scenario
from ringmill_accel.workloads.scenario import Scenario, draw_work
from ringmill_accel.workloads.work import Case, Work, make_cases

__all__ = [
    "Case",
    "Scenario",
    "Work",
    "built_in_scenarios",
    "draw_work",
    "load_scenario",
    "make_cases",
]
