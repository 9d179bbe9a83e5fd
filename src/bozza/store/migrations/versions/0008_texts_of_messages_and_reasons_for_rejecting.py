"""texts of messages and reasons for rejecting"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("whatsapp_messages", sa.Column("text", sa.LargeBinary(), nullable=True))
    op.add_column("proposals", sa.Column("rejection", sa.String(), nullable=True))
