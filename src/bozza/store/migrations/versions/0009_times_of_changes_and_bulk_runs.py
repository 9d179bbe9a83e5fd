"""times of changes, and bulk runs"""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for table in ("clients", "returns", "mutations", "actions"):
        op.add_column(table, sa.Column("changed_at", sa.DateTime(), nullable=True))
        op.create_index(f"ix_{table}_changed_at", table, ["changed_at"])
    op.add_column("runs", sa.Column("bulk", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_index("ix_runs_status_bulk_created_at", "runs", ["status", "bulk", "created_at"])
