"""Memory, archived runs and folder marks"""

import sqlalchemy as sa
from alembic import op

from bozza.core.errors import UsageError
from bozza.i18n import tr

revision = "0004"
down_revision = "0003"


class _Vector(sa.types.UserDefinedType[bytes]):
    cache_ok = True

    def get_col_spec(self, **_: object) -> str:
        return "vector"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        try:
            op.execute("CREATE EXTENSION IF NOT EXISTS vector")
        except sa.exc.DBAPIError:
            cure = "Install pgvector, and as a superuser run CREATE EXTENSION vector in this database."
            raise UsageError(
                "bad_setting", tr("PostgreSQL has no vector extension. {cure}").format(cure=cure)
            ) from None
    op.create_table(
        "folder_marks",
        sa.Column("digest", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_folder_marks")),
    )
    op.create_table(
        "archived_runs",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("file_id", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["file_id"], ["files.id"], name=op.f("fk_archived_runs_file_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_archived_runs")),
    )
    op.create_index(op.f("ix_archived_runs_file_id"), "archived_runs", ["file_id"], unique=False)
    op.create_table(
        "memories",
        sa.Column("proposal_id", sa.String(), nullable=False),
        sa.Column("client_id", sa.String(), nullable=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("summary", sa.LargeBinary(), nullable=False),
        sa.Column("embedder", sa.String(), nullable=False),
        sa.Column("embedding", sa.LargeBinary().with_variant(_Vector(), "postgresql"), nullable=False),
        sa.Column("read_as", sa.String(), nullable=True),
        sa.Column("wording", sa.LargeBinary().with_variant(_Vector(), "postgresql"), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["client_id"], ["clients.id"], name=op.f("fk_memories_client_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["proposal_id"], ["proposals.id"], name=op.f("fk_memories_proposal_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("proposal_id", name=op.f("pk_memories")),
    )
    op.create_index(op.f("ix_memories_client_id"), "memories", ["client_id"], unique=False)
    op.create_index(op.f("ix_memories_read_as"), "memories", ["read_as"], unique=False)
    op.create_table(
        "memory_cues",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("proposal_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["proposal_id"], ["memories.proposal_id"], name=op.f("fk_memory_cues_proposal_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", "proposal_id", name=op.f("pk_memory_cues")),
    )
    op.create_index(op.f("ix_memory_cues_proposal_id"), "memory_cues", ["proposal_id"], unique=False)
    op.add_column("papers", sa.Column("read_as", sa.String(), nullable=True))
