"""One version at a time: listed, disabled, restored and purged."""

import base64
import time
from hashlib import sha256

import pytest

from ringmill import Client, InvalidArgumentError, KeyStateError, NotFoundError
from ringmill.keys.schema import State
from tests.keys.filling import KEM, PAIR, opened
from tests.support.access import events
from tests.support.servers import software_server
from tests.support.stores import SqliteStore


@pytest.fixture
def sealed(client, name):
    """A ciphertext for each of three versions, by its number."""
    ciphertexts = {}
    for make in (lambda name: client.create_key(name, "X-Wing"), *[client.rotate_key] * 2):
        make(name)
        reply = client.encrypt(name, b"text")
        ciphertexts[reply.key_version] = reply.ciphertext
    return ciphertexts


def states(client, name):
    return {key.version: key.state for key in client.list_key_versions(name)}


def test_each_version_is_listed_and_finds_its_ciphertexts(client, rest, name, sealed):
    listed = rest.get(f"/v1/keys/{name}/versions").json()["versions"]
    assert [version["version"] for version in listed] == [1, 2, 3]
    for version, number in zip(listed, sealed, strict=True):
        public_key, fingerprint = (
            base64.b64decode(version[f]) for f in ("public_key", "fingerprint")
        )
        assert fingerprint == sha256(public_key).digest()[:8] == sealed[number][1:9]
        assert rest.get(f"/v1/keys/{name}/versions/{number}").json() == version
        assert client.get_key_version(name, number).created == version["created"]
        assert client.decrypt(name, sealed[number]).key_version == number


def test_versions_come_in_pages(client, rest, name, sealed):
    first = rest.get(f"/v1/keys/{name}/versions", params={"page_size": 2}).json()
    last = client.list_key_versions_page(name, 2, first["next_page_token"])
    assert [version["version"] for version in first["versions"]] == [1, 2]
    assert ([key.version for key in last.versions], last.next_page_token) == ([3], "")
    with pytest.raises(InvalidArgumentError, match="page_token"):
        client.list_key_versions_page(name, 2, "not one")
    with pytest.raises(NotFoundError):
        client.list_key_versions(f"{name}-absent")


def test_a_disabled_version_does_nothing_on_any_replica(client, other, rest, name, sealed):
    enc = sealed[1][9:-20]
    uses = (
        lambda client: client.decrypt(name, sealed[1]),
        lambda client: client.rewrap(name, sealed[1]),
        lambda client: client.hpke_open(name, 1, "HKDF-SHA256", "AES-256-GCM", sealed[1][9:]),
        lambda client: client.encaps(key=name, key_version=1),
        lambda client: client.decaps(key=name, key_version=1, ciphertext=enc),
    )
    for use in uses:
        use(other)

    assert rest.post(f"/v1/keys/{name}/versions/1/disable").json()["state"] == "disabled"
    for replica, wait in ((client, 0), (other, 1)):
        time.sleep(wait)
        for use in uses:
            with pytest.raises(KeyStateError, match=f"version 1 of the key {name} is disabled"):
                use(replica)
        assert replica.decrypt(name, sealed[2]).plaintext == b"text"

    assert rest.post(f"/v1/keys/{name}/versions/1/restore").json()["state"] == "enabled"
    assert other.decrypt(name, sealed[1]).plaintext == b"text"


def test_encryption_uses_the_newest_enabled_version(client, other, name, sealed):
    assert other.encrypt(name, b"").key_version == 3
    client.disable_key_version(name, 3)
    time.sleep(1)
    for replica in (client, other):
        assert replica.encrypt(name, b"").key_version == 2
        assert replica.rewrap(name, sealed[1]).key_version == 2
        assert replica.encaps(key=name).key_version == replica.get_key(name).version == 2
    assert [key.version for key in client.list_keys() if key.name == name] == [2]

    for version in (1, 2):
        client.disable_key_version(name, version)
    with pytest.raises(KeyStateError, match="no enabled version"):
        client.encrypt(name, b"")
    assert client.rotate_key(name).version == client.encrypt(name, b"").key_version == 4


