"""Reads the committed dashboards, asks their questions as Grafana would, and judges the answers."""

import json
import math
import re
from pathlib import Path
from string import Template

DEPLOY = Path(__file__).resolve().parents[2] / "deploy"
BOARDS = {
    path.stem: json.loads(path.read_text(encoding="utf-8"))
    for path in sorted((DEPLOY / "grafana" / "dashboards").glob("*.json"))
}
PANELS = {
    panel["title"]: panel
    for board in BOARDS.values()
    for panel in board["panels"]
    if panel["type"] != "row"
}
# Grafana's own variables, for a scrape every 5 s and the dashboards' default range.
DEFAULTS = {"__rate_interval": "20s", "__range": "300s"}
DEFAULTS |= dict.fromkeys(("instance", "engine", "operation"), ".*")

_SELECTOR = re.compile(r"\b(?:ringmill_\w+|process_\w+|up|ALERTS)\b(?:\{[^}]*\})?")
_QUANTILE = re.compile(r"histogram_quantile\(([\d.]+), (.*)")
_SLACK = 1.1  # Each counter's rate is extrapolated on its own.


def expand(expression, **chosen):
    return Template(expression).substitute(DEFAULTS | chosen)


def selectors(expression):
    return set(_SELECTOR.findall(expression))


def faults(prometheus, panel):
    """What is wrong with a panel, given traffic in which everything has happened."""
    highest = panel["fieldConfig"]["defaults"].get("max", math.inf) * _SLACK
    found = set()
    for target in panel["targets"]:
        query = expand(target["expr"])
        # An `or` could hide a misspelt name.
        if not all(map(prometheus.has, selectors(query))):
            found.add("selects nothing")
        answer = prometheus.history(query)  # Even a single figure is asked for at every moment.
        values = [value for series in answer for value in series.values.values()]
        named = set(re.findall(r"{{(\w+)}}", target.get("legendFormat", "")))
        named |= {panel["repeat"]} if "repeat" in panel else set()
        checks = {
            "empty": not values,
            "always zero": values and not any(values),
            "not finite": not all(map(math.isfinite, values)),
            "negative": any(value < 0 for value in values),
            "over its bound": any(_stays_above(series, highest) for series in answer),
            "legend does not fit": "legendFormat" in target
            and any(series.labels.keys() - {"__name__"} != named for series in answer),
        }
        found |= {fault for fault, failed in checks.items() if failed}
    return found


def _stays_above(series, bound):
    """A scrape is no snapshot: now and then it has a request in one counter and not another."""
    return sum(value > bound for value in series.values.values()) > max(1, len(series.values) / 3)


def percentile_pairs(panels):
    """Every two queries, of any panels, that differ only in their percentile: the lower first."""
    matches = [
        _QUANTILE.fullmatch(target["expr"]) for panel in panels for target in panel["targets"]
    ]
    return sorted(
        {
            (low[0], high[0])
            for low in filter(None, matches)
            for high in filter(None, matches)
            if low[2] == high[2] and float(low[1]) < float(high[1])
        }
    )


def ever_above(prometheus, one, other):
    return bool(prometheus.history(expand(f"({one}) > ({other})")))
