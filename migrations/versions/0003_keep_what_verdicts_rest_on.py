"""Keep sampling variances, whether an evaluation repeats, and the judgments that it bypassed."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("evaluations", sa.Column("variances", sa.JSON(none_as_null=True)))
    op.add_column("evaluations", sa.Column("bypassed_id", sa.Integer()))
    op.add_column(
        "evaluations",
        sa.Column("repeated", sa.Boolean(), nullable=False, server_default=sa.false()),
    )


def downgrade() -> None:
    for name in ("repeated", "bypassed_id", "variances"):
        op.drop_column("evaluations", name)
