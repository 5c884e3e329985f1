from datetime import UTC, datetime, timedelta
from decimal import Decimal

from sitespiders.history.database import connect
from sitespiders.history.schema import metadata
from sitespiders.items import Offer
from sitespiders.outcomes import SiteOutcome, Status

START = datetime(2026, 3, 1, tzinfo=UTC)


def day(number):
    return START + timedelta(days=number)


def seen(on, price, sku="K1", **fields):
    """A kettle, seen `on` that day at that price."""
    defaults = {
        "site": "shop",
        "query": "kettle",
        "name": f"Acme Kettle {sku}",
        "currency": "EUR",
        "url": f"https://shop.example/{sku}",
        "seen_at": day(on),
    }
    return Offer(price=price and Decimal(price), sku=sku, **defaults | fields)


def read_whole(*queries, site="shop"):
    return SiteOutcome(site=site, status=Status.OK, whole_queries=list(queries))


def dump(url):
    with connect(url) as connection:
        return {
            name: connection.execute(table.select().order_by(*table.primary_key)).all()
            for name, table in metadata.tables.items()
        }
