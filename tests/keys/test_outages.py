"""A store that is frozen, locked or pooled. Most of these wait out a deadline, so they are slow."""

import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial

import httpx
import psycopg
import pytest

from ringmill import Client, KeyStateError, UnavailableError
from tests.keys.databases import (
    KEM,
    find_pgbouncer,
    frozen,
    frozen_disk,
    paused,
    running_pgbouncer,
    store_keys,
)
from tests.keys.filling import PAIR
from tests.support.access import events
from tests.support.scraping import Scrape, get, wait_for
from tests.support.servers import failure_to_start, software_server
from tests.support.stores import PostgresqlStore, SqliteStore, running_postgresql
from tests.support.waiting import wait_until
from tests.support.wire import Grpc

PROMISED_SECONDS = 10
"""For an answer, and with the default drain for an exit."""
NAMES = ["a", "b", "c", "d"]


@pytest.fixture(scope="module")
def cluster(postgresql):
    """Not the one that other tests share, since these freeze it."""
    with running_postgresql(postgresql.programs) as own:
        yield own


@pytest.fixture(scope="module")
def through_pgbouncer(cluster):
    program = find_pgbouncer()
    if not program:
        assert os.environ.get("POSTGRESQL", "0") == "0", "PgBouncer is required, and missing"
        pytest.skip("PgBouncer is not installed")
    with running_pgbouncer(program, cluster) as redirect:
        yield redirect


@pytest.fixture
def store(request, tmp_path):
    """It has the keys in `NAMES`, and `freeze` stops its database or its disk."""
    if request.param == "sqlite":
        store = SqliteStore(tmp_path)
        store.freeze = partial(frozen_disk, store)
    else:
        cluster = request.getfixturevalue("cluster")
        store = PostgresqlStore(tmp_path, cluster)
        store.freeze = partial(frozen, cluster)
    if request.param == "pgbouncer":
        store.flags = request.getfixturevalue("through_pgbouncer")(store.flags)
    store_keys(store, NAMES)
    return store


def on(*kinds):
    return pytest.mark.parametrize("store", kinds, indirect=True)


@contextmanager
def serving(store, *flags):
    with (
        software_server(*store.flags, *flags) as server,
        Client(server.target, timeout=PROMISED_SECONDS) as client,
    ):
        yield server, client


@contextmanager
def locked(store, readers_too=False):
    """As another program would hold it."""
    if url := store.location.database_url:
        with psycopg.connect(url) as connection:
            mode = "ACCESS EXCLUSIVE" if readers_too else "EXCLUSIVE"
            connection.execute(f"LOCK ringmill_keys IN {mode} MODE")
            yield
    else:
        with closing(sqlite3.connect(store.folder / "keys.db")) as connection:
            connection.execute("BEGIN EXCLUSIVE" if readers_too else "BEGIN IMMEDIATE")
            yield


def refusals(*calls):
    """Makes the calls at once, and gives the message of the `UnavailableError` of each."""

    def refusal(call):
        with pytest.raises(UnavailableError, match="key store") as raised:
            call()
        return raised.value.message

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(refusal, calls))


def assert_recovers_from_one_outage(server):
    wait_for(server, 1, "key_store_up")
    wait_until(lambda: events(server, "key_store_recovered"))
    (outage,) = events(server, "key_store_failed")
    assert outage["cause"]
    assert len(events(server, "key_store_recovered")) == 1
    assert server.log_besides_requests().count('"level": "error"') == 1


def waiting_for_locks(store):
    waiting = "wait_event_type = 'Lock' AND datname = current_database()"
    return store.sql(f"SELECT count(*) FROM pg_stat_activity WHERE {waiting}")[0][0]


