"""couples"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "couples",
        sa.Column("return_id", sa.String(), nullable=False),
        sa.Column("spouse_return_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["return_id"], ["returns.id"], name=op.f("fk_couples_return_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["spouse_return_id"], ["returns.id"], name=op.f("fk_couples_spouse_return_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("return_id", name=op.f("pk_couples")),
        sa.UniqueConstraint("spouse_return_id", name=op.f("uq_couples_spouse_return_id")),
    )
