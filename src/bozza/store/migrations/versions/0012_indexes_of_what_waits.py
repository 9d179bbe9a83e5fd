"""indexes of what waits"""

from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_index("ix_actions_status", "actions", ["status"])
    op.create_index("ix_actions_reported", "actions", ["reported"])
    op.create_index("ix_proposals_in_turn", "proposals", ["status", "created_at", "id", "paper_id"])
