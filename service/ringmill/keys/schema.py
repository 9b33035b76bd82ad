"""The tables as they are today. Changing one takes a migration."""

from enum import StrEnum

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, MetaData, String, Table


class State(StrEnum):
    ENABLED = "enabled"
    DISABLED = "disabled"
    PURGED = "purged"
    """Of a key, only its name and last version number are left, so that no number is used again.
    Of a single version, a row with no key in it."""


METADATA = MetaData()
TABLE_PREFIX = "ringmill_"
"""Every table's name starts with this, which is how a copy finds them all."""
REVISION_TABLE = "ringmill_schema"

STORE = Table(
    "ringmill_store",
    METADATA,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("change_id", String(32), nullable=False),
    Column("master_key_id", String(16), nullable=False),
    Column("store_id", String(32)),
)
KEYS = Table(
    "ringmill_keys",
    METADATA,
    Column("name", String(128), primary_key=True),
    Column("version", BigInteger, nullable=False),
    Column("state", String(16), nullable=False),
    Column("version_changes", BigInteger, nullable=False, server_default="0"),
)
VERSIONS = Table(
    "ringmill_key_versions",
    METADATA,
    Column("name", String(128), primary_key=True),
    Column("version", BigInteger, primary_key=True, autoincrement=False),
    Column("algorithm", String(64), nullable=False),
    Column("public_key", LargeBinary, nullable=False),
    Column("master_key_id", String(16), nullable=False, index=True),
    Column("sealed", LargeBinary, nullable=False),
    Column("created", BigInteger, nullable=False),
    Column("state", String(16), nullable=False, server_default=State.ENABLED.value),
    Column("fingerprint", LargeBinary),
    Index("ringmill_key_versions_by_fingerprint", "name", "fingerprint"),
)
HOLDS_KEY = VERSIONS.c.master_key_id != ""
"""True of every version but a purged one, at any revision."""

NAME_INDEX = "ringmill_keys_in_byte_order"
"""On PostgreSQL only, for pages of a list. Alembic cannot compare its collation."""

TABLE_NAMES = frozenset({REVISION_TABLE, *METADATA.tables})
