"""Plug-ins: the manual's example as a package of its own, broken ones, and `pyca`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from ringmill import Client, EngineFaultError, UnsupportedError
from tests.support.servers import software_server

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "contributors/plugins.md").read_text()
EXAMPLE = dict(re.findall(r"```(python|toml)\n(.*?)```", PAGE, re.DOTALL))

FAULTY = """
from ringmill_accel import Engine, EngineInfo, Operation, open_engine

def engine(name, **methods):
    return type(name, (Engine,), {"info": EngineInfo(name, "", (Operation.MODEXP,)), **methods})

def leaves():
    raise SystemExit("no licence")

def fusses(self, item):
    raise KeyError("a bug")

def right_except_for_coffee(misbehave):
    def modexp(self, items, call):
        if items[0].base == 0xC0FFEE:
            return misbehave(items[0])
        return [pow(item.base, item.exponent, item.modulus).to_bytes(16) for item in items]
    return modexp

class Everything(Engine):
    info = EngineInfo("everything", "", tuple(Operation))

def relay(self, items, call):
    return open_engine("software").run(items, call).results

for name in "keygen encaps decaps modexp field_multiply point_multiply poly_multiply".split():
    setattr(Everything, name, relay)

Idle = engine("idle")
Fussy = engine("fussy", modexp=lambda self, items, call: [], check=fusses)
Short = engine("short", modexp=right_except_for_coffee(lambda item: []))
Raises = engine("raises", modexp=right_except_for_coffee(lambda item: {}[hex(item.base)]))
"""
FAULTY_POINTS = """[ringmill.engines]
absent = no_such_module:Engine
leaves = faulty:leaves
idle = faulty:Idle
misnamed = faulty:Short
Software = faulty:Short
everything = faulty:Everything
fussy = faulty:Fussy
short = faulty:Short
raises = faulty:Raises
"""


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    package, site = tmp_path_factory.mktemp("package"), tmp_path_factory.mktemp("site")
    (package / "plain_engine.py").write_text(EXAMPLE["python"])
    (package / "pyproject.toml").write_text(EXAMPLE["toml"])
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, package], check=True)

    (site / "faulty.py").write_text(FAULTY)
    (metadata := site / "faulty-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(FAULTY_POINTS)
    with software_server(env={"PYTHONPATH": site}) as running:
        yield running


@pytest.fixture
def client(host):
    with Client(host.target) as connected:
        yield connected


def listing(client, name):
    return next(engine for engine in client.engines() if engine.name == name)


@pytest.mark.xdist_group("plug-ins")
class TestInstalledPlugins:
    def test_the_manuals_example_serves(self, client):
        assert len(EXAMPLE["python"].splitlines()) <= 40
        assert listing(client, "plain").healthy
        reply = client.modexp(2, 10, 1001, engine="plain")
        assert (reply.result, reply.report.engine) == (b"\x00\x17", "plain")
        with pytest.raises(
            UnsupportedError, match="public exponents; engines that can do it: soft"
        ):
            client.modexp(2, 2**32, 1001, engine="plain")
        with pytest.raises(UnsupportedError, match="cannot do keygen"):
            client.keygen("Saber", engine="plain")

    @pytest.mark.parametrize(
        ("name", "reason"),
        [
            ("absent", "No module named 'no_such_module'"),
            ("leaves", "no licence"),
            ("idle", "declares modexp"),
            ("misnamed", "calls itself 'short'"),
            ("Software@faulty", "already named Software"),
        ],
    )
    def test_one_that_fails_to_load_is_listed_with_its_reason(self, host, client, name, reason):
        listed = listing(client, name)
        assert not listed.healthy
        assert reason in listed.reason
        host.wait_for_log(reason)
        with pytest.raises(UnsupportedError, match=reason):
            client.modexp(2, 3, 5, engine=name)
        with pytest.raises(UnsupportedError, match=reason):
            client.batch_modexp([(2, 3, 5)], engine=name)

    def test_a_bug_in_one_does_not_spoil_anothers_refusal(self, host, client):
        with pytest.raises(UnsupportedError, match="engines that can do it: software") as refused:
            client.modexp(2, 2**32, 1001, engine="plain")
        assert "fussy" not in refused.value.message
        host.wait_for_log("while asking engine fussy")

    @pytest.mark.parametrize(("name", "reason"), [("short", "0 results"), ("raises", "KeyError")])
    def test_one_that_fails_a_request_gives_no_operand_away(self, host, client, name, reason):
        with pytest.raises(EngineFaultError, match=reason) as fault:
            client.modexp(0xC0FFEE, 3, 5, engine=name)
        assert client.modexp(2, 3, 5, engine=name).value == 3
        host.wait_for_log(reason)
        assert "c0ffee" not in fault.value.message + host.log()


@pytest.mark.parametrize("algorithm", ["ML-KEM-768", "ML-KEM-1024"])
def test_pyca_exchanges_with_software(api, algorithm):
    key = api.call("keygen", algorithm=algorithm)
    for sender, owner in (("pyca", "software"), ("software", "pyca")):
        sent = api.call("encaps", engine=sender, algorithm=algorithm, public_key=key["public_key"])
        items = [
            {"private_key": key["seed"], "ciphertext": ciphertext}
            for ciphertext in (sent["ciphertext"], bytes(len(sent["ciphertext"])))
        ]
        results = api.call("decaps", engine=owner, algorithm=algorithm, items=items)["results"]
        assert results == api.call("decaps", algorithm=algorithm, items=items)["results"]
        assert results[0]["shared_secret"] == sent["shared_secret"]


@pytest.mark.parametrize(
    ("operation", "fields", "code", "message"),
    [
        ("encaps", {"public_key": b"\xff" * 1184}, "INVALID_ARGUMENT", "3329"),
        (
            "encaps",
            {"public_key": bytes(1184), "randomness": bytes(32)},
            "FAILED_PRECONDITION",
            "own randomness",
        ),
        (
            "decaps",
            {"private_key": bytes(2400), "ciphertext": bytes(1088)},
            "FAILED_PRECONDITION",
            "64-byte seed",
        ),
    ],
)
def test_pyca_refuses_what_cryptography_cannot_do(api, operation, fields, code, message):
    refused = api.refusal(operation, engine="pyca", algorithm="ML-KEM-768", **fields)
    assert refused.code == code
    assert message in refused.message


def test_a_plugin_that_declared_every_operation_of_the_first_release_still_loads(client):
    assert "sign" not in listing(client, "everything").operations
    assert client.modexp(4, 13, 497, engine="everything").value == 445
