"""The store, its keys and their versions."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, String

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "ringmill_store",
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("change_id", String(32), nullable=False),
        Column("master_key_id", String(16), nullable=False),
    )
    op.create_table(
        "ringmill_keys",
        Column("name", String(128), primary_key=True),
        Column("version", BigInteger, nullable=False),
        Column("state", String(16), nullable=False),
    )
    op.create_table(
        "ringmill_key_versions",
        Column("name", String(128), primary_key=True),
        Column("version", BigInteger, primary_key=True, autoincrement=False),
        Column("algorithm", String(64), nullable=False),
        Column("public_key", LargeBinary, nullable=False),
        Column("master_key_id", String(16), nullable=False, index=True),
        Column("sealed", LargeBinary, nullable=False),
        Column("created", BigInteger, nullable=False),
    )
