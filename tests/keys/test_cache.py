"""What a worker keeps open, judged by how often it reads the store."""

import asyncio
import random
import secrets
import threading
import time
from contextlib import contextmanager

import pytest

from ringmill import Client, KeyStateError, NotFoundError
from ringmill.api.items import decaps_with
from ringmill.keys.schema import State
from ringmill.keys.serving.cache import KeyCache, ReadyKey
from ringmill.keys.serving.keyring import Keyring
from ringmill.keys.store import Store
from ringmill.server.telemetry.metrics import Metrics
from ringmill_accel import ParsedKey
from tests.keys.databases import KEM, store_keys
from tests.keys.filling import opened
from tests.support.scraping import Scrape, wait_for
from tests.support.servers import software_server

NAMES = [f"k{number}" for number in range(50)]


@contextmanager
def serving(store, *flags):
    with software_server(*store.flags, *flags) as server, Client(server.target) as client:
        yield server, client


def misses(server, client, names):
    before = Scrape(server).total("key_cache_misses_total")
    client.batch_encaps_by_key(names)
    return Scrape(server).total("key_cache_misses_total") - before


def ready_key(name, version):
    return ReadyKey(name, version, None, bytes([version]), None)


def as_release_0_1_0(store, statement):
    """It draws all of `change_id`, and says nothing of which key it changed."""
    store.sql(statement)
    store.sql("UPDATE ringmill_store SET change_id = :new", new=secrets.token_hex(16))


def test_a_change_drops_only_its_own_key(store):
    store_keys(store, NAMES)
    with serving(store) as (_, changer), serving(store) as (server, client):
        assert misses(server, client, NAMES) == len(NAMES)
        client.rotate_key("k0")
        changer.rotate_key("k1")
        changer.delete_key("k2")
        changer.delete_key("k3")
        changer.purge_key("k3")
        changer.create_key("k3", KEM)
        changer.create_key("new", KEM)
        changer.reseal_keys()
        as_release_0_1_0(store, "UPDATE ringmill_keys SET state = 'disabled' WHERE name = 'k4'")
        time.sleep(1)

        assert misses(server, client, NAMES[5:]) == 0
        assert [client.encaps(key=name).key_version for name in ("k0", "k1", "k3")] == [2, 2, 2]
        with pytest.raises(NotFoundError):
            client.encaps(key="k3", key_version=1)
        for name in ("k2", "k4"):
            with pytest.raises(KeyStateError):
                client.encaps(key=name)


def test_release_0_1_0_sees_every_change(shared_store, client, name):
    seen = []
    changes = client.rotate_key, client.delete_key, client.restore_key, client.delete_key
    for change in (lambda name: client.create_key(name, KEM), *changes, client.purge_key) * 2:
        change(name)
        seen += shared_store.sql("SELECT change_id FROM ringmill_store")[0]
    assert len(set(seen)) == len(seen)
    assert max(map(len, seen)) == 32


def test_the_size_is_a_setting(store):
    store_keys(store, NAMES)
    with serving(store, "--key-cache-size", 45) as (server, client):
        misses(server, client, NAMES)
        assert 5 <= misses(server, client, NAMES) < len(NAMES)


def test_nothing_from_before_an_outage_is_trusted(store):
    store_keys(store, NAMES)
    with serving(store) as (server, client):
        misses(server, client, NAMES)
        store.sql("ALTER TABLE ringmill_store RENAME TO away")
        wait_for(server, 0, "key_store_up")
        store.sql("ALTER TABLE away RENAME TO ringmill_store")
        wait_for(server, 1, "key_store_up")
        time.sleep(1)
        assert misses(server, client, NAMES) == len(NAMES)


@pytest.mark.parametrize("changed_here", [True, False])
def test_a_read_that_a_change_overtook_is_not_kept(store, changed_here):
    has_read, may_return = threading.Event(), threading.Event()

    class SlowStore(Store):
        def get(self, name, version=None):
            key = super().get(name, version)
            has_read.set()
            assert may_return.wait(30)
            return key

    def disable():
        keys.set_state("a", State.DISABLED)

    async def race():
        with Keyring(keys, 10, Metrics().keyring) as keyring:
            await asyncio.sleep(0.1)
            reading = asyncio.create_task(keyring.find("a", None))
            await asyncio.to_thread(has_read.wait)
            if changed_here:
                await keyring.write(disable, "a")
            else:
                disable()
                await asyncio.sleep(1)
            may_return.set()
            await reading
            with pytest.raises(KeyStateError):
                await keyring.find("a", None)

    store_keys(store, ["a"])
    keys = SlowStore(store.location)
    asyncio.run(race())


@pytest.mark.parametrize(("keys", "most"), [(1000, 0), (1025, 0.08), (1100, 0.25), (2000, 0.85)])
@pytest.mark.parametrize("versions", [1, 25])
def test_a_cycle_that_outgrows_the_cache_misses_gradually(keys, most, versions):
    cache, missed = KeyCache(1000), []
    for _ in range(20):
        missed.append(0)
        for number in range(keys):
            name, version = str(number // versions), number % versions + 1
            if not cache.get(name, version):
                missed[-1] += 1
                cache.put(ready_key(name, version), versions, versions)
    assert sum(missed[10:]) <= most * 10 * keys


@pytest.mark.parametrize("size", [0, 1, 8])
def test_the_cache_keeps_its_bound_and_forgets_what_is_dropped(size):
    cache, latest = KeyCache(size), dict.fromkeys("abcdef", 3)
    for _ in range(2000):
        name = random.choice("abcdef")
        if random.random() < 0.2:
            cache.drop(name)
            assert not any(cache.get(name, version) for version in (None, 1, 2, 3))
        else:
            cache.put(ready_key(name, random.randint(1, 3)), 3, 3)
        held = [key for name in latest for v in (1, 2, 3) if (key := cache.get(name, v))]
        assert len(held) <= size
        assert sorted(cache.names()) == sorted({key.name for key in held})
        assert all(cache.get(name, None) is cache.get(name, 3) for name in latest)


def test_a_key_is_parsed_once_and_each_decapsulation_gets_that(store):
    store_keys(store, ["one"])

    async def parsed_twice(keys):
        with Keyring(keys, 10, Metrics().keyring) as keyring:
            async with asyncio.timeout(60):
                # The cache is trusted once the store has answered its first poll.
                while (key := await keyring.find("one", 1)) is not await keyring.find("one", 1):
                    pass
            return key.parsed, decaps_with(key, b"").parsed

    with opened(store.location) as keys:
        cached, given = asyncio.run(parsed_twice(keys))
    assert isinstance(cached, ParsedKey)
    assert given is cached
