"""What found each line of a list at each shop."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "search_hints",
        sa.Column("shop", sa.Text),
        sa.Column("hints", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("shop", name="search_hints_pkey"),
    )
