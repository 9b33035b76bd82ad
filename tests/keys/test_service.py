"""A key's life, through two servers that share a store."""

import base64
import json
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import pytest

from ringmill import (
    AbortedError,
    AlreadyExistsError,
    DataLossError,
    InvalidArgumentError,
    KeyStateError,
    NotFoundError,
)
from ringmill_accel import ALGORITHMS, Family, find_algorithm
from tests.support.servers import software_server
from tests.support.wire import TRANSPORTS

KEM = "ML-KEM-768"
FIRST_VERSION = "FROM ringmill_key_versions WHERE name = :name AND version = 1"
NAMES = [algorithm.name for algorithm in ALGORITHMS]


def receive(client, name, sent, **options):
    version = options.pop("key_version", sent.key_version)
    reply = client.decaps(key=name, key_version=version, ciphertext=sent.ciphertext, **options)
    return reply.shared_secret


@pytest.mark.parametrize("kem", NAMES)
def test_every_kem_is_made_and_imported(client, other, name, kem):
    family = find_algorithm(kem).family
    made = client.create_key(name, kem)
    sent = client.encaps(kem, made.public_key)
    assert receive(other, name, sent, key_version=1) == sent.shared_secret
    assert bool(made.public_key_pem) == (family is Family.ML_KEM or kem == "X-Wing")

    pair = client.keygen(kem)
    imported = client.import_key(f"{name}.2", kem, private_key=pair.private_key)
    assert imported.public_key == pair.public_key
    sent = other.encaps(key=f"{name}.2")
    assert client.decaps(kem, pair.private_key, sent.ciphertext).shared_secret == sent.shared_secret

    with pytest.raises(
        InvalidArgumentError, match="32" if family is Family.HYBRID else "fails a round trip"
    ):
        client.import_key(f"{name}.3", kem, private_key=bytes(64) + pair.private_key[64:])


def test_every_engine_runs_stored_keys(client, name):
    for engine in client.engines():
        if not engine.algorithms:
            continue
        key, maker = f"{name}.{engine.name}", engine.name if "keygen" in engine.operations else ""
        made = client.create_key(key, engine.algorithms[0], engine=maker)
        assert made.report.engine == (maker or "software")
        sent = client.encaps(key=key, engine=engine.name)
        assert sent.report.engine == engine.name
        assert sent.report.wall_us > 0
        assert sent.report.wall_us % 1000 == sent.report.host_us % 1000 == 0
        assert receive(client, key, sent) == sent.shared_secret
        assert receive(client, key, sent, engine=engine.name) == sent.shared_secret


def test_a_life_over_rest(rest, name):
    path = f"/v1/keys/{name}"
    made = rest.post("/v1/keys", json={"name": name, "algorithm": "ml kem 768"}).json()
    del made["report"]
    assert made.keys() == {
        "name",
        "algorithm",
        "version",
        "public_key",
        "public_key_pem",
        "fingerprint",
        "state",
        "created",
    }
    assert (made["algorithm"], made["version"]) == (KEM, 1)
    assert rest.get(path).json() == made
    assert made in rest.get("/v1/keys").json()["keys"]
    assert rest.post("/v1/keys", json={"name": name, "algorithm": KEM}).status_code == 409

    assert rest.post(f"{path}/rotate").json()["version"] == 2
    assert rest.post(f"{path}/rotate", json={"expected_version": 1}).status_code == 409
    assert rest.post(f"{path}/rotate", json={"expected_versoin": 2}).status_code == 400
    assert rest.post(f"{path}/purge").json()["error"]["code"] == "FAILED_PRECONDITION"
    assert rest.delete(path).json()["state"] == "disabled"
    assert rest.post(f"{path}/rotate").json()["error"]["code"] == "FAILED_PRECONDITION"
    assert rest.post(f"{path}/restore").json()["state"] == "enabled"
    rest.delete(path)
    assert rest.post(f"{path}/purge").json()["state"] == "purged"
    for gone in (rest.get(path), rest.delete(path), rest.post(f"{path}/restore")):
        assert gone.status_code == 404
    assert rest.put(path).status_code == 405


