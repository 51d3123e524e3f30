"""Keep each column of an evaluation's texts as a blob of its own."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.create_table(
        "case_columns",
        sa.Column("evaluation_id", sa.Integer(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("blob", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("evaluation_id", "place"),
        sa.ForeignKeyConstraint(["evaluation_id"], ["evaluations.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["blob"], ["blobs.digest"]),
    )
    op.create_index("ix_case_columns_blob", "case_columns", ["blob"])
    op.add_column("blobs", sa.Column("base", sa.Text()))
    is_a_patch = sa.text("base IS NOT NULL")
    op.create_index(
        "ix_blobs_base", "blobs", ["base"], sqlite_where=is_a_patch, postgresql_where=is_a_patch
    )


def downgrade() -> None:
    """For an empty database, into which an older backup is then loaded."""
    op.drop_index("ix_blobs_base", "blobs")
    op.drop_column("blobs", "base")
    op.drop_table("case_columns")
