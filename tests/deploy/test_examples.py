"""The remote clients in examples/, and the k6 script, against real servers."""

import json
import re
import subprocess
import sys

import httpx
import pytest

from tests.support import ROOT
from tests.support.builds import needs_rtl
from tests.support.servers import environment, running_server

pytestmark = [pytest.mark.deploy, pytest.mark.xdist_group("examples"), needs_rtl]

TOKEN = "a-token-for-the-examples"
EXAMPLES = {
    "curl": (["examples/curl.sh"], r"The secrets match, in [1-9]\d+ cycles\.\n"),
    "grpcurl": (
        ["examples/grpcurl.sh"],
        rf"4\^13 mod 497 = {pow(4, 13, 497)}, in [1-9]\d+ cycles\n",
    ),
    "python": (
        [sys.executable, "examples/encapsulate.py"],
        r"The secrets match, in 3413 cycles\.\n",
    ),
    "go": (
        ["go", "run", "examples/go/main.go"],
        r"Ringmill to Go: the secrets match, in 3630 cycles\.\n"
        r"Go to Ringmill: the secrets match, in 4536 cycles\.\n",
    ),
}
K6 = ["k6", "run", "--no-usage-report", "--address=", "--quiet", "deploy/k6/handshake.js"]


@pytest.fixture(scope="module")
def guarded():
    with running_server(env={"RINGMILL_TOKEN": TOKEN}) as running:
        yield running


def run(command, server, token, **variables):
    variables |= {"RINGMILL_URL": server.url, "RINGMILL_TARGET": server.target, "no_proxy": "*"}
    env = environment(variables | {"RINGMILL_TOKEN": token})
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_works_with_a_token_and_without(name, guarded, server):
    command, expected = EXAMPLES[name]
    for done in run(command, guarded, TOKEN), run(command, server, None):
        assert done.returncode == 0, done.stderr
        assert re.fullmatch(expected, done.stdout)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_shows_the_servers_refusal(name, guarded):
    done = run(EXAMPLES[name][0], guarded, "wrong")
    assert (done.returncode > 0, done.stdout) == (True, "")
    assert "token" in done.stderr


def test_k6_agrees_on_secrets_over_both_transports(guarded, tmp_path):
    summary = tmp_path / "summary.json"
    command = [*K6, "--summary-export", summary]
    done = run(command, guarded, TOKEN, ALGORITHM="Kyber512", ENGINE="ntt", RATE=5, DURATION="2s")
    assert done.returncode == 0, done.stderr

    metrics = httpx.get(f"{guarded.url}/metrics", trust_env=False).text
    served = re.findall(
        r'requests_total{algorithm="Kyber512",engine="ntt",operation="decaps",.*} (\d+)', metrics
    )
    report = json.loads(summary.read_text())
    assert len(served) == 2
    assert min(map(int, served)) >= 10
    assert report["root_group"]["checks"]["secrets match"]["passes"] == sum(map(int, served))
    assert report["metrics"]["cycles"]["min"] == report["metrics"]["cycles"]["max"] > 0


def test_k6_fails_when_one_port_does_not_answer(guarded):
    # The HTTP port is no gRPC server.
    command = [*K6, "-e", f"RINGMILL_TARGET={guarded.url.removeprefix('http://')}"]
    done = run(command, guarded, TOKEN, RATE=2, DURATION="1s")
    assert done.returncode != 0
    assert "thresholds on metrics 'checks'" in done.stderr
