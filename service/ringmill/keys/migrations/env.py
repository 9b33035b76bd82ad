"""Alembic runs this, in the transaction in which `startup` holds the lock."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"], version_table="ringmill_schema"
)
context.run_migrations()