@pytest.mark.slow
@on("sqlite", "postgresql", "pgbouncer")
def test_a_frozen_store_is_unavailable_in_time_and_then_recovers(store):
    with serving(store) as (server, client):
        client.encaps(key="a")
        with store.freeze():
            time.sleep(1)  # The cache is trusted for less than this.
            refusals(
                *[partial(client.encaps, key=name) for name in NAMES * 4],
                partial(client.batch_encaps_by_key, NAMES),
                partial(client.get_key, "a"),
                partial(client.rotate_key, "a"),
                client.list_keys,
            )
            assert Scrape(server).total("key_store_up") == 0
            assert get(server, "/readyz").status_code == 200
            assert client.encaps(KEM, PAIR.public_key).shared_secret
        assert client.encaps(key="a").key_version == 1
        assert client.rotate_key("a").version == 2
        assert_recovers_from_one_outage(server)


@pytest.mark.slow
@on("sqlite")
def test_a_change_that_was_refused_in_the_queue_never_runs(store):
    with serving(store) as (server, client):
        with store.freeze():
            messages = refusals(*[partial(client.delete_key, name) for name in NAMES])
        unknown = [n for n, said in zip(NAMES, messages, strict=True) if "may or may not" in said]
        assert len(unknown) == 1
        assert sum("nothing was changed" in said for said in messages) == len(NAMES) - 1
        client.create_key("later", KEM)  # It runs after all that was queued.
        disabled = [key.name for key in client.list_keys() if key.state == "disabled"]
        assert disabled in ([], unknown)
        wait_until(lambda: events(server, "key_created"))
        assert [line["key"] for line in events(server, "key_disabled")] == disabled


@pytest.mark.slow
@on("sqlite")
def test_a_crowd_in_an_outage_is_told_of_the_outage(store):
    with serving(store) as (_, client), store.freeze():
        time.sleep(1)
        refusals(*[partial(client.encaps, key="a")] * 600)


@pytest.mark.slow
@on("sqlite", "postgresql")
@pytest.mark.parametrize("workers", [1, 2])
def test_shutdown_keeps_its_promise_while_the_store_is_frozen(store, workers):
    with (
        serving(store, "--workers", workers) as (server, client),
        store.freeze(),
        ThreadPoolExecutor() as threads,
    ):
        rest = partial(httpx.delete, trust_env=False, verify=False, timeout=PROMISED_SECONDS)
        over_rest = threads.submit(rest, f"{server.url}/v1/keys/b")
        over_grpc = threads.submit(refusals, partial(client.encaps, key="a"))
        wait_for(server, 2, "key_store_calls")
        server.process.terminate()
        assert server.process.wait(PROMISED_SECONDS) == 0
        assert over_rest.result().status_code == 503
        assert over_grpc.result()
        assert "Traceback" not in server.log()


@on("sqlite")
def test_a_change_that_waits_for_the_store_is_drained(store):
    with serving(store) as (server, client), ThreadPoolExecutor() as threads:
        with locked(store):
            disabling = threads.submit(client.delete_key, "a")
            wait_for(server, 1, "key_store_calls")
            server.process.terminate()
            time.sleep(2.5)  # Replies alone would have been given two seconds.
        assert disabling.result().state == "disabled"


@on("sqlite")
def test_a_creation_that_waits_for_an_engine_is_drained(store):
    with serving(store, "--drain-seconds", 50) as (server, client), ThreadPoolExecutor() as threads:
        huge = {"base": 3, "exponent": 2**16384 - 1, "modulus": 2**16384 - 3}
        with locked(store):
            hogs = [Grpc(server).start("modexp", items=[huge] * 16) for _ in range(2)]
            wait_for(server, 1, "engine_queue_depth", engine="software")
            creation = threads.submit(client.create_key, "late", "sntrup761")
            wait_for(server, 2, "engine_queue_depth", engine="software")
            server.process.terminate()
            for hog in hogs:
                hog.abandon()
            time.sleep(3)  # The engine falls idle, and the creation goes on to the store.
        assert creation.result().version == 1


@pytest.mark.slow
@on("sqlite")
def test_the_time_to_make_a_long_reply_does_not_count_against_its_reader(store):
    store_keys(store, [str(number) for number in range(5000)])
    with (
        serving(store, "--client-timeout-seconds", 5) as (server, _),
        httpx.Client(trust_env=False, timeout=60) as rest,
        ThreadPoolExecutor() as threads,
    ):
        request = rest.build_request("GET", f"{server.url}/v1/keys")
        with locked(store, readers_too=True):
            listing = threads.submit(rest.send, request, stream=True)
            time.sleep(3)
        reply = listing.result()
        time.sleep(2.5)
        assert len(reply.read()) == int(reply.headers["content-length"])


