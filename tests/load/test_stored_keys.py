"""`ringmill load` on stored keys."""

import pytest

from ringmill import Client
from ringmill.load.stored import PublicKey, read_any_work
from ringmill_accel import KeyGen, find_algorithm, open_engine
from ringmill_accel.workloads import make_cases
from tests.support.scraping import Scrape

pytestmark = [pytest.mark.xdist_group("load"), pytest.mark.builds]

OPERATIONS = ("encrypt", "decrypt", "rewrap", "hpke_open", "encaps", "decaps")


@pytest.fixture(scope="module", autouse=True)
def keys(host):
    with Client(host.target) as client:
        client.create_key("records", "X-Wing")
        client.rotate_key("records")
        client.create_key("no-records", "Saber")
        client.create_key("rsa", "RSA-2048")
        client.create_key("ec", "P-256")


def test_a_key_is_a_scenario(load, host, address):
    before = Scrape(host)
    report = load.json(f"{address} --key records --duration 0.3 --max-errors 0")
    after = Scrape(host)
    assert (report["wrong"], report["unchecked"]) == (0, 0)
    answered = {row["work"].split()[0]: row["answered"] for row in report["work"]}
    assert answered == {
        name: after.total("requests_total", operation=name)
        - before.total("requests_total", operation=name)
        for name in ("decrypt", "encrypt", "rewrap")
    }
    assert min(answered.values()) > 0


def test_batches_of_every_operation(load, address, scenario):
    tables = (f'[[work]]\noperation = "{name}"\nkey = "records"\n' for name in OPERATIONS)
    empty = '[[work]]\noperation = "decrypt"\nkey = "records"\nsize = 0\n'
    report = load.json(f"{address} {scenario(''.join(tables) + empty)} --duration 0.3 --batch 3")
    assert (report["errors"], report["wrong"]) == (0, 0)
    assert {row["work"].split()[0] for row in report["work"] if row["answered"]} == set(OPERATIONS)
    assert report["operations"] == 3 * report["answered"]


def test_signing_and_agreement(load, address, scenario):
    work = [("sign", "rsa"), ("sign", "ec"), ("ecdh", "ec")]
    tables = "".join(f'[[work]]\noperation = "{name}"\nkey = "{key}"\n' for name, key in work)
    report = load.json(f"{address} {scenario(tables)} --duration 0.3 --batch 2")
    assert (report["errors"], report["wrong"], report["unchecked"]) == (0, 0, 0)
    assert {tuple(row["work"].split()[:2]) for row in report["work"] if row["answered"]} == {*work}


def test_a_key_that_will_not_do_stops_the_run(load, host):
    assert "no key named absent" in load.error(f"--target {host.target} --key absent")
    assert "HPKE has no id" in load.error(f"--target {host.target} --key no-records")
    assert "needs a KEM's key" in load.error(f"--target {host.target} --key rsa")
    assert "--key or --scenario" in load.error("--key records --scenario rsa", status=2)


@pytest.mark.parametrize("operation", OPERATIONS[:4])
def test_a_wrong_answer_would_be_noticed(operation):
    kem = find_algorithm("ML-KEM-768")
    public = PublicKey(kem, 1, open_engine("software").run([KeyGen(kem)]).only().public_key)
    work = read_any_work({"operation": operation, "key": "records"}).with_key(public)
    case = make_cases(work, seed=0)[0]
    for wrong in (b"", bytes(256), case.item.fields.get("ciphertext", bytes(1369))):
        assert not case.accepts(wrong)
