"""Products, and the offers that belong to them. Offers are grouped when they are next compared."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

MOMENT = sa.DateTime(timezone=True).with_variant(sa.Text(), "sqlite")
DETAILS = (
    *("shop", "name", "brand", "seller", "condition", "sku"),
    *("gtin", "mpn", "variant", "price_per", "query"),
)


def upgrade() -> None:
    op.create_table(
        "products",
        sa.Column("id", sa.Text),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("id", name="products_pkey"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "members",
        sa.Column("identity", sa.Text),
        sa.Column("product_id", sa.Text, nullable=False),
        sa.Column("founded", sa.Text),
        sa.Column("is_forced", sa.Boolean, nullable=False),
        sa.Column("placed_at", MOMENT, nullable=False),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        *(sa.Column(name, sa.Text) for name in DETAILS),
        sa.PrimaryKeyConstraint("identity", name="members_pkey"),
        sa.ForeignKeyConstraint(["product_id"], ["products.id"], name="members_product_id_fkey"),
        sa.ForeignKeyConstraint(["founded"], ["products.id"], name="members_founded_fkey"),
    )
    for name in ("product_id", "founded"):
        op.create_index(f"members_{name}_idx", "members", [name])
