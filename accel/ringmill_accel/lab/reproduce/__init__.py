"""The papers' cycle figures, and their measurement on our cores."""

from ringmill_accel.lab.reproduce.experiments import Count, Experiment, IntegerProduct
from ringmill_accel.lab.reproduce.figures import Figure, Row, Table
from ringmill_accel.lab.reproduce.papers import FIGURES, HEADLINES, figures_for, figures_of_papers
from ringmill_accel.lab.reproduce.run import reproduce

__all__ = [
    "FIGURES",
    "HEADLINES",
    "Count",
    "Experiment",
    "Figure",
    "IntegerProduct",
    "Row",
    "Table",
    "figures_for",
    "figures_of_papers",
    "reproduce",
]
