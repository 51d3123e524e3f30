"""Let a channel watch a pattern of names, and choose how often its report comes."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column(
        "watches", sa.Column("report", sa.Text(), nullable=False, server_default="weekly")
    )
    op.add_column("watches", sa.Column("pattern", sa.Text()))
    op.create_table(
        "patterns",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("pattern", sa.Text(), nullable=False),
        sa.Column("settings", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.UniqueConstraint("channel", "pattern"),
        sqlite_autoincrement=True,
    )
    for name, where, columns in (
        ("ix_evaluations_by_author", "deleted_at IS NULL", ["suite_id", "author", "at", "id"]),
        (
            "ix_evaluations_noted",
            "deleted_at IS NULL AND note IS NOT NULL",
            ["suite_id", "at", "id"],
        ),
    ):
        partial = {"sqlite_where": sa.text(where), "postgresql_where": sa.text(where)}
        op.create_index(name, "evaluations", columns, **partial)  # type: ignore[arg-type]


def downgrade() -> None:
    """For an empty database, into which an older backup is then loaded."""
    for name in ("ix_evaluations_noted", "ix_evaluations_by_author"):
        op.drop_index(name, "evaluations")
    op.drop_table("patterns")
    for column in ("pattern", "report"):
        op.drop_column("watches", column)
