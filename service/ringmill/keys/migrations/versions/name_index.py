"""The names in the order of their bytes, which on SQLite the primary key already gives."""

from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        op.execute('CREATE INDEX ringmill_keys_in_byte_order ON ringmill_keys (name COLLATE "C")')
