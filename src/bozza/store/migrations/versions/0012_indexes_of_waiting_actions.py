"""indexes of waiting actions"""

from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_index("ix_actions_status", "actions", ["status"])
    op.create_index("ix_actions_reported", "actions", ["reported"])
