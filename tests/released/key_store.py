"""Has a release write a small key store, with what a later commit must find in it."""

import hashlib
import json
import re
import secrets
import shutil
import tempfile
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM1024PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from ringmill import Client
from tests.support.servers import running_server
from tests.support.stores import PostgresqlStore, SqliteStore, find_postgresql, running_postgresql

_OTHER_FAMILIES = (
    "X-Wing",
    "Kyber512",
    "LightSaber",
    "NTRU-HPS-2048-509",
    "NTRU-HRSS-701",
    "sntrup653",
    "ntrulpr653",
)


def describe_key(key):
    return {
        "algorithm": key.algorithm,
        "version": key.version,
        "state": key.state,
        "created": key.created,
        "public_key_sha256": hashlib.sha256(key.public_key).hexdigest(),
    }


def record_key_store(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        store = SqliteStore(Path(scratch))
        with running_server(*store.flags) as server, Client(server.target) as client:
            sent = _first_keys(client)
        # Halfway through a change of master key, so that each of the two seals some versions.
        master_keys = [secrets.token_hex(32), store.master_key]
        store.set_master_keys(*master_keys)
        with running_server(*store.flags) as server, Client(server.target) as client:
            sent += _later_keys(client)
            keys = {key.name: describe_key(key) for key in client.list_keys()}
        shutil.copyfile(store.folder / "keys.db", folder / "keys.db")
        assert not (store.folder / "keys.db-wal").exists(), "part of the store is in its log"
        (folder / "postgresql.sql").write_text(_postgresql_tables(Path(scratch)))
    contents = {"throwaway_master_keys": master_keys, "keys": keys, "encapsulations": sent}
    (folder / "contents.json").write_text(json.dumps(contents, indent=2) + "\n")


def _encapsulate(client, key):
    reply = client.encaps(key=key.name)
    return {
        "key": key.name,
        "version": reply.key_version,
        "ciphertext": reply.ciphertext.hex(),
        "shared_secret": reply.shared_secret.hex(),
    }


def _first_keys(client):
    pair = client.keygen("ML-KEM-512")
    pem = MLKEM1024PrivateKey.generate().private_bytes(
        Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()
    )
    saber = client.keygen("LightSaber")
    keys = [
        *(client.create_key(algorithm.lower(), algorithm) for algorithm in _OTHER_FAMILIES),
        client.create_key("rotated", "ML-KEM-768"),
        client.import_key("imported-seed", "ML-KEM-512", private_key=pair.seed),
        client.import_key("imported-in-full", "ML-KEM-512", private_key=pair.private_key),
        client.import_key("imported-pem", private_key_pem=pem.decode()),
        client.import_key("imported-saber", "LightSaber", private_key=saber.private_key),
    ]
    return [_encapsulate(client, key) for key in keys]


def _later_keys(client):
    for name in ("purged", "made-again"):
        client.create_key(name, "ML-KEM-512")
        client.rotate_key(name)
        client.delete_key(name)
        client.purge_key(name)
    keys = [
        client.rotate_key("rotated"),
        client.create_key("made-again", "Kyber512"),
        client.create_key("disabled", "ML-KEM-512"),
    ]
    sent = [_encapsulate(client, key) for key in keys]
    client.delete_key("disabled")
    return sent


def _postgresql_tables(scratch):
    """The release's tables in PostgreSQL. Their rows are the same as in SQLite."""
    with running_postgresql(find_postgresql()) as cluster:
        store = PostgresqlStore(scratch, cluster)
        with running_server(*store.flags):
            pass
        dump = scratch / "tables.sql"
        url = store.location.database_url
        cluster.run("pg_dump", "--schema-only", "--no-owner", "--file", dump, url)
    statements = re.findall(r"^(?:CREATE|ALTER) .*?;\n", dump.read_text(), re.MULTILINE | re.DOTALL)
    return "\n".join(statements)
