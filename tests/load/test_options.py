"""What is settled before any traffic."""

import subprocess
import sys

import pytest

from ringmill.constants import MAX_BATCH_ITEMS
from ringmill.load.plan import fit, override
from ringmill_accel import InvalidArgumentError, open_engine
from ringmill_accel.workloads import load_scenario, make_cases
from ringmill_accel.workloads.work import MAX_BATCH
from tests.support.offers import ENGINES

LISTING = [
    {
        "name": engine.name,
        "operations": engine.operations,
        "algorithms": [kem.name for kem in engine.algorithms],
    }
    for engine in ENGINES
]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--duration 0", "not in the range"),
        ("--duration inf", "not in the range"),
        ("--rate nan", "not a number"),
        ("--batch 1025", "not in the range"),
        ("--max-latency 50", "such as p99=50"),
        ("--max-latency p101=5", "such as p99=50"),
        ("--url {vacant}", "write it like http://"),
        ("--url http://127.0.0.1:port", "write it like http://"),
        ("--url http://me:secret@{vacant}", "write it like http://"),
        ("--url http://{vacant} --target {vacant}", "not both"),
        ("--url http://{vacant} --tls", "must start with https://"),
        ("--processes 3 --concurrency 2", "shared among --processes"),
        ("--plot run.txt", ".png, .svg, .pdf"),
    ],
)
def test_bad_flags(load, flags, message):
    assert message in load.error(flags.format(vacant=load.vacant), status=2)


def test_a_plot_is_refused_before_the_run(load, tmp_path, monkeypatch):
    (tmp_path / "run.png").touch()
    assert "choose another --plot, or add --force" in load.error("--plot", tmp_path / "run.png")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "ringmill[plot]" in load.error("--plot", tmp_path / "new.png")


def test_mixed_fits_a_server_with_software_alone():
    work, left_out = fit(load_scenario("mixed"), LISTING[:1])
    assert {each.engine for each in work} == {"software"}
    assert len(left_out) == 8


def test_one_engine_takes_what_it_can():
    work, left_out = fit(override(load_scenario("handshake"), "PyCA", None), LISTING)
    assert left_out == ["engine pyca cannot do keygen"]
    assert [open_engine(each.engine).refusal(make_cases(each)[0].item) for each in work] == [
        None,
        None,
    ]
    with pytest.raises(InvalidArgumentError, match="nearest known name is software"):
        fit(override(load_scenario("rsa"), "sofware", None), LISTING)


def test_work_that_is_not_optional_needs_its_engine(tmp_path):
    (path := tmp_path / "own.toml").write_text(
        'work = [{operation = "encaps", algorithm = "Saber", engine = "pyca"}]'
    )
    with pytest.raises(InvalidArgumentError, match="pyca cannot do Saber"):
        fit(load_scenario(str(path)), LISTING)


def test_scenarios_know_the_limit_on_batches():
    assert MAX_BATCH == MAX_BATCH_ITEMS


@pytest.mark.builds
@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("ringmill.cli", {"ringmill.load", "ringmill_accel.workloads", "hdrh", "aiohttp"}),
        ("ringmill_accel.workloads", {"ringmill", "grpc", "click"}),
    ],
)
def test_imports_stay_apart(module, unwanted):
    script = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert module in loaded
    assert not unwanted.intersection(loaded)
