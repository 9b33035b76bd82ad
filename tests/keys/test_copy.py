"""`ringmill keys copy`, as a backup, a restore and a move."""

import json
import os
import re
import secrets
import shutil
import sqlite3
import stat
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from click.testing import CliRunner
from sqlalchemy import Engine, event

from ringmill import Client
from ringmill.cli import main
from ringmill.keys.database import Location
from ringmill.keys.schema import METADATA, TABLE_PREFIX
from tests.keys.filling import KEM, fill
from tests.support import ROOT
from tests.support.servers import RINGMILL, environment, software_server
from tests.support.stores import SqliteStore

RELEASED = ROOT / "tests/released/records/0.1.0/key-store"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, status=0, **variables):
    result = CliRunner(env=variables).invoke(
        main, ["keys", "copy", *map(str, arguments)], catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result


def copy(*arguments, **variables):
    return json.loads(run(*arguments, "--json", **variables).stdout)


def refusal(*arguments):
    """It must leave the current folder as it was."""
    before = {path: path.read_bytes() for path in Path().iterdir()}
    said = run(*arguments, status=1).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    return said


def address(store):
    return store.location.database_url or store.folder


def sibling(store, new_store):
    other = new_store()
    other.set_master_keys(store.master_key)
    return other


def test_a_backup_restores_the_same_rows_and_the_same_secrets(store, new_store):
    fill(store.location, 2)
    with software_server(*store.flags) as server, Client(server.target) as client:
        client.rotate_key("k0")
        sent = client.encaps(key="k0")
        client.delete_key("k1")
        client.purge_key("k1")
        report = copy(*store.flags, "--to", "backup.db")
    assert (report["keys"], report["versions"], report["opened"]) == (1, 2, True)
    assert report["rows"]["ringmill_keys"] == 2
    assert list(Path().iterdir()) == [Path("backup.db")]
    assert stat.S_IMODE(Path("backup.db").stat().st_mode) == 0o600

    restored = sibling(store, new_store)
    assert "every version opens" in run(*restored.flags, "--from", "backup.db").stdout
    assert restored.contents() == store.contents()
    with software_server(*restored.flags) as server, Client(server.target) as client:
        received = client.decaps(key="k0", key_version=2, ciphertext=sent.ciphertext)
    assert received.shared_secret == sent.shared_secret


def test_copies_under_heavy_writes_are_whole_and_fail_no_writer(store):
    acknowledged, done = [], threading.Event()

    def write(client, prefix):
        for name in (f"{prefix}{number}" for number in count()):
            client.create_key(name, KEM.name)
            acknowledged.append(name)
            client.rotate_key(name)
            if done.is_set():
                return

    with (
        software_server(*store.flags, "--workers", 2) as server,
        Client(server.target) as one,
        Client(server.target) as other,
        ThreadPoolExecutor(6) as threads,
    ):
        writers = [
            threads.submit(write, *job) for job in zip([one, other] * 3, "abcdef", strict=True)
        ]
        try:
            for number in range(20):
                expected = set(acknowledged)
                assert copy(*store.flags, "--to", f"{number}.db")["opened"]
                with closing(sqlite3.connect(f"{number}.db")) as backup:
                    names = dict(backup.execute("SELECT name, version FROM ringmill_keys"))
                    latest = "SELECT name, max(version) FROM ringmill_key_versions GROUP BY name"
                    assert dict(backup.execute(latest)) == names
                assert expected <= names.keys()
        finally:
            done.set()
        for writer in writers:
            writer.result()
    assert expected


def test_a_released_store_is_copied_as_it_is_and_opens_afterwards(store):
    contents = json.loads((RELEASED / "contents.json").read_text())
    store.set_master_keys(*contents["throwaway_master_keys"])
    shutil.copy(RELEASED / "keys.db", "old.db")
    assert copy(*store.flags, "--from", "old.db")["keys"] == len(contents["keys"])
    assert Path("old.db").read_bytes() == (RELEASED / "keys.db").read_bytes()
    assert store.sql("SELECT * FROM ringmill_schema") == [("1",)]
    with software_server(*store.flags) as server, Client(server.target) as client:
        assert {key.name for key in client.list_keys()} == contents["keys"].keys()
    # From its first start on, it is known to have held keys.
    for table in "ringmill_keys", "ringmill_key_versions":
        store.sql(f"DELETE FROM {table}")
    assert "their rows are gone" in refusal(*store.flags, "--to", "backup.db")


def test_only_a_target_without_keys_is_replaced(store, new_store):
    fill(store.location, 2)
    target = new_store()
    fill(target.location, 0)
    copy(*store.flags, "--to", address(target))
    assert target.contents() == store.contents()
    store.sql("UPDATE ringmill_keys SET state = 'disabled'")
    before = target.contents(), store.contents()
    for taken in target, store:
        assert re.search("holds? keys", refusal(*store.flags, "--to", address(taken)))
    assert (target.contents(), store.contents()) == before


def test_tables_that_were_moved_aside_are_not_replaced(store, new_store):
    fill(store.location, 1)
    target = new_store()
    fill(target.location, 2)
    for table in "ringmill_keys", "ringmill_key_versions":
        target.sql(f"ALTER TABLE {table} RENAME TO {table}_old")
    assert "may hold keys" in refusal(*store.flags, "--to", address(target))
    assert len(target.sql("SELECT name FROM ringmill_keys_old")) == 2


def test_a_bad_pipe_is_called_standard_input():
    result = CliRunner().invoke(main, "keys copy --from - --to new.db", input=b"no store")
    assert "cannot copy standard input to new.db" in result.stderr


@pytest.mark.parametrize("name", ["backup.db", "backup.db-journal"])
def test_no_other_file_is_overwritten_or_played_into_the_copy(store, name):
    fill(store.location, 1)
    Path(name).write_text("notes")
    assert f"{name} exists" in refusal(*store.flags, "--to", "backup.db")


@pytest.mark.parametrize("kept", [0, 1, 4096, -1])
def test_a_backup_that_was_cut_short_is_not_restored(store, kept):
    Path("cut.db").write_bytes((RELEASED / "keys.db").read_bytes()[:kept])
    assert "cannot copy cut.db" in refusal(*store.flags, "--from", "cut.db", "--no-open")
    assert "cannot copy" in refusal(*store.flags, "--to", "nothing-was-restored.db")


def test_keys_that_do_not_open_stop_the_copy_unless_that_is_waived(store, new_store):
    fill(store.location, 2)
    target = new_store()
    assert "wrong master key" in refusal(*target.flags, "--from", address(store))
    store.sql("UPDATE ringmill_key_versions SET public_key = sealed WHERE name = 'k1'")
    assert "key k1 was altered" in refusal(*store.flags, "--to", address(target))
    assert "no whole key store" in refusal(*target.flags, "--to", "nothing-was-copied.db")
    waived = run(*store.flags, "--to", address(target), "--no-open")
    assert "not opened" in waived.stderr
    assert target.contents() == store.contents()


def test_a_long_check_does_not_outlast_the_source(store, monkeypatch):
    """The source's transaction is idle meanwhile, which PostgreSQL would take for a stall."""

    def dawdle(connection, cursor, statement, *_):
        if statement.startswith("SELECT count(DISTINCT"):
            dawdled.append(time.sleep(2))

    fill(store.location, 1)
    dawdled = []
    monkeypatch.setattr(Location.connect, "__defaults__", (2,))
    event.listen(Engine, "after_cursor_execute", dawdle)
    try:
        assert copy(*store.flags, "--to", "backup.db")["keys"] == 1
    finally:
        event.remove(Engine, "after_cursor_execute", dawdle)
    assert dawdled


def test_rows_that_change_on_the_way_are_noticed(store):
    def spoil(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO ringmill_keys "):
            cursor.execute("UPDATE ringmill_keys SET version = 9")

    fill(store.location, 1)
    event.listen(Engine, "after_cursor_execute", spoil)
    try:
        assert "ringmill_keys changed on the way" in refusal(*store.flags, "--to", "backup.db")
    finally:
        event.remove(Engine, "after_cursor_execute", spoil)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("ALTER TABLE ringmill_keys ADD COLUMN note TEXT", "ringmill_keys.note"),
        ("UPDATE ringmill_schema SET version_num = '999'", "later release"),
    ],
)
def test_what_it_does_not_know_is_not_left_out(store, statement, message):
    fill(store.location, 1)
    store.sql(statement)
    assert message in refusal(*store.flags, "--to", "backup.db")


