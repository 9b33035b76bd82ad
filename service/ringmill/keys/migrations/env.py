"""Alembic runs this, in the transaction of whoever called `migrate`."""

from alembic import context

from ringmill.keys.schema import REVISION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=REVISION_TABLE)
context.run_migrations()
