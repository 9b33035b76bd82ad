"""A key store that a release wrote opens whole, on SQLite and on PostgreSQL."""

import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from ringmill import Client, DataLossError, KeyStateError, NotFoundError
from tests.released.key_store import describe_key
from tests.support.servers import environment, software_server

KILLED_START = """
import os, signal, sys
from sqlalchemy import Engine, event
from ringmill.keys.database import Location
from ringmill.keys.startup import prepare_store

folder, url, last_words = sys.argv[1:]

@event.listens_for(Engine, "connect")
def write_early(connection, record):
    if not url:  # So that the file itself holds half of the migration.
        connection.execute("PRAGMA cache_size = 1")

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *rest):
    if last_words in statement:
        os.kill(os.getpid(), signal.SIGKILL)

prepare_store(Location(folder, url or None))
"""


@pytest.fixture
def contents(release):
    return json.loads((release / "key-store" / "contents.json").read_text())


@pytest.fixture
def store(release, new_store):
    store = new_store()
    folder = release / "key-store"
    if store.location.database_url:
        store.sql((folder / "postgresql.sql").read_text())
        copy_rows(folder / "keys.db", store)
    else:
        store.restore(folder / "keys.db")
    return store


def copy_rows(path, store):
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as source:
        source.row_factory = sqlite3.Row
        for [table] in source.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            for row in map(dict, source.execute(f"SELECT * FROM {table}")):
                values = ", ".join(f":{column}" for column in row)
                store.sql(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({values})", **row)


@contextmanager
def opened(store, master_keys):
    url = store.location.database_url
    config = store.folder / "settings.toml"
    config.write_text(f"database_url = '{url}'" if url else f"data_dir = '{store.folder}'")
    variables = {"RINGMILL_MASTER_KEY": ",".join(master_keys)}
    if not url:
        variables["RINGMILL_DATA_DIR"] = None
    with (
        software_server("--config", config, env=variables) as server,
        Client(server.target, timeout=60) as client,
    ):
        yield client


def decapsulate(client, sent):
    ciphertext = bytes.fromhex(sent["ciphertext"])
    reply = client.decaps(key=sent["key"], key_version=sent["version"], ciphertext=ciphertext)
    return reply.shared_secret.hex()


def assert_every_version_opens(client, contents):
    sent = contents["encapsulations"]
    assert [decapsulate(client, one) for one in sent] == [one["shared_secret"] for one in sent]


def test_it_opens_whole_and_takes_changes(store, contents):
    master_keys = contents["throwaway_master_keys"]
    with opened(store, master_keys) as client:
        assert {key.name: describe_key(key) for key in client.list_keys()} == contents["keys"]
        with pytest.raises(KeyStateError):
            client.encaps(key="disabled")
        for name in ("purged", "made-again"):
            with pytest.raises(NotFoundError):
                client.encaps(key=name, key_version=2)
        client.restore_key("disabled")
        assert_every_version_opens(client, contents)

        assert client.rotate_key("rotated").version == 3
        assert client.create_key("purged", "ML-KEM-512").version == 3
        assert client.reseal_keys().resealed > 0
    with opened(store, master_keys[:1]) as client:
        assert_every_version_opens(client, contents)


def test_its_versions_protect_data_and_can_be_retired(store, contents):
    with opened(store, contents["throwaway_master_keys"]) as client:
        assert [key.state for key in client.list_key_versions("rotated")] == ["enabled"] * 2
        client.disable_key_version("rotated", 2)
        record = client.encrypt("rotated", b"text")
        client.restore_key_version("rotated", 2)
        moved = client.rewrap("rotated", record.ciphertext)
        assert (record.key_version, moved.key_version) == (1, 2)
        client.disable_key_version("rotated", 1)
        client.purge_key_version("rotated", 1)
        assert client.decrypt("rotated", moved.ciphertext).plaintext == b"text"
    assert store.sql("SELECT name FROM ringmill_key_versions WHERE fingerprint IS NULL") == []


def test_a_migration_that_is_killed_loses_nothing(store, contents):
    before, master_keys = store.contents(), contents["throwaway_master_keys"]
    for last_words in ("ADD COLUMN state", "SET fingerprint", "SET version_num='4'"):
        where = store.folder, store.location.database_url or ""
        ended = subprocess.run(
            [sys.executable, "-c", KILLED_START, *where, last_words],
            env=environment({"RINGMILL_MASTER_KEY": ",".join(master_keys)}),
        )
        assert ended.returncode == -signal.SIGKILL
        if last_words != "SET version_num='4'":  # The last is left for the server to undo.
            assert store.contents() == before
    with opened(store, master_keys) as client:
        assert {key.name: describe_key(key) for key in client.list_keys()} == contents["keys"]
        client.restore_key("disabled")
        assert_every_version_opens(client, contents)


def test_a_version_that_no_longer_opened_would_be_noticed(store, contents):
    store.sql("UPDATE ringmill_key_versions SET public_key = sealed WHERE name = 'x-wing'")
    with opened(store, contents["throwaway_master_keys"]) as client, pytest.raises(DataLossError):
        assert_every_version_opens(client, contents)