def test_the_schema_has_nothing_that_a_copy_would_miss():
    for table in METADATA.tables.values():
        assert table.name.startswith(TABLE_PREFIX)
        assert table.autoincrement_column is None, "a copy does not advance sequences"


def test_it_finds_the_store_as_the_server_does():
    fill(Location("data"), 1)
    Path("settings.toml").write_text("data_dir = 'data'\ntls_key = 'needs-a-flag.pem'")
    assert copy("--to", "1.db", "--config", "settings.toml")["opened"]
    assert copy("--to", "2.db", RINGMILL_DATA_DIR="data")["opened"]
    assert "is empty" in run("--to", "3.db", status=1, RINGMILL_DATABASE_URL="").stderr

    unchecked = run("--from", "1.db", "--data-dir", "fresh/data", "--json")
    assert not json.loads(unchecked.stdout)["opened"]
    assert "no master key was found" in unchecked.stderr
    assert [path.name for path in Path("fresh/data").iterdir()] == ["keys.db"]


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("", "give --to a file"),
        ("unmounted/backup.db", "no folder"),
        ("~nosuchuser/backup.db", "no folder"),
        ("mysql://me:hunter2@db/keys", "give --to a file"),
        ("postgresql:/me:hunter2@db/keys", "give --to a file"),
        ("host=db password=hunter2", "give --to a file"),
        ("postgresql://me:my@hunter2@/keys?host={folder}", "%40"),
        ("postgresql://me:hunter2@/keys?host={folder}", "cannot copy"),
    ],
)
def test_a_bad_target_is_refused_without_its_password(tmp_path, target, message):
    store = SqliteStore(tmp_path)
    fill(store.location, 1)
    said = refusal(*store.flags, "--to", target.format(folder=tmp_path))
    assert message in said
    assert "hunter2" not in said


