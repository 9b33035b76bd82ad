"""A state and a fingerprint for each version, and for each key a count of changes to them.

Each column may be left out of an insertion, as release 0.1.0 does during a rolling upgrade.
"""

from hashlib import sha256

from alembic import op
from sqlalchemy import BigInteger, Column, LargeBinary, String, text

revision = "4"
down_revision = "3"

_NEXT_ROWS = text("""
    SELECT name, version, public_key FROM ringmill_key_versions
    WHERE (name, version) > (:name, :version) ORDER BY name, version LIMIT 1000
""")
_SET_FINGERPRINT = text("""
    UPDATE ringmill_key_versions SET fingerprint = :fingerprint
    WHERE name = :name AND version = :version
""")


def upgrade() -> None:
    versions = "ringmill_key_versions"
    op.add_column(
        "ringmill_keys", Column("version_changes", BigInteger, nullable=False, server_default="0")
    )
    op.add_column(versions, Column("state", String(16), nullable=False, server_default="enabled"))
    op.add_column(versions, Column("fingerprint", LargeBinary))

    connection, last = op.get_bind(), {"name": "", "version": 0}
    while rows := connection.execute(_NEXT_ROWS, last).all():
        changes = [
            {"name": name, "version": version, "fingerprint": sha256(public_key).digest()[:8]}
            for name, version, public_key in rows
        ]
        connection.execute(_SET_FINGERPRINT, changes)
        last = changes[-1]
    op.create_index("ringmill_key_versions_by_fingerprint", versions, ["name", "fingerprint"])