@pytest.mark.slow
@on("postgresql", "pgbouncer")
def test_start_up_gives_up_on_a_frozen_database(store):
    with store.freeze():
        assert "cannot open the key store" in failure_to_start(*store.flags)


@pytest.mark.slow
@on("sqlite", "postgresql")
def test_a_store_that_is_locked_for_changes_still_serves_keys(store):
    with serving(store) as (server, client):
        with locked(store):
            for _ in range(2):
                (message,) = refusals(partial(client.delete_key, "a"))
                assert "nothing was changed" in message
                assert client.encaps(key="a").key_version == 1
            assert not events(server, "key_store_recovered")
        assert_recovers_from_one_outage(server)
        assert client.get_key("a").state == "enabled"


@pytest.mark.slow
@on("sqlite")
def test_a_commit_that_timed_out_is_not_left_for_the_next_change(store):
    with serving(store) as (_, client):
        with closing(sqlite3.connect(store.folder / "keys.db")) as reader:
            reader.executescript("BEGIN; SELECT * FROM ringmill_keys")
            (message,) = refusals(partial(client.delete_key, "a"))
        assert "may or may not" in message
        for name in "bcd":
            client.rotate_key(name)
        assert client.get_key("a").state == "enabled"


@pytest.mark.slow
@on("sqlite", "postgresql", "pgbouncer")
def test_a_store_that_is_locked_for_reading_is_one_outage(store):
    with serving(store) as (server, client):
        with locked(store, readers_too=True):
            for _ in range(2):
                refusals(partial(client.encaps, key="a"))
        assert_recovers_from_one_outage(server)


@pytest.mark.slow
@on("postgresql", "pgbouncer")
def test_a_replica_that_is_paused_in_a_change_blocks_no_other(store):
    with (
        serving(store) as (sleeper, sleepers_client),
        serving(store) as (_, client),
        ThreadPoolExecutor() as threads,
        ExitStack() as pause,
    ):
        with locked(store):
            interrupted = threads.submit(refusals, partial(sleepers_client.delete_key, "a"))
            wait_until(lambda: waiting_for_locks(store))
            pause.enter_context(paused(sleeper.process.pid))
        assert client.delete_key("b").state == "disabled"
        pause.close()
        assert interrupted.result()
        assert sleepers_client.get_key("a").state == "enabled"
        with pytest.raises(KeyStateError):
            sleepers_client.encaps(key="b")


@pytest.mark.slow
@on("postgresql")
def test_connections_that_never_answer_again_are_replaced(store):
    with serving(store) as (server, client):
        client.encaps(key="a")
        others = "datname = current_database() AND pid != pg_backend_pid()"
        backends = store.sql(f"SELECT pid FROM pg_stat_activity WHERE {others}")
        with paused(*(pid for (pid,) in backends)):
            with Client(server.target, timeout=60, retries=10) as patient:
                time.sleep(1)
                assert patient.delete_key("a").state == "disabled"
                assert patient.encaps(key="b").key_version == 1
            wait_for(server, 1, "key_store_up")


@pytest.mark.slow
@on("pgbouncer")
def test_every_call_works_behind_pgbouncer(store):
    def live(client, name):
        for _ in range(10):
            version = client.create_key(name, KEM).version
            assert client.rotate_key(name).version == version + 1
            assert client.encaps(key=name).key_version == version + 1
            assert name in [key.name for key in client.list_keys()]
            client.delete_key(name)
            client.purge_key(name)

    with serving(store) as (server, one), serving(store) as (_, other):
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(live, [one, other] * 2, "wxyz"))
        assert not events(server, "key_store_failed")
        # No time-out is left on a connection that the pool gives to another program.
        with psycopg.connect(store.flags[1], autocommit=True) as connection:
            for _ in range(3):
                shown = connection.execute("SHOW statement_timeout", prepare=False)
                assert shown.fetchone() == ("0",)
