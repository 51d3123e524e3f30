"""Keep what a suite is for, and the settings that an evaluation was made with."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("suites", sa.Column("about", sa.Text()))
    op.add_column("evaluations", sa.Column("params", sa.JSON(none_as_null=True)))


def downgrade() -> None:
    """For an empty database, into which an older backup is then loaded."""
    op.drop_column("evaluations", "params")
    op.drop_column("suites", "about")
