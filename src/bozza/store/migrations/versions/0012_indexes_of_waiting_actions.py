"""indexes of waiting actions"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    disputed = sa.text("reported IS NOT NULL")
    op.create_index("ix_actions_status", "actions", ["status"])
    op.create_index("ix_actions_disputed", "actions", ["id"], postgresql_where=disputed, sqlite_where=disputed)
