"""Keep queries' and documents' text, slices, and the limits and drops that go with them."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for table, key, *others in (
        ("query_texts", "query", "text", "slices"),
        ("document_texts", "document", "title", "snippet", "link"),
    ):
        suite = sa.ForeignKey("suites.id", name=f"fk_{table}_suite_id", ondelete="CASCADE")
        op.create_table(
            table,
            sa.Column("suite_id", sa.Integer(), suite, nullable=False),
            sa.Column(key, sa.Text(), nullable=False),
            *(sa.Column(name, sa.Text()) for name in others),
            sa.PrimaryKeyConstraint("suite_id", key, name=f"pk_{table}"),
        )
    op.add_column("evaluations", sa.Column("slice_drop", sa.JSON()))
    op.add_column("watches", sa.Column("ceilings", sa.JSON()))
    op.add_column("watches", sa.Column("slice", sa.Text()))


def downgrade() -> None:
    op.drop_column("watches", "slice")
    op.drop_column("watches", "ceilings")
    op.drop_column("evaluations", "slice_drop")
    op.drop_table("document_texts")
    op.drop_table("query_texts")
