"""What recognises an offer whose link or name has changed, and what waits to be confirmed.

Every offer keeps its row and its identity, and so every alert keeps its memory.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

from sitespiders.history.identity import KnownOffer, build_lookups, describe
from sitespiders.urls import address_key, is_redirect_link

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
MONEY = sa.Numeric().with_variant(sa.Text(), "sqlite")
MOMENT = sa.DateTime(timezone=True).with_variant(sa.Text(), "sqlite")
LOOKUPS = ("by_address", "by_page", "by_name", "by_sku", "by_gtin")
BATCH_SIZE = 5_000

LATEST = "(SELECT {} FROM prices WHERE offer_id = offers.id {} ORDER BY first_seen DESC LIMIT 1)"


def upgrade() -> None:
    added: tuple[sa.Column[Any], ...] = (
        sa.Column("variant", sa.Text),
        sa.Column("price", MONEY),
        sa.Column("currency", sa.Text),
        sa.Column("availability", sa.Text),
        sa.Column("first_seen", MOMENT),
        sa.Column("held_price", MONEY),
        sa.Column("held_at", MOMENT),
        *(sa.Column(name, sa.BigInteger) for name in LOOKUPS),
    )
    for column in added:
        op.add_column("offers", column)
    op.add_column("prices", sa.Column("shipping", MONEY))
    op.add_column("finds", sa.Column("missed_at", MOMENT))
    op.create_table(
        "aliases",
        sa.Column("offer_id", ID),
        sa.Column("by_page", sa.BigInteger),
        sa.Column("address", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("offer_id", "by_page", name="aliases_pkey"),
        sa.ForeignKeyConstraint(
            ["offer_id"], ["offers.id"], name="aliases_offer_id_fkey", ondelete="CASCADE"
        ),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "subscriptions",
        sa.Column("subscription", sa.Text),
        sa.Column("currency", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("subscription", name="subscriptions_pkey"),
        sqlite_with_rowid=False,
    )
    # A limit used to judge offers in its own currency only.
    op.execute(
        "INSERT INTO subscriptions SELECT subscription, MIN(currency) FROM alerts"
        " WHERE currency IS NOT NULL GROUP BY subscription"
    )
    op.execute(
        f"UPDATE offers SET price = {LATEST.format('price', 'AND price IS NOT NULL')},"
        f" currency = {LATEST.format('currency', 'AND price IS NOT NULL')},"
        f" availability = {LATEST.format('availability', '')},"
        " first_seen = (SELECT MIN(first_seen) FROM prices WHERE offer_id = offers.id)"
    )
    _fill_lookups(op.get_bind())
    for name in LOOKUPS:
        op.create_index(f"offers_{name}_idx", "offers", [name])
    op.create_index("aliases_by_page_idx", "aliases", ["by_page"])


def _fill_lookups(connection: sa.Connection) -> None:
    """Make the offers findable, but for an advert or a second link that was shown beside its row.

    Those keep their history, and the row goes on.
    """
    rows = connection.exec_driver_sql(
        "SELECT id, last_seen, price, identity, site, url, name, sku, gtin, seller, condition,"
        " variant FROM offers ORDER BY id"
    ).all()
    links: dict[int, str] = {}
    values = []
    for offer_id, last_seen, price, *details in sorted(rows, key=lambda x: is_redirect_link(x.url)):
        known = KnownOffer(*details)
        address = address_key(known.url)
        shown = hash((describe(known, address), last_seen, price))
        if links.setdefault(shown, known.url) == known.url:
            values.append((offer_id, *build_lookups(known, address)))
    # One statement for many rows: these are whole numbers of our own, so they can stand in it.
    changes = ", ".join(
        f"{name} = CAST(new.column{at} AS BIGINT)" for at, name in enumerate(LOOKUPS, 2)
    )
    for start in range(0, len(values), BATCH_SIZE):
        batch = ", ".join(map(str, values[start : start + BATCH_SIZE])).replace("None", "NULL")
        connection.exec_driver_sql(
            f"UPDATE offers SET {changes} FROM (VALUES {batch}) AS new WHERE id = new.column1"
        )
