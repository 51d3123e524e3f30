"""Let a suite be erased without reading every other suite's evaluations."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    judged = sa.text("judgments_id IS NOT NULL")
    op.create_index("ix_evaluations_suite_id", "evaluations", ["suite_id"])
    op.create_index("ix_evaluations_series_id_id", "evaluations", ["series_id", "id"])
    op.create_index(
        "ix_evaluations_judgments",
        "evaluations",
        ["judgments_id"],
        sqlite_where=judged,
        postgresql_where=judged,
    )


def downgrade() -> None:
    for name in ("judgments", "series_id_id", "suite_id"):
        op.drop_index(f"ix_evaluations_{name}", "evaluations")
