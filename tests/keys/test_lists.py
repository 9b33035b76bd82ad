"""Pages and whole lists, against Python's own sorting and matching of the names."""

import base64
import json
import random
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from fnmatch import fnmatchcase
from itertools import product

import httpx
import pytest
from sqlalchemy import Engine, event

from ringmill import Client, InvalidArgumentError, OverloadedError
from ringmill.keys.store import Store
from tests.keys.databases import KEM, store_keys
from tests.keys.filling import PAIR
from tests.support.access import command_line, request, token_table
from tests.support.scraping import wait_for
from tests.support.servers import software_server
from tests.support.stores import SqliteStore

# Languages sort these signs differently from bytes, and SQL's LIKE takes "_" for a wildcard.
TRICKY = ["a" + "".join(rest) for n in range(4) for rest in product("-._0z", repeat=n)]
NAMES = sorted([*TRICKY, *(f"many-{number:04}" for number in range(6000)), "z" * 128])
PATTERNS = [
    ["a"],
    ["absent"],
    ["a_*"],
    ["a*", "a-*", "a-.", "a"],
    ["z*", "a.?", "a[!._]0"],
    ["a[", "a[-.]"],
    ["*z"],
    ["*-5999", "many-000?"],
    [f"many-{number:04}" for number in range(0, 6000, 30)],
    [],
]


def matching(patterns):
    return [name for name in NAMES if any(fnmatchcase(name, pattern) for pattern in patterns)]


@pytest.fixture(scope="module")
def crowded(new_store):
    store = new_store()
    store_keys(store, random.sample(NAMES, len(NAMES)))
    store.sql("INSERT INTO ringmill_keys (name, version, state) VALUES ('a-purged', 3, 'purged')")
    if store.location.database_url:  # As in a database that was made for a language.
        for table in ("ringmill_keys", "ringmill_key_versions"):
            store.sql(f'ALTER TABLE {table} ALTER name TYPE VARCHAR(128) COLLATE "en-US-x-icu"')
    return store


@pytest.fixture(scope="module")
def lister(crowded):
    config = crowded.folder / "ringmill.toml"
    config.write_text(token_table("all", "all") + token_table("last", "last", keys=["*-5999"]))
    with software_server(*crowded.flags, "--config", config) as server:
        yield server


def pages(read):
    """`read` takes a token, and gives keys and the next token."""
    keys, token = read("")
    yield [key.name for key in keys]
    while token:
        keys, token = read(token)
        yield [key.name for key in keys]


@pytest.mark.parametrize("size", [1, 7, 250])
@pytest.mark.parametrize("patterns", PATTERNS, ids=lambda patterns: " ".join(patterns[:4]))
def test_pages_have_every_matching_name_once_and_in_order(crowded, patterns, size):
    with closing(Store(crowded.location)) as store:
        found = list(pages(lambda token: store.page(patterns, size, token)))
    assert [name for page in found for name in page] == matching(patterns)
    assert max(map(len, found)) <= size


def test_the_work_of_a_page_is_bounded(crowded):
    limits = []

    def note_limit(connection, statement, many_parameters, parameters, options):
        limits.append(parameters.get("most", 0))

    def names_read(patterns, size):
        limits.clear()
        store.page(patterns, size)
        return sum(limits)

    event.listen(Engine, "before_execute", note_limit)
    try:
        with closing(Store(crowded.location)) as store:
            assert names_read(["*"], 10) == names_read(["many-5999"], 10) == 11
            assert 1000 < names_read(["*-absent"], 10) <= 2000
    finally:
        event.remove(Engine, "before_execute", note_limit)


