"""Remember each suite's main series, who named the suite, and what raised an alert."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("suites", sa.Column("main_series_id", sa.Integer()))
    op.add_column(
        "suites", sa.Column("pinned", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("suites", sa.Column("named_by_guest", sa.Boolean()))
    op.add_column("suites", sa.Column("configured_at", sa.DateTime(timezone=True)))
    op.add_column("alerts", sa.Column("onset", sa.Integer()))


def downgrade() -> None:
    op.drop_column("alerts", "onset")
    for name in ("configured_at", "named_by_guest", "pinned", "main_series_id"):
        op.drop_column("suites", name)
