"""The remote clients in examples/, and the k6 script, against real servers."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress

import httpx
import pytest

from ringmill import AlreadyExistsError, Client
from tests.support import ROOT
from tests.support.builds import needs_rtl
from tests.support.servers import environment, running_server

pytestmark = [pytest.mark.deploy, pytest.mark.xdist_group("examples"), needs_rtl]

TOKEN = "a-token-for-the-examples"
DIRECT = f"127.0.0.1,{os.environ.get('no_proxy', '')}"
"""The servers are reached with no proxy, though npm and Go may need one for their downloads."""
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
MANUAL = (ROOT / "docs" / "applications/examples.md").read_text()
K6 = ["k6", "run", "--no-usage-report", "--address=", "--quiet", "deploy/k6/handshake.js"]


@pytest.fixture(scope="module")
def guarded():
    with running_server(env={"RINGMILL_TOKEN": TOKEN}) as running:
        yield running


def run(command, server, token, cwd=ROOT, **variables):
    variables |= {"RINGMILL_URL": server.url, "RINGMILL_TARGET": server.target, "no_proxy": DIRECT}
    env = environment(variables | {"RINGMILL_TOKEN": token})
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)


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


def copy_example(name, root):
    """With proto/, and without what an earlier run in the clone has generated."""
    leftovers = shutil.ignore_patterns(
        "gen", "target", "node_modules", "openapi.json", "package-lock.json"
    )
    shutil.copytree(ROOT / "proto", root / "proto")
    return shutil.copytree(ROOT / "examples" / name, root / "examples" / name, ignore=leftovers)


@pytest.mark.timeout(900)  # The first run downloads and compiles the generators.
@pytest.mark.parametrize("name", ["go-grpc", "typescript"])
def test_a_generated_client_does_what_the_manual_says(name, guarded, server, tmp_path):
    folder = copy_example(name, tmp_path)
    [script] = re.findall(rf"```sh\n(cd examples/{name}\n.*?)```", MANUAL, re.DOTALL)
    [printed] = re.findall(r"```text\n(.*?)```", MANUAL, re.DOTALL)
    assert printed.endswith("key-state.\n")

    done = run(["sh", "-ec", script], guarded, TOKEN, tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith(printed)

    start = script.splitlines()[-1].split()
    assert run(start, server, None, folder).stdout == printed
    refused = run(start, guarded, "wrong", folder)
    assert (refused.returncode > 0, refused.stdout) == (True, "")
    assert "token" in refused.stderr


@pytest.mark.timeout(900)  # The first run downloads the libraries.
@pytest.mark.parametrize("language", ["python", "go", "typescript", "java"])
def test_a_record_is_encrypted_offline(language, guarded, tmp_path):
    folder = copy_example(f"offline/{language}", tmp_path)
    [script] = re.findall(
        rf"^\| \[`examples/offline/{language}`.* `(.+)` \|$", MANUAL, re.MULTILINE
    )
    with Client(guarded.target, token=TOKEN) as client, suppress(AlreadyExistsError):
        client.create_key("tickets", "ML-KEM-768")

    done = run(["sh", "-ec", script], guarded, TOKEN, folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith("Two tickets, row F\n")
    refused = run(["sh", "-ec", script.split("&&")[-1]], guarded, "wrong", folder)
    assert (refused.returncode > 0, refused.stdout) == (True, "")
    assert "token" in refused.stderr


def test_the_typescript_client_never_overrules_the_compiler():
    folder = ROOT / "examples" / "typescript"
    assert json.loads((folder / "tsconfig.json").read_text())["compilerOptions"]["strict"]
    code = re.sub(r"//(?! *@ts-).*", "", (folder / "main.ts").read_text())
    assert re.findall(r"[\w)\]]!(?!=)|\bas\b|\bany\b|@ts-", code) == []


def test_javas_classes_are_in_the_stated_package(tmp_path):
    template = {"version": "v2", "plugins": [{"protoc_builtin": "java", "out": "."}]}
    command = ["buf", "generate", ROOT / "proto", "--template", json.dumps(template)]
    subprocess.run(command, cwd=tmp_path, check=True)

    files = list(tmp_path.rglob("*.java"))
    assert {"EncapsRequest", "Error", "KemProto"} <= {file.stem for file in files}
    for file in files:
        assert file.parent == tmp_path / "ringmill" / "v1"
        assert "\npackage ringmill.v1;\n" in file.read_text()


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
