"""Throw-away key stores, backed up and restored as docs/operators/backup.md says."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import text

from ringmill.keys.database import Location
from tests.support.servers import RINGMILL, environment, free_ports

# PostgreSQL refuses to run as root.
AS_OWNER = {"user": "postgres"} if os.geteuid() == 0 else {}


def find_postgresql():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).resolve().parent


class Cluster(NamedTuple):
    programs: Path
    folder: str
    tls_port: int = 0

    def url(self, database):
        if self.tls_port:
            return f"postgresql://ringmill@localhost:{self.tls_port}/{database}"
        return f"postgresql://ringmill@/{database}?host={self.folder}&port=5432"

    def run(self, program, *arguments, **options):
        command = [self.programs / program, *arguments]
        subprocess.run(command, check=True, cwd=self.folder, stdout=subprocess.DEVNULL, **options)


@contextmanager
def running_postgresql(programs, tls=()):
    """It listens on a socket in its own folder. With a certificate and a key, also on loopback."""
    with tempfile.TemporaryDirectory() as folder:
        if AS_OWNER:
            shutil.chown(folder, **AS_OWNER)
        cluster = Cluster(programs, folder)
        setup = "--username=ringmill", "--auth=trust", "--no-sync", "--no-locale", "--encoding=UTF8"
        cluster.run("initdb", "-D", "data", *setup, **AS_OWNER)
        options = f"-c listen_addresses='' -k {folder} -p 5432"
        if tls:
            cluster = cluster._replace(tls_port=free_ports(1)[0])
            options = f"-c listen_addresses=127.0.0.1 -c ssl=on -k {folder} -p {cluster.tls_port}"
            for source, name in zip(tls, ("server.crt", "server.key"), strict=True):
                Path(copy := shutil.copy(source, f"{folder}/data/{name}")).chmod(0o600)
                if AS_OWNER:
                    shutil.chown(copy, **AS_OWNER)
        cluster.run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options, **AS_OWNER)
        try:
            yield cluster
        finally:
            cluster.run("pg_ctl", "stop", "-D", "data", "-m", "immediate", **AS_OWNER)


class _Store:
    def __init__(self, folder, url=None):
        self.folder = folder
        self.master_key_file = folder / "given.key"
        self.master_key = secrets.token_hex(32)
        self.set_master_keys(self.master_key)
        self.location = Location(str(folder), url, str(self.master_key_file))
        where = ("--database-url", url) if url else ("--data-dir", folder)
        self.flags = (*where, "--master-key-file", self.master_key_file)

    def set_master_keys(self, *keys):
        draft = self.folder / "draft.key"
        draft.write_text("\n".join(keys))
        draft.replace(self.master_key_file)

    def sql(self, statement, **parameters):
        engine = self.location.connect()
        with engine.begin() as connection:
            result = connection.execute(text(statement), parameters)
            rows = result.all() if result.returns_rows else None
        engine.dispose()
        return rows

    def contents(self):
        tables = "schema", "store", "keys", "key_versions"
        return [set(self.sql(f"SELECT * FROM ringmill_{table}")) for table in tables]


class SqliteStore(_Store):
    def back_up(self, path):
        command = [RINGMILL, "keys", "copy", *self.flags, "--to", path]
        subprocess.run(command, check=True, env=environment(), stdout=subprocess.DEVNULL)

    def restore(self, path):
        shutil.copy(path, self.folder / "keys.db")


class PostgresqlStore(_Store):
    def __init__(self, folder, cluster):
        database = f"keys_{secrets.token_hex(4)}"
        cluster.run("createdb", "--maintenance-db", cluster.url("postgres"), database)
        super().__init__(folder, cluster.url(database))
        self._cluster = cluster

    def back_up(self, path):
        url = self.location.database_url
        self._cluster.run("pg_dump", "--format=custom", "--file", path, url)

    def restore(self, path):
        url = self.location.database_url
        self._cluster.run("pg_restore", "--single-transaction", "--dbname", url, path)
