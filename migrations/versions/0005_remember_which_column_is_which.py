"""Keep what a suite was told of its files' columns."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("suites", sa.Column("answers", sa.JSON()))


def downgrade() -> None:
    op.drop_column("suites", "answers")
