"""An id that a store gets with its first key, so that an emptied one is not taken for new."""

import secrets

from alembic import op
from sqlalchemy import Column, String, text

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("ringmill_store", Column("store_id", String(32)))
    give_id = "UPDATE ringmill_store SET store_id = :id WHERE EXISTS (SELECT 1 FROM ringmill_keys)"
    op.execute(text(give_id).bindparams(id=secrets.token_hex(16)))
