"""A store that has lost its keys never passes for a new one, and a new one always starts."""

import os
import secrets
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ringmill import Client, UnavailableError
from ringmill.keys.database import Location
from ringmill.keys.schema import State
from ringmill.keys.startup import prepare_store
from tests.keys.filling import KEM, fill, opened
from tests.support.servers import environment, failure_to_start, software_server
from tests.support.stores import PostgresqlStore, SqliteStore

EMPTIED_KEYS = ["DELETE FROM ringmill_key_versions", "DELETE FROM ringmill_keys"]
LOST_ROWS = {
    "every row": [*EMPTIED_KEYS, "DELETE FROM ringmill_store"],
    "keys and versions": EMPTIED_KEYS,
    "versions": EMPTIED_KEYS[:1],
    "names": EMPTIED_KEYS[1:],
    "revision": ["DELETE FROM ringmill_schema"],
    "a table": ["DROP TABLE ringmill_key_versions"],
}
LOST_FILES = {
    "empty": lambda path: os.truncate(path, 0),
    "one byte": lambda path: os.truncate(path, 1),
    "one page": lambda path: os.truncate(path, 4096),
    "all but a byte": lambda path: os.truncate(path, path.stat().st_size - 1),
    "zeros": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "removed": lambda path: path.unlink(),
}
REFUSAL = "lost or damaged.*keys copy --from.*start afresh"


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("statements", LOST_ROWS.values(), ids=LOST_ROWS)
def test_a_store_that_lost_rows_is_refused(store, statements):
    fill(store.location, 2)
    for statement in statements:
        store.sql(statement)
    with pytest.raises(UnavailableError, match=REFUSAL):
        prepare_store(store.location)


@pytest.mark.parametrize("lose", LOST_FILES.values(), ids=LOST_FILES)
@pytest.mark.parametrize("has_own_master_key", [True, False])
def test_a_lost_file_is_refused_and_left_as_it_is(tmp_path, lose, has_own_master_key):
    location = Location(str(tmp_path)) if has_own_master_key else SqliteStore(tmp_path).location
    fill(location, 2)
    lose(location.sqlite_file)
    before = files(tmp_path)
    with pytest.raises(UnavailableError, match=REFUSAL):
        prepare_store(location)
    assert files(tmp_path) == before


@pytest.mark.parametrize("trace", ["master.key", "keys.db-journal", "store.marker"])
def test_any_trace_of_a_store_is_named_and_moving_it_starts_afresh(tmp_path, trace):
    (tmp_path / trace).write_text(secrets.token_hex(32))
    with pytest.raises(UnavailableError, match=f"move {trace} out"):
        prepare_store(Location(str(tmp_path)))
    (tmp_path / trace).unlink()
    assert prepare_store(Location(str(tmp_path)))


def test_a_server_refuses_an_empty_backup_in_a_fresh_folder(tmp_path, monkeypatch):
    store = SqliteStore(tmp_path)
    (tmp_path / "keys.db").touch()
    assert "the file is empty" in failure_to_start(*store.flags)
    monkeypatch.setenv("RINGMILL_MASTER_KEY", store.master_key)
    with pytest.raises(UnavailableError, match="the file is empty"):
        prepare_store(Location(str(tmp_path)))


def test_a_store_that_is_rightly_without_keys_opens(store):
    with opened(store.location) as keys:
        keys.reseal_some()
    fill(store.location, 1)
    with opened(store.location) as keys:
        keys.set_state("k0", State.DISABLED)
        keys.set_state("k0", State.PURGED)
    assert not prepare_store(store.location)


def test_a_new_store_is_announced_and_can_be_forbidden(store):
    assert "leave out --require-store" in failure_to_start(*store.flags, "--require-store")
    for flags, is_new in ([], True), (["--require-store"], False):
        with software_server(*store.flags, *flags) as server:
            server.process.terminate()
            assert ("Made a new, empty key store" in server.process.stdout.read()) == is_new


def test_of_several_first_starts_at_once_one_makes_the_store(tmp_path):
    script = (
        "import alembic.command; from ringmill.keys.startup import *;"
        "print(flush=True); print(prepare_store(Location(input())))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    starts = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(3)]
    for start in starts:
        start.stdout.readline()
    with ThreadPoolExecutor() as threads:
        said = threads.map(lambda start: start.communicate(f"{tmp_path}/new\n", 60)[0], starts)
    assert sorted(said) == ["False\n", "False\n", "True\n"]


# Forks once for each step that touches a file or runs a statement, and dies just before that step.
KILLED_STARTS = """
import itertools, os, signal, sys
import alembic.command, sqlalchemy
from ringmill.keys.startup import Location, prepare_store

for last in itertools.count():
    folder, steps = f"{sys.argv[1]}/{last}", itertools.count()
    if not os.fork():
        def step(*_):
            if next(steps) == last:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(lambda event, given: folder in str(given[:1]) and step())
        sqlalchemy.event.listen(sqlalchemy.Engine, "before_cursor_execute", step)
        prepare_store(Location(folder))
        os._exit(0)
    if not os.WIFSIGNALED(status := os.wait()[1]):
        sys.exit(status != 0)
"""


@pytest.mark.slow
def test_a_first_start_that_is_killed_at_any_step_starts_next_time(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED_STARTS, tmp_path], env=environment(), check=True)
    left = {frozenset(files(folder)) for folder in tmp_path.iterdir()}
    assert {".keys.db.new", "master.key"} in left
    assert {"keys.db", "master.key"} in left
    for folder in tmp_path.iterdir():
        fill(Location(str(folder)), 1)
        (folder / "keys.db").unlink()
        with pytest.raises(UnavailableError, match=REFUSAL):
            prepare_store(Location(str(folder)))


def assert_stops_answering(server, lose):
    with Client(server.target, timeout=30) as client:
        client.encaps(key="k0")
        lose()
        for call in client.list_keys, lambda: client.create_key("k0", KEM.name):
            with pytest.raises(UnavailableError):
                call()
        with pytest.raises(UnavailableError):  # Once the cache is no longer trusted.
            all(client.encaps(key="k0") for _ in range(100_000))
    server.wait_for_log("the key store is lost")


def test_a_software_server_notices_emptied_tables(store):
    fill(store.location, 1)
    with software_server(*store.flags) as server:
        assert_stops_answering(server, lambda: store.sql(EMPTIED_KEYS[0]))


@pytest.mark.parametrize("put", [shutil.copyfile, os.replace, lambda _, path: path.unlink()])
def test_a_software_server_notices_that_its_file_is_replaced_or_removed(tmp_path, put):
    store = SqliteStore(tmp_path)
    other = Location(str(tmp_path / "other"), master_key_file=str(store.master_key_file))
    fill(store.location, 1)
    fill(other, 2)
    with software_server(*store.flags) as server:
        assert_stops_answering(server, lambda: put(other.sqlite_file, tmp_path / "keys.db"))


@pytest.mark.slow
@pytest.mark.xdist_group("postgresql")
@pytest.mark.parametrize("keys", [0, 1])
def test_a_database_url_that_passes_over_keys_is_warned_of(tmp_path, postgresql, keys):
    fill(Location(str(tmp_path)), keys)
    store = PostgresqlStore(tmp_path, postgresql)
    with software_server(*store.flags, "--data-dir", tmp_path) as server:
        assert (f"{tmp_path}/keys.db holds keys" in server.log()) == bool(keys)
