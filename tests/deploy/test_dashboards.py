"""The dashboards' files. What they show is tested in test_monitoring.py."""

import re
from itertools import product

import pytest

from deploy.grafana.generator import render
from tests.deploy.dashboards import BOARDS, PANELS

boards = pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)


def test_the_json_is_current():
    rendered = render()
    assert {path.stem for path in rendered} == BOARDS.keys() == {"service", "accelerators"}
    stale = [path.name for path, text in rendered.items() if path.read_text("utf-8") != text]
    assert not stale, "run `make dashboards`"


def test_every_panel_has_its_own_title_a_description_and_a_unit():
    assert len(PANELS) == sum(
        panel["type"] != "row" for board in BOARDS.values() for panel in board["panels"]
    )
    for title, panel in PANELS.items():
        assert panel["description"].endswith("."), title
        assert panel["fieldConfig"]["defaults"]["unit"], title
        assert panel["targets"], title


@boards
def test_the_panels_tile_the_page(board):
    places = [panel["gridPos"] for panel in board["panels"]]
    cells = [
        cell
        for at in places
        for cell in product(range(at["x"], at["x"] + at["w"]), range(at["y"], at["y"] + at["h"]))
    ]
    assert sorted(cells) == list(product(range(24), range(places[-1]["y"] + places[-1]["h"])))
    assert len({panel["id"] for panel in board["panels"]}) == len(places)


@boards
def test_the_variables_in_use_are_those_declared(board):
    declared = {variable["name"] for variable in board["templating"]["list"]}
    used = set(re.findall(r"\$\{?(\w+)", str(board["panels"])))
    assert used - {"__rate_interval", "__range", "__field"} == declared
