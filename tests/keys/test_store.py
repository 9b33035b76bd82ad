"""Start-up, master keys, crashes and backups."""

import base64
import secrets
import stat
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from ringmill import Client, InvalidArgumentError, KeyStateError, UnavailableError
from ringmill.keys.database import Location
from ringmill.keys.pairs import expand_seed
from ringmill.keys.schema import METADATA, NAME_INDEX, State
from ringmill.keys.sealing import parse_master_keys
from ringmill.keys.startup import prepare_store
from tests.keys.filling import KEM, PAIR, opened
from tests.support.servers import software_server

MASTER_KEY = bytes(range(200, 232))


def test_the_stored_format_is_the_documented_one(store):
    with opened(store.location) as keys:
        keys.create("orders", KEM, PAIR)
    ((key_id, sealed),) = store.sql("SELECT master_key_id, sealed FROM ringmill_key_versions")
    master = bytes.fromhex(store.master_key)
    assert key_id == HKDF(SHA256(), 8, None, b"ringmill master key id").derive(master).hex()
    cipher = AESGCM(HKDF(SHA256(), 32, None, b"ringmill sealing key").derive(master))
    bound = b"\1\0\0\0\6orders\0\0\0\0011\0\0\0\x0aML-KEM-768\0\0\x04\xa0" + PAIR.public_key
    assert sealed[0] == 1
    assert cipher.decrypt(sealed[1:13], sealed[13:], bound) == PAIR.seed


@pytest.mark.builds
def test_migrations_take_turns_and_give_the_schema(store):
    with ProcessPoolExecutor(3, get_context("spawn")) as processes:
        list(processes.map(prepare_store, [store.location] * 3))
    engine = store.location.connect()
    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "ringmill_schema"})
        extra = [(kind, index.name) for kind, index in compare_metadata(context, METADATA)]
        assert extra == ([("remove_index", NAME_INDEX)] if store.location.database_url else [])
    engine.dispose()

    store.sql("UPDATE ringmill_schema SET version_num = '999'")
    with pytest.raises(UnavailableError, match="later release"):
        prepare_store(store.location)


@pytest.mark.parametrize("names", [[], ["orders"]])
def test_a_wrong_or_missing_master_key_changes_nothing(store, names):
    with opened(store.location) as keys:
        for name in names:
            keys.create(name, KEM, PAIR)
    before = store.contents()
    store.set_master_keys(secrets.token_hex(32))
    with pytest.raises(InvalidArgumentError, match="wrong master key"):
        prepare_store(store.location)
    store.master_key_file.unlink()
    with pytest.raises(InvalidArgumentError, match="cannot read the master key"):
        prepare_store(store.location)
    with pytest.raises(InvalidArgumentError, match="master key"):
        prepare_store(Location(store.location.data_dir, store.location.database_url))
    assert store.contents() == before
    assert not list(store.folder.glob("*.key"))


def test_sqlite_makes_private_files_and_a_purge_leaves_nothing(tmp_path):
    folder = tmp_path / "new"
    with opened(Location(str(folder))) as keys:
        keys.create("orders", KEM, PAIR)
        assert PAIR.public_key[:64] in (folder / "keys.db").read_bytes()
        keys.set_state("orders", State.DISABLED)
        keys.set_state("orders", State.PURGED)
    assert PAIR.public_key[:64] not in (folder / "keys.db").read_bytes()
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}
    assert modes == {"new": 0o700, "keys.db": 0o600, "master.key": 0o600, "store.marker": 0o600}


def test_a_master_key_from_the_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("RINGMILL_MASTER_KEY", "")
    with pytest.raises(InvalidArgumentError, match="holds no master key"):
        prepare_store(Location(str(tmp_path)))
    assert not list(tmp_path.iterdir())
    monkeypatch.setenv("RINGMILL_MASTER_KEY", MASTER_KEY.hex())
    prepare_store(Location(str(tmp_path)))
    assert {path.name for path in tmp_path.iterdir()} == {"keys.db", "store.marker"}


@pytest.mark.parametrize(
    "text",
    [
        MASTER_KEY.hex().upper() + "\r\n",
        f"# since March\n{base64.b64encode(MASTER_KEY).decode()}\n",
        f"{base64.urlsafe_b64encode(MASTER_KEY).decode().rstrip('=')}, {'0' * 64}",
    ],
)
def test_master_keys_as_people_write_them(text):
    expected = parse_master_keys(MASTER_KEY.hex(), "text").sealing_id
    assert parse_master_keys(text, "text").sealing_id == expected


def test_an_acknowledged_key_survives_a_kill_and_a_backup(store, new_store, tmp_path):
    acknowledged, enough = {}, threading.Event()

    def create_until_killed(client, prefix):
        with suppress(UnavailableError):
            for number in range(10_000):
                key = client.create_key(f"{prefix}{number}", KEM.name)
                acknowledged[key.name] = key.public_key
                if number == 10:
                    enough.set()

    with software_server(*store.flags) as server, Client(server.target) as client:
        with ThreadPoolExecutor() as threads:
            writers = [threads.submit(create_until_killed, client, prefix) for prefix in "abc"]
            assert enough.wait(60)
            backed_up = dict(acknowledged)
            store.back_up(tmp_path / "backup")
            server.process.kill()
        assert not any(writer.exception() for writer in writers)

    copy = new_store()
    copy.set_master_keys(store.master_key)
    copy.restore(tmp_path / "backup")
    for place, expected in ((store, acknowledged), (copy, backed_up)):
        with opened(place.location) as keys:
            for name, public_key in expected.items():
                assert expand_seed(KEM, keys.get(name).secret).public_key == public_key


def test_reseal_changes_the_master_key_while_serving(store):
    with opened(store.location) as keys:
        for number in range(101):
            keys.create(f"k{number}", KEM, PAIR)
    new = secrets.token_hex(32)
    with software_server(*store.flags) as server, Client(server.target) as client:
        store.set_master_keys(new)
        with pytest.raises(KeyStateError, match="still needs"):
            client.reseal_keys()
        sent = client.encaps(key="k0")

        store.set_master_keys(new, store.master_key)
        with ThreadPoolExecutor() as threads:
            resealing = threads.submit(client.reseal_keys)
            while not resealing.done():
                client.encaps(key="k100")
        assert resealing.result().resealed == 101
        store.set_master_keys(new)
        assert client.reseal_keys().resealed == 0
        received = client.decaps(key="k0", key_version=1, ciphertext=sent.ciphertext)
        assert received.shared_secret == sent.shared_secret

        # With the store out of reach, a deletion could be missed, so the cache is not trusted.
        for table in ("ringmill_store", "ringmill_keys"):
            store.sql(f"ALTER TABLE {table} RENAME TO {table}_away")
        time.sleep(1)
        with pytest.raises(UnavailableError, match="key store failed"):
            client.encaps(key="k0")
        assert client.encaps(KEM.name, PAIR.public_key).shared_secret
        for table in ("ringmill_store", "ringmill_keys"):
            store.sql(f"ALTER TABLE {table}_away RENAME TO {table}")
        assert client.encaps(key="k0").key_version == 1
    with opened(store.location) as keys:
        assert [key.secret for key in keys.page(["*"], 1000).keys] == [PAIR.seed] * 101