@pytest.mark.parametrize("bad", ["", "Orders", "-a", "a b", "a/b", "a\n", "é", "a" * 129, "a\0"])
def test_a_bad_name_is_refused(client, bad):
    with pytest.raises(InvalidArgumentError, match="lower-case"):
        client.create_key(bad, KEM)


def test_old_versions_decapsulate_and_numbers_never_return(client, name):
    client.create_key(name, KEM)
    first = client.encaps(key=name)
    client.rotate_key(name, expected_version=1)
    with pytest.raises(AbortedError, match="at version 2"):
        client.rotate_key(name, expected_version=1)
    assert client.encaps(key=name).key_version == 2
    assert client.encaps(key=name, key_version=1).key_version == 1
    assert receive(client, name, first) == first.shared_secret
    assert receive(client, name, first, key_version=2) != first.shared_secret

    client.delete_key(name)
    with pytest.raises(AlreadyExistsError, match="disabled"):
        client.create_key(name, KEM)
    client.purge_key(name)
    assert client.create_key(name, "Saber").version == 3
    with pytest.raises(NotFoundError, match="no version 1"):
        receive(client, name, first)


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_batches_and_refusals(replicas, client, name, transport):
    api = TRANSPORTS[transport](replicas[0])
    made = client.create_key(name, KEM)
    client.create_key(f"{name}.saber", "Saber")
    items = [{"key": "absent"}, {"key": name}, {"public_key": made.public_key}]
    absent, stored, bare, saber = api.call("encaps", items=[*items, {"key": f"{name}.saber"}])[
        "results"
    ]
    assert absent["error"]["code"] == "NOT_FOUND"
    assert saber["error"]["field"] == "algorithm"
    assert (stored["key_version"], bare.get("key_version")) == (1, None)
    items = [{"key": name, "key_version": 1, "ciphertext": s["ciphertext"]} for s in (stored, bare)]
    secrets = [result["shared_secret"] for result in api.call("decaps", items=items)["results"]]
    assert secrets == [stored["shared_secret"], bare["shared_secret"]]

    for change, code, field in (
        ({"key_version": None}, "INVALID_ARGUMENT", "key_version"),
        ({"key_version": 0}, "NOT_FOUND", "key_version"),
        ({"key_version": 2**32 - 1}, "NOT_FOUND", "key_version"),
        ({"key": ""}, "INVALID_ARGUMENT", "key"),
        ({"key": name.upper()}, "INVALID_ARGUMENT", "key"),
        ({"private_key": bytes(64)}, "INVALID_ARGUMENT", "key"),
        ({"algorithm": "Kyber768"}, "INVALID_ARGUMENT", "algorithm"),
    ):
        refusal = api.refusal("decaps", **items[0] | change)
        assert (refusal.code, refusal.field) == (code, field)


def test_a_replica_follows_within_a_second(client, other, name):
    client.create_key(name, KEM)
    assert other.encaps(key=name).key_version == 1
    client.rotate_key(name)
    sent = client.encaps(key=name)
    assert receive(other, name, sent) == sent.shared_secret, "a new version is looked up at once"
    time.sleep(1)
    assert other.encaps(key=name).key_version == 2
    assert receive(other, name, sent) == sent.shared_secret

    client.delete_key(name)
    with pytest.raises(KeyStateError, match="disabled"):
        receive(client, name, sent)
    time.sleep(1)
    with pytest.raises(KeyStateError, match="disabled"):
        receive(other, name, sent)
    client.restore_key(name)
    assert receive(other, name, sent) == sent.shared_secret


def test_concurrent_changes_lose_nothing(client, other, name):
    def race(change):
        with ThreadPoolExecutor(12) as threads:
            calls = [threads.submit(change, each) for each in [client, other] * 6]
        return [call.exception() or call.result() for call in calls]

    created = race(lambda each: each.create_key(name, KEM))
    assert sum(isinstance(result, AlreadyExistsError) for result in created) == 11
    guarded = race(lambda each: each.rotate_key(name, expected_version=1))
    assert sum(isinstance(result, AbortedError) for result in guarded) == 11
    rotated = race(lambda each: each.rotate_key(name))
    assert sorted(key.version for key in rotated) == list(range(3, 15))
    for key in rotated:
        sent = client.encaps(KEM, key.public_key)
        assert receive(other, name, sent, key_version=key.version) == sent.shared_secret


