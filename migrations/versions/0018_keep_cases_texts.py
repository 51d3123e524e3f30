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


def downgrade() -> None:
    """For an empty database, into which an older backup is then loaded."""
    op.drop_table("case_columns")