def test_a_keys_state_leaves_its_versions_states_alone(client, name, sealed):
    client.disable_key_version(name, 2)
    client.delete_key(name)
    with pytest.raises(KeyStateError, match=f"^the key {name} is disabled"):
        client.decrypt(name, sealed[1])
    client.restore_key(name)
    assert states(client, name) == {1: "enabled", 2: "disabled", 3: "enabled"}


def test_a_purge_takes_one_disabled_version(replicas, client, rest, name, sealed):
    with pytest.raises(KeyStateError, match="disable it"):
        client.purge_key_version(name, 3)
    client.disable_key_version(name, 3)
    assert rest.post(f"/v1/keys/{name}/versions/3/purge").json()["state"] == "purged"

    assert states(client, name) == {1: "enabled", 2: "enabled"}
    for call in (
        lambda: client.decrypt(name, sealed[3]),
        lambda: client.restore_key_version(name, 3),
        lambda: client.get_key_version(name, 3),
    ):
        with pytest.raises(NotFoundError, match=f"version 3 .*{sealed[3][1:9].hex()}, was purged"):
            call()
    assert client.decrypt(name, sealed[2]).plaintext == b"text"
    assert client.rotate_key(name).version == 4
    assert client.reseal_keys().resealed == 0
    for event in ("key_version_disabled", "key_version_purged"):
        assert len(events(replicas[0], event, 1, key=name, version=3)) == 1


@pytest.mark.parametrize(
    ("path", "status"),
    [("9/disable", 404), ("0/disable", 404), ("-1/purge", 400), ("one/purge", 400)],
)
def test_a_version_that_is_not_there_changes_nothing(client, rest, name, sealed, path, status):
    assert rest.post(f"/v1/keys/{name}/versions/{path}").status_code == status
    assert rest.post(f"/v1/keys/{name}/versions/1/disable?version=2").status_code == 400
    assert rest.post(f"/v1/keys/{name}/versions/1/disable", json={"version": 2}).status_code == 400
    assert set(states(client, name).values()) == {"enabled"}


def test_a_store_whose_only_version_was_purged_opens_and_is_copied(store, tmp_path):
    with opened(store.location) as keys:
        keys.create("orders", KEM, PAIR)
        [(sealed,)] = store.sql("SELECT sealed FROM ringmill_key_versions")
        for state in (State.DISABLED, State.PURGED):
            keys.set_version_state("orders", 1, state)
    assert store.sql("SELECT sealed, public_key FROM ringmill_key_versions") == [(b"", b"")]
    if isinstance(store, SqliteStore):
        assert sealed not in store.location.sqlite_file.read_bytes()
    store.back_up(tmp_path / "copy")
    with software_server(*store.flags) as server, Client(server.target) as client:
        assert client.list_key_versions("orders") == []
        assert client.rotate_key("orders").version == 2


def test_a_fingerprint_catches_a_restored_backup(store, new_store, tmp_path):
    with software_server(*store.flags) as server, Client(server.target) as client:
        client.create_key("orders", KEM.name)
        store.back_up(tmp_path / "backup")
        rotated = client.rotate_key("orders")
        sent, record = client.encaps(key="orders"), client.encrypt("orders", b"text")
        assert sent.fingerprint == rotated.fingerprint
        request = {"key": "orders", "ciphertext": sent.ciphertext, "fingerprint": sent.fingerprint}
        for version in (2, None):
            assert client.decaps(**request, key_version=version).shared_secret == sent.shared_secret

    older = new_store()
    older.set_master_keys(store.master_key)
    older.restore(tmp_path / "backup")
    with software_server(*older.flags) as server, Client(server.target) as client:
        assert client.rotate_key("orders").version == 2
        with pytest.raises(InvalidArgumentError, match="restored from a backup"):
            client.decaps(**request, key_version=2)
        with pytest.raises(NotFoundError, match="older backup"):
            client.decrypt("orders", record.ciphertext)


def test_a_version_that_release_0_1_0_added_has_a_fingerprint(shared_store, client, other, name):
    key = client.create_key(name, KEM.name)
    record = client.encrypt(name, b"text")
    shared_store.sql("UPDATE ringmill_key_versions SET fingerprint = NULL WHERE name = :n", n=name)
    assert other.get_key(name).fingerprint == key.fingerprint
    assert other.decrypt(name, record.ciphertext).plaintext == b"text"
