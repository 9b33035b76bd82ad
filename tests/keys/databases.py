"""Databases that a test may freeze, pool or fill."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from ringmill.keys.damage import give_store_id
from ringmill.keys.schema import KEYS, VERSIONS
from ringmill.keys.sealing import Binding
from ringmill.keys.startup import prepare_store
from tests.keys.filling import PAIR
from tests.support.stores import AS_OWNER
from tests.support.waiting import wait_until

KEM = "ML-KEM-768"

_POOLER_PORT = 6432
_POOLER_SETTINGS = """
[databases]
* = host={folder} port=5432 user=ringmill
[pgbouncer]
unix_socket_dir = {folder}
listen_port = {port}
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


def store_keys(store, names):
    """Stores `PAIR` under each name, in one transaction."""
    prepare_store(store.location)
    masters, engine = store.location.master_keys(), store.location.connect()
    bindings = [Binding(name, 1, KEM, PAIR.public_key) for name in names]
    same = {"master_key_id": masters.sealing_id, "created": 0}
    versions = [b._asdict() | same | {"sealed": masters.seal(PAIR.seed, b)} for b in bindings]
    keys = [{"name": name, "version": 1, "state": "enabled"} for name in names]
    with engine.begin() as connection:
        connection.execute(KEYS.insert(), keys)
        connection.execute(VERSIONS.insert(), versions)
        give_store_id(connection)
    engine.dispose()


@contextmanager
def paused(*pids):
    try:
        _signal_all(pids, signal.SIGSTOP)
        # On a busy machine, other threads run on until the one that got the signal has its turn.
        wait_until(lambda: all(map(_has_stopped, pids)))
        yield
    finally:
        _signal_all(pids, signal.SIGCONT)


def _has_stopped(pid):
    """One that has ended counts too."""
    try:
        state = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return True
    return state in "TZ"


def _signal_all(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


@contextmanager
def frozen(cluster):
    """The main process stops first, so that it starts no more."""
    main = int(Path(cluster.folder, "data", "postmaster.pid").read_text().split()[0])
    with paused(main):
        children = Path(f"/proc/{main}/task/{main}/children").read_text().split()
        with paused(*map(int, children)):
            yield


@contextmanager
def frozen_disk(store):
    """SQLite opens any journal that it finds, and opening a named pipe waits for its other end."""
    journal = store.folder / "keys.db-journal"
    os.mkfifo(journal)
    try:
        yield
    finally:
        other_end = os.open(journal, os.O_RDWR)
        journal.unlink()
        os.close(other_end)


def find_pgbouncer():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


@contextmanager
def running_pgbouncer(program, cluster):
    """In transaction mode, on a socket beside PostgreSQL's. Yields what changes a store's flags."""
    settings = Path(cluster.folder, "pgbouncer.ini")
    settings.write_text(_POOLER_SETTINGS.format(folder=cluster.folder, port=_POOLER_PORT))

    def listens():
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(f"{cluster.folder}/.s.PGSQL.{_POOLER_PORT}") == 0

    with subprocess.Popen([program, "--quiet", settings], **AS_OWNER) as process:
        try:
            wait_until(listens)
            yield lambda flags: [str(f).replace("port=5432", f"port={_POOLER_PORT}") for f in flags]
        finally:
            process.kill()