@pytest.mark.parametrize(
    "alteration",
    [
        f"sealed = (SELECT sealed {FIRST_VERSION})",
        f"public_key = (SELECT public_key {FIRST_VERSION})",
        "algorithm = 'Kyber768'",
    ],
    ids=["sealed", "public key", "algorithm"],
)
def test_an_altered_row_is_refused_and_can_be_purged(client, shared_store, name, alteration):
    client.create_key(name, KEM)
    client.rotate_key(name)
    update = f"UPDATE ringmill_key_versions SET {alteration} WHERE name = :name AND version = 2"
    shared_store.sql(update, name=name)
    with pytest.raises(DataLossError, match="altered"):
        client.encaps(key=name)
    assert {key.name: key.public_key for key in client.list_keys()}[name] == b""
    client.delete_key(name)
    client.purge_key(name)


def test_the_log_has_each_use_and_nothing_has_the_secret(replicas, client, shared_store, name):
    pair = client.keygen(KEM)
    client.import_key(name, KEM, private_key=pair.seed)
    client.encaps(key=name)
    client.delete_key(name)
    replicas[0].wait_for_log(f'"key_disabled", "caller": "anonymous", "key": "{name}"')
    log = replicas[0].log()
    lines = [json.loads(line) for line in log.splitlines() if f'"key": "{name}"' in line]
    assert [line["event"] for line in lines] == ["key_imported", "key_used", "key_disabled"]
    assert all(line["request_id"] and line["caller"] for line in lines)
    assert base64.b64encode(pair.seed).decode() not in log
    ((sealed,),) = shared_store.sql(
        "SELECT sealed FROM ringmill_key_versions WHERE name = :name", name=name
    )
    assert pair.seed[:16] not in sealed


def test_every_worker_follows_within_a_second(store):
    with software_server(*store.flags, "--workers", 2) as server:
        rest = partial(httpx.request, trust_env=False, verify=False)

        def answers():
            """Each on a new connection, for which the system picks a worker."""
            url = f"{server.url}/v1/kem/encaps"
            replies = (rest("POST", url, json={"key": "shared"}) for _ in range(16))
            return {reply.json().get("key_version") for reply in replies}

        rest("POST", f"{server.url}/v1/keys", json={"name": "shared", "algorithm": "Saber"})
        assert answers() == {1}
        rest("POST", f"{server.url}/v1/keys/shared/rotate", json={})
        time.sleep(1)
        assert answers() == {2}
        rest("DELETE", f"{server.url}/v1/keys/shared")
        time.sleep(1)
        assert answers() == {None}


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_a_disabled_key_has_its_reason_alone_and_in_a_batch(replicas, client, name, transport):
    api = TRANSPORTS[transport](replicas[0])
    client.create_key(name, KEM)
    client.delete_key(name)
    assert api.refusal("encaps", key=name).reason == "key-state"
    (result,) = api.call("encaps", algorithm=KEM, items=[{"key": name}])["results"]
    assert result["error"]["reason"] == "key-state"


def test_an_unreadable_item_still_implies_its_batchs_algorithm(client, rest, name):
    client.create_key(name, KEM)
    items = [{"key": name, "key_version": 1, "ciphertext": "*"}, 5]
    results = rest.post("/v1/kem/decaps/batch", json={"items": items}).json()["results"]
    assert [result["error"]["field"] for result in results] == ["ciphertext", ""]


@pytest.mark.parametrize("operation", ["encaps", "decaps"])
@pytest.mark.parametrize(
    ("item", "message"),
    [
        ({"key": "orders", "key_version": "1"}, "key_version must be a JSON integer"),
        ({"key": 7}, "key must be a string"),
        ({"kye": "orders", "key_version": 1}, "unknown field 'kye'; did you mean key?"),
    ],
)
def test_a_key_that_is_named_wrongly_is_the_cause_given(rest, operation, item, message):
    path = f"/v1/kem/{operation}"
    in_batch = rest.post(f"{path}/batch", json={"algorithm": KEM, "items": [item]})
    for refusal in (
        rest.post(path, json=item).json(),
        rest.post(f"{path}/batch", json={"items": [item]}).json(),
        in_batch.json()["results"][0],
    ):
        assert message in refusal["error"]["message"]
