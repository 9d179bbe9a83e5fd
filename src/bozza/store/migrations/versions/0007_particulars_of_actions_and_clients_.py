"""Particulars of actions, and clients' earlier details"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "client_marks",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("client_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["client_id"], ["clients.id"], name=op.f("fk_client_marks_client_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", "client_id", name=op.f("pk_client_marks")),
    )
    op.create_index(op.f("ix_client_marks_client_id"), "client_marks", ["client_id"], unique=False)
    op.add_column("actions", sa.Column("spouse_return_id", sa.String(), nullable=True))
    op.add_column("actions", sa.Column("particulars", sa.JSON(none_as_null=True), nullable=True))
    op.add_column("actions", sa.Column("reported", sa.LargeBinary(), nullable=True))
    op.add_column("actions", sa.Column("outdated", sa.Boolean(), nullable=True))
    op.create_index(op.f("ix_actions_spouse_return_id"), "actions", ["spouse_return_id"], unique=False)
    op.add_column("returns", sa.Column("main_tax", sa.Integer(), nullable=True))