def test_the_commands_for_docker_work_without_it(tmp_path):
    """tests/deploy/test_image.py runs the same ones in the image."""
    key = tmp_path / "secrets/master-key"
    key.parent.mkdir()
    key.write_text(secrets.token_hex(32))
    location = Location(str(tmp_path / "var/lib/ringmill"), master_key_file=str(key))
    fill(location, 3)
    variables = {
        "RINGMILL_DATA_DIR": location.data_dir,
        "RINGMILL_MASTER_KEY_FILE": key,
        "PATH": f"{RINGMILL.parent}:{os.environ['PATH']}",
    }

    def follow(script):
        compose = r"docker compose (?:exec -T|run --rm -T --entrypoint (\w+)) \w+"
        script = re.sub(compose, r"\1", script).replace("chown 65534", "test -f")
        script = re.sub(r" /(secrets|var)\b", rf" {tmp_path}/\1", script)
        subprocess.run(["sh", "-ec", script], env=environment(variables), check=True)

    manual = (ROOT / "docs/operators/docker.md").read_text().partition("### Backups")[2]
    back_up, restore, *_ = re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)
    follow(back_up)
    key.write_text(secrets.token_hex(32))
    follow(restore)
    assert len(list(location.folder.glob("old.*/keys.db"))) == 1
    with software_server(env=variables) as server, Client(server.target) as client:
        assert client.encaps(key="k2").key_version == 1
