"""Keep whom a watch mentions, and who took an alert."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("watches", sa.Column("mentions", sa.JSON()))
    op.add_column("alerts", sa.Column("taken_by", sa.Text()))


def downgrade() -> None:
    op.drop_column("alerts", "taken_by")
    op.drop_column("watches", "mentions")
