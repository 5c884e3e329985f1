"""The tables as they are today.

A change here needs a new script in migrations/versions/, and that script's REVISION. The tests
compare the migrated tables with these, and open stores that the last release wrote.
"""

from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    DateTime,
    Dialect,
    ForeignKey,
    Integer,
    MetaData,
    Numeric,
    PrimaryKeyConstraint,
    String,
    Table,
    Text,
    TypeDecorator,
)
from sqlalchemy.types import TypeEngine

REVISION = "0004"
# PostgreSQL's indexes take about 2,700 bytes a row.
_QUERY_KEY_LENGTH = 500


class Money(TypeDecorator[Decimal]):
    """Digits as text on SQLite, whose own decimals are floats."""

    impl = Numeric
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        return Text() if dialect.name == "sqlite" else Numeric()

    def process_bind_param(self, value: Decimal | None, dialect: Dialect) -> Any:
        return format(value, "f") if value is not None and dialect.name == "sqlite" else value

    def process_result_value(self, value: Any, dialect: Dialect) -> Decimal | None:
        return None if value is None else Decimal(value)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. On SQLite it is text of one length, which sorts as time does."""

    impl = DateTime
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        return Text() if dialect.name == "sqlite" else DateTime(timezone=True)

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> Any:
        return _as_text(value) if value is not None and dialect.name == "sqlite" else value

    def process_result_value(self, value: Any, dialect: Dialect) -> datetime | None:
        if isinstance(value, str):
            return datetime.fromisoformat(value)
        return None if value is None else value.astimezone(UTC)


@lru_cache(maxsize=256)  # The offers of a page share their time.
def _as_text(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def make_storable(text: str | None) -> str | None:
    """Text without what a database refuses: NULs, and the halves of characters that JSON allows."""
    if text is None or text.isprintable():
        return text
    return text.replace("\0", "").encode(errors="replace").decode()


def query_key(query: str | None) -> str:
    """Return a query as `finds` holds it."""
    return (make_storable(query) or "")[:_QUERY_KEY_LENGTH]


# SQLite numbers rows itself only when their key is spelt INTEGER.
_ID = BigInteger().with_variant(Integer(), "sqlite")

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "ix": "%(table_name)s_%(column_0_name)s_idx",
        "uq": "%(table_name)s_%(column_0_name)s_key",
    }
)

offers = Table(
    "offers",
    metadata,
    Column("id", _ID, primary_key=True),
    Column("identity", Text, nullable=False, unique=True),
    Column("site", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("shop", Text),
    Column("name", Text),
    Column("brand", Text),
    Column("seller", Text),
    Column("condition", Text),
    Column("sku", Text),
    Column("gtin", Text),
    Column("mpn", Text),
    # Folded here, because SQLite knows the letter case of ASCII only.
    Column("search_text", Text, nullable=False),
    Column("last_seen", Moment, nullable=False),
    Column("vanished_at", Moment),
    Column("variant", Text),
    # The latest that was recorded, which tells look-alikes apart and a plausible price from others.
    Column("price", Money),
    Column("currency", Text),
    Column("availability", Text),
    Column("first_seen", Moment),
    # An implausible price, until a later run confirms or replaces it.
    Column("held_price", Money),
    Column("held_at", Moment),
    # See `Lookups`. A change to how they are made needs a migration that makes them anew.
    Column("by_address", BigInteger, index=True),
    Column("by_page", BigInteger, index=True),
    Column("by_name", BigInteger, index=True),
    Column("by_sku", BigInteger, index=True),
    Column("by_gtin", BigInteger, index=True),
)

# The other addresses of an offer's page.
aliases = Table(
    "aliases",
    metadata,
    Column("offer_id", _ID, ForeignKey(offers.c.id, ondelete="CASCADE"), primary_key=True),
    Column("by_page", BigInteger, primary_key=True, index=True),
    Column("address", Text, nullable=False),
    sqlite_with_rowid=False,
)

prices = Table(
    "prices",
    metadata,
    Column("offer_id", _ID, ForeignKey(offers.c.id, ondelete="CASCADE"), primary_key=True),
    Column("first_seen", Moment, primary_key=True),
    Column("last_seen", Moment, nullable=False),
    Column("price", Money),
    Column("currency", Text),
    Column("regular_price", Money),
    Column("availability", Text),
    Column("shipping", Money),
    sqlite_with_rowid=False,
)

# Which queries have found an offer, and whether they still do.
finds = Table(
    "finds",
    metadata,
    Column("query", Text, primary_key=True),
    Column("offer_id", _ID, ForeignKey(offers.c.id, ondelete="CASCADE"), primary_key=True),
    Column("still_found", Boolean, nullable=False),
    # When it was missed together with most others, which a later run must confirm.
    Column("missed_at", Moment),
    sqlite_with_rowid=False,
)

# Every id that a product has had. The product is where the id's founders are.
products = Table(
    "products",
    metadata,
    Column("id", Text, primary_key=True),
    Column("created_at", Moment, nullable=False),
    sqlite_with_rowid=False,
)

# An offer's product, and what it was matched by. Offers of compared feeds are not in `offers`.
members = Table(
    "members",
    metadata,
    Column("identity", Text, primary_key=True),
    Column("product_id", Text, ForeignKey(products.c.id), nullable=False, index=True),
    Column("founded", Text, ForeignKey(products.c.id), index=True),
    Column("is_forced", Boolean, nullable=False),
    Column("placed_at", Moment, nullable=False),
    Column("site", Text, nullable=False),
    Column("url", Text, nullable=False),
    *(Column(name, Text) for name in ("shop", "name", "brand", "seller", "condition", "sku")),
    *(Column(name, Text) for name in ("gtin", "mpn", "variant", "price_per", "query")),
)

# What one condition of a watch remembers of one offer, for one notification target.
alerts = Table(
    "alerts",
    metadata,
    Column("subscription", Text, primary_key=True),
    Column("identity", Text, primary_key=True),
    Column("seen_at", Moment, nullable=False),
    Column("armed", Boolean, nullable=False),
    Column("price", Money),
    Column("currency", Text),
    Column("unsent", Text),
    Column("claimed_until", Moment),
    sqlite_with_rowid=False,
)

# The currency that a watch's bare amount was first taken to be in.
subscriptions = Table(
    "subscriptions",
    metadata,
    Column("subscription", Text, primary_key=True),
    Column("currency", Text, nullable=False),
    sqlite_with_rowid=False,
)

# As JSON: which query or page found each line of a list at a shop.
search_hints = Table(
    "search_hints",
    metadata,
    Column("shop", Text, primary_key=True),
    Column("hints", Text, nullable=False),
)

_version = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32)),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def create_tables(connection: Connection) -> None:
    """What all the migrations make of an empty database, without the wait to import Alembic."""
    metadata.create_all(connection, checkfirst=False)
    _version.create(connection, checkfirst=True)
    connection.execute(_version.insert().values(version_num=REVISION))
