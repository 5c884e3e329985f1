from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import count

from sitespiders.comparison.exchange_rates import Rates
from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.history.alerts.messages import deliver
from sitespiders.history.alerts.suspects import SuspectPrices
from sitespiders.history.alerts.watch_list import Watch
from sitespiders.history.alerts.watcher import Watcher
from sitespiders.history.database import connect
from sitespiders.history.recording import record_crawl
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


def record_offers(url, offers, *outcomes):
    """Record one crawl, which began when its last offer was seen."""
    began = max((offer.seen_at for offer in offers), default=datetime.now(UTC))
    return record_crawl(url, offers, outcomes, began)


class Runs:
    """`runs(offers...)` is one run of a watch, and gives the news that it printed."""

    def __init__(self, store, /, rates=None, **keys):
        watch = Watch.model_validate(keys if "url" in keys else {"query": "kettle"} | keys)
        self.watcher = Watcher(watch, store, ComparisonOptions(rates=Rates(rates or {})))
        self.days = count()

    def __call__(self, *offers):
        watcher = self.watcher
        is_suspect = SuspectPrices(offers, watcher.options.rates).includes
        recorded = record_crawl(watcher.url, offers, [], datetime.now(UTC), is_suspect)
        self.notes = watcher.observe(offers, recorded)
        return self.send()

    def send(self):
        watcher, alerts = self.watcher, []
        for target in watcher.targets:
            labels = dict.fromkeys(watcher.list_subscriptions(target), watcher.watch.label)
            alerts += deliver(watcher.url, target, labels)
        return [alert.splitlines()[0].rpartition(": ")[2] for alert in alerts]

    def at(self, price, **fields):
        return self(seen(next(self.days), price, **fields))


def dump(url):
    with connect(url) as connection:
        return {
            name: connection.execute(table.select().order_by(*table.primary_key)).all()
            for name, table in metadata.tables.items()
        }
