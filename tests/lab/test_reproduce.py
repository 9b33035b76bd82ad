"""`lab reproduce`: its figures, its checks, its output, and the manual's account of its gaps."""

import dataclasses
import json
import re
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from click.testing import CliRunner

from ringmill.cli import main
from ringmill_accel import EngineFaultError, find_design, open_engine
from ringmill_accel.lab.reproduce import (
    FIGURES,
    HEADLINES,
    figures_for,
    figures_of_papers,
    reproduce,
    run,
)
from tests.support.builds import needs_rtl

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "hardware/reproduce.md").read_text()
CORES = ["xnet", "mont-scalable", "mont-compact", "ntt", "ntru"]
EXPLANATIONS = [
    (engine, work, direction)
    for engines, work, direction in re.findall(
        r"^\| (`.+`) \| `(.+)` \| (faster|slower) \| \w.+ \|$", PAGE, re.MULTILINE
    )
    for engine in re.findall(r"`(\S+)`", engines)
]


def command(*arguments, status=0):
    runner = CliRunner(env={"COLUMNS": "80"})
    result = runner.invoke(main, ["lab", "reproduce", *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def explains(explanation, row):
    engine, work, direction = explanation
    return (
        row.figure.engine == engine
        and fnmatchcase(row.figure.label, work)
        and direction == ("slower" if row.measured > row.figure.cycles else "faster")
    )


def test_the_manual_lists_every_table_with_its_figures():
    listed = re.findall(
        r"^\| ([\w']+), ([\d and]+) \| (\d+) \|.+?\| `(\w+)` \|", PAGE, re.MULTILINE
    )
    held = Counter(
        (f.table.paper.split()[0], f.table.name.split(maxsplit=1)[1], f.experiment.count)
        for f in FIGURES
    )
    assert {(author, table, how): int(count) for author, table, count, how in listed} == held
    assert len({(f.table, f.engine, f.label) for f in FIGURES}) == len(FIGURES)


def test_no_design_goes_by_two_names():
    designs = {figure.engine: find_design(figure.engine) for figure in FIGURES}
    assert all(name == design.name for name, design in designs.items())
    assert len({(d.top, *sorted(d.parameters.items())) for d in designs.values()}) == len(designs)
    assert {engine for engine, _, _ in EXPLANATIONS} <= designs.keys()


def test_every_paper_has_a_headline():
    assert list(dict.fromkeys(figure.core for figure in HEADLINES)) == CORES


@pytest.mark.parametrize(
    ("names", "cores"),
    [
        ([], CORES),
        (["ntt", "xnet", "NTT"], ["xnet", "ntt"]),
        (["X-Net", "Mont_Compact"], ["xnet", "mont-compact"]),
        (["Lee", "O'Rourke", "harris"], ["mont-scalable", "mont-compact", "ntru"]),
    ],
)
def test_papers_are_chosen_by_core_or_by_author(names, cores):
    assert figures_of_papers(names) == [figure for figure in FIGURES if figure.core in cores]


@needs_rtl
@pytest.mark.parametrize(
    "engines",
    [
        pytest.param({"xnet:paper", "ntt:paper", "ntru:v5"}, id="some designs"),
        *(
            pytest.param(
                {f.engine for f in FIGURES if f.core == core}, id=core, marks=pytest.mark.slow
            )
            for core in CORES
        ),
    ],
)
def test_the_manual_explains_every_gap_over_5_percent_and_no_other(engines):
    rows = reproduce([figure for figure in FIGURES if figure.engine in engines])
    gaps = [row for row in rows if not 0.95 <= row.measured / row.figure.cycles <= 1.05]
    assert gaps == [row for row in rows if row.has_notable_gap]
    given = [explanation for explanation in EXPLANATIONS if explanation[0] in engines]

    unexplained = [row for row in gaps if not any(explains(each, row) for each in given)]
    assert [(row.figure.engine, row.figure.label, row.gap_percent) for row in unexplained] == []
    assert [each for each in given if not any(explains(each, row) for row in gaps)] == []


class Corrupting:
    """A real engine, but for one bit of its result."""

    def __init__(self, name):
        self._engine = open_engine(name)
        self.info = self._engine.info

    def run(self, items, call):
        outcome = self._engine.run(items, call)
        return dataclasses.replace(outcome, results=[self._corrupt(outcome.only())])

    def _corrupt(self, result):
        if dataclasses.is_dataclass(result):
            first = dataclasses.fields(result)[0].name
            return dataclasses.replace(result, **{first: self._corrupt(getattr(result, first))})
        return type(result)([result[0] ^ 1, *result[1:]])


@needs_rtl
@pytest.mark.parametrize(
    "figure",
    [
        figures_for("mont-scalable", "Table 1")[0],
        figures_for("ntt:paper", "Table 4")[0],
        *figures_for("ntru:v5", "Table 3")[:3],
    ],
    ids=lambda figure: figure.label,
)
def test_a_wrong_result_gives_no_cycles(figure):
    with pytest.raises(EngineFaultError, match=f"{figure.core} gave a wrong result for"):
        figure.experiment.measure(Corrupting(figure.core))


@needs_rtl
def test_builds_are_counted_down_and_then_cached(monkeypatch):
    figures = [*figures_for("xnet:paper", "Table 4"), *figures_for("ntt:paper", "Table 2")]
    first, second = [], []
    with monkeypatch.context() as patch:
        # Emptying the cache would cost two builds.
        patch.setattr(run, "needs_build", lambda design: ":" in design.name)
        reproduce(figures, first.append, jobs=1)
    reproduce(figures, second.append)
    assert [line for line in first if "buil" in line] == [
        "figures: 3; designs: 4; to build: 2",
        "xnet:paper: building",
        "xnet:paper: built; builds remaining: 1",
        "ntt:paper: building",
        "ntt:paper: built; builds remaining: 0",
    ]
    assert [line for line in second if "buil" in line] == ["figures: 3; designs: 4; to build: 0"]


@needs_rtl
def test_an_empty_cache_lacks_only_the_variants(monkeypatch, tmp_path):
    monkeypatch.setenv("RINGMILL_CACHE_DIR", str(tmp_path))
    assert [run.needs_build(find_design(name)) for name in ("ntt", "ntt:paper")] == [False, True]


@needs_rtl
def test_tables_and_a_plot(tmp_path):
    picture = tmp_path / "papers.svg"
    lines = command("orourke", "--plot", str(picture)).stdout.splitlines()
    assert lines[0] == "mont-compact: O'Rourke and Sunar 2003, Table 2"
    assert ":paper N = 128 33,281 33,281 0 16,769" in [" ".join(line.split()) for line in lines]
    assert [line.split("†")[1].split()[0] for line in lines if "†" in line] == ["N", "The"]
    assert lines[-1].endswith("Of 10 figures: 10 exact, 0 more within 5%, 0 beyond.")
    assert all(words in picture.read_text() for words in ("mont-compact", "our default"))


@needs_rtl
def test_json():
    rows = json.loads(command("mont-compact", "--json").stdout)["rows"]
    assert len(rows) == 10
    assert rows[1] == {
        "source": "O'Rourke and Sunar 2003",
        "table": "Table 2",
        "engine": "mont-compact:paper",
        "work": "N = 20",
        "counted": "kernel",
        "paper": 881,
        "derived": False,
        "measured": 881,
        "gap_percent": 0,
        "default_engine": "mont-compact",
        "default": 461,
    }


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["xnet", "haris"], 1, "unknown paper 'haris'; the nearest known name is harris"),
        ([""], 1, "paper is missing; choose from xnet, mont-scalable"),
        (["--json", "--markdown"], 2, "not both"),
        (["--plot", "papers.txt"], 2, "ends in .png"),
        (["--jobs", "0"], 2, "--jobs"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(arguments, status, message):
    result = command(*arguments, status=status)
    assert message in result.stderr
    assert "figures:" not in result.output
