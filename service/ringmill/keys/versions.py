"""Reads the rows of keys' versions. Each comes with what its key's own row says."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, func, or_, select, text

from ringmill.envelope import fingerprint_of
from ringmill.errors import NotFoundError
from ringmill.keys.schema import KEYS, STORE, VERSIONS, State

Choice = int | bytes | None
"""Of one version of a key: its number, its fingerprint, or None for the current one.

The current version is the newest that is enabled or, if none is, the newest of all.
"""

# Building a statement costs more than running it, so these are built once.
_SIBLINGS = VERSIONS.alias("sibling")
_CURRENT = func.coalesce(
    select(_SIBLINGS.c.version)
    .where(_SIBLINGS.c.name == KEYS.c.name, _SIBLINGS.c.state == State.ENABLED)
    .order_by(_SIBLINGS.c.version.desc())
    .limit(1)
    .correlate(KEYS)
    .scalar_subquery(),
    KEYS.c.version,
)
_ALL = select(
    VERSIONS,
    KEYS.c.state.label("key_state"),
    KEYS.c.version.label("latest"),
    (KEYS.c.version + KEYS.c.version_changes).label("stamp"),
    _CURRENT.label("current"),
    select(STORE.c.store_id).label("store_id"),
).join(KEYS, KEYS.c.name == VERSIONS.c.name)
_OF_ONE_KEY = _ALL.where(KEYS.c.name == bindparam("name"))
_ONE_CURRENT = _OF_ONE_KEY.where(VERSIONS.c.version == _CURRENT)
_BY_NUMBER = _OF_ONE_KEY.where(VERSIONS.c.version == bindparam("choice"))
# Release 0.1.0 stores no fingerprints.
_BY_FINGERPRINT = _OF_ONE_KEY.where(
    or_(VERSIONS.c.fingerprint == bindparam("choice"), VERSIONS.c.fingerprint.is_(None))
)
_SOME_CURRENT = _ALL.where(KEYS.c.name.in_(bindparam("names")), VERSIONS.c.version == _CURRENT)
_FROM_NUMBER = (
    _OF_ONE_KEY.where(VERSIONS.c.version >= bindparam("first"), VERSIONS.c.state != State.PURGED)
    .order_by(VERSIONS.c.version)
    .limit(bindparam("most"))
)
# The database compares, so that Python handles only the few names that differ.
_OUTDATED = {
    dialect: text(
        f"SELECT held.key FROM {rows} AS held WHERE CAST(held.value AS BIGINT) != coalesce("
        "(SELECT version + version_changes FROM ringmill_keys"
        " WHERE name = held.key AND state = 'enabled'), 0)"
    )
    for dialect, rows in {
        "sqlite": "json_each(:held)",
        "postgresql": "json_each_text(CAST(:held AS JSON))",
    }.items()
}


def fetch(connection: Connection, name: str, choice: Choice) -> Any:
    """None if there is no such version. A purged one still has a row."""
    parameters = {"name": name, "choice": choice}
    if isinstance(choice, bytes):
        rows = connection.execute(_BY_FINGERPRINT, parameters).all()
        return next((row for row in rows if fingerprint_in(row) == choice), None)
    return connection.execute(_ONE_CURRENT if choice is None else _BY_NUMBER, parameters).first()


def find(connection: Connection, name: str, choice: Choice = None) -> Any:
    if choice is not None and (row := fetch(connection, name, choice)):
        if row.state == State.PURGED:
            field = "key_version" if isinstance(choice, int) else "fingerprint"
            raise NotFoundError(
                f"version {row.version} of the key {name}, with the fingerprint "
                f"{row.fingerprint.hex()}, was purged; only a backup can bring it back",
                field,
            )
        return row
    current = fetch(connection, name, None)
    if current is None:
        raise NotFoundError(f"there is no key named {name}", "key")
    if isinstance(choice, bytes):
        raise NotFoundError(
            f"no version of the key {name} has the fingerprint {choice.hex()}; the ciphertext is "
            "for another key, or the key store was restored from an older backup",
            "fingerprint",
        )
    if choice is not None:
        raise NotFoundError(
            f"the key {name} has no version {choice}; its latest is {current.latest}", "key_version"
        )
    return current


def current_of(connection: Connection, names: Sequence[str]) -> Sequence[Any]:
    rows = connection.execute(_SOME_CURRENT, {"names": names}).all() if names else []
    return sorted(rows, key=lambda row: row.name)


def from_number(connection: Connection, name: str, first: int, most: int) -> Sequence[Any]:
    return connection.execute(_FROM_NUMBER, {"name": name, "first": first, "most": most}).all()


def outdated(connection: Connection, stamps: Mapping[str, int]) -> Sequence[str]:
    query = _OUTDATED[connection.dialect.name]
    return connection.scalars(query, {"held": json.dumps(stamps)}).all()


def fingerprint_in(row: Any) -> bytes:
    """The column only speeds up a search. It is the public key that the seal vouches for."""
    return fingerprint_of(row.public_key) if row.public_key else row.fingerprint or b""