def test_a_whole_list_is_its_pages_on_both_protocols(lister):
    with Client(lister.target, token="all") as client:
        whole = client.list_keys()
        assert [key.name for key in whole] == NAMES
        assert {key.public_key for key in whole} == {PAIR.public_key}
        first = client.list_keys_page(2**32 - 1)
        assert list(first.keys) == whole[:250]
        assert list(client.list_keys_page(3, first.next_page_token).keys) == whole[250:253]

    def get(query):
        return request(lister, f"/v1/keys?{query}", token="all").json()

    whole = get("")
    assert [key["name"] for key in whole["keys"]] == NAMES
    assert whole["next_page_token"] == ""
    assert whole["keys"][0] == request(lister, "/v1/keys/a", token="all").json()
    first = get("page_size=30")
    assert first["keys"] + get(f"page_token={first['next_page_token']}")["keys"] == whole["keys"]


def test_several_long_lists_are_made_at_once(lister):
    with Client(lister.target, token="all") as client, ThreadPoolExecutor() as threads:
        lists = [threads.submit(client.list_keys) for _ in range(3)]
        assert client.encaps(key="a").key_version == 1
        assert [len(each.result()) for each in lists] == [len(NAMES)] * 3


def test_a_list_that_outgrows_the_memory_budget_shuts_out_only_its_like(tmp_path):
    """It has 69 MB, and is charged a third of the budget for as long as nobody reads it."""
    store = SqliteStore(tmp_path)
    store_keys(store, ["a", *map(str, range(20_000))])
    with (
        software_server(*store.flags, "--in-flight-mib", 64) as server,
        Client(server.target) as client,
    ):
        with httpx.stream("GET", f"{server.url}/v1/keys", trust_env=False, timeout=60) as unread:
            assert unread.status_code == 200
            assert client.encaps(key="a").key_version == 1
            assert len(client.list_keys_page(100).keys) == 100
            with pytest.raises(OverloadedError):
                client.list_keys()
        wait_for(server, 0, "in_flight_bytes")
        assert len(client.list_keys()) == 20_001


def test_a_token_tells_nothing_of_the_keys_that_were_passed_over(lister):
    with Client(lister.target, token="last") as client:
        empty = client.list_keys_page(10)
        assert not empty.keys
        assert b"many" not in base64.urlsafe_b64decode(empty.next_page_token)
        last = empty
        while last.next_page_token:
            last = client.list_keys_page(10, last.next_page_token)
        assert [key.name for key in last.keys] == ["many-5999"]
        assert client.list_keys() == list(last.keys)
        for bad in ("many-1", "é", " ", empty.next_page_token[:-4], empty.next_page_token[::-1]):
            with pytest.raises(InvalidArgumentError, match="page_token"):
                client.list_keys_page(10, bad)


def test_the_command_line_follows_pages(lister):
    def listed(token, *flags):
        ran = command_line(lister, "keys", "list", "--json", *flags, RINGMILL_TOKEN=token)
        page = json.loads(ran.stdout)
        return [key["name"] for key in page["keys"]], page["next_page_token"]

    assert listed("all") == (NAMES, "")
    assert listed("last", "--page-size", 5) == (["many-5999"], "")
    names, token = listed("all", "--page-size", 2)
    assert names + listed("all", "--page-size", 2, "--page-token", token)[0] == NAMES[:4]
    shown = command_line(lister, "keys", "list", "--page-size", 2, RINGMILL_TOKEN="all")
    assert f"--page-token={token}" in shown.stderr


def test_a_token_works_on_any_replica_and_outlives_its_key(client, other, name):
    for suffix in "abc":
        client.create_key(f"{name}.{suffix}", KEM)
    before = [key.name for key in client.list_keys()].index(f"{name}.b")
    token = client.list_keys_page(before).next_page_token
    client.delete_key(f"{name}.b")
    client.purge_key(f"{name}.b")
    assert other.list_keys_page(1, token).keys[0].name == f"{name}.c"


def test_a_token_outlives_a_new_master_key(store):
    store_keys(store, ["a", "b"])
    with closing(Store(store.location)) as keys:
        token = keys.page(["*"], 1).next_token
    store.set_master_keys(secrets.token_hex(32), store.master_key)
    with closing(Store(store.location)) as keys:
        assert [key.name for key in keys.page(["*"], 1, token).keys] == ["b"]
