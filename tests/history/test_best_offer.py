from datetime import UTC, datetime
from decimal import Decimal
from itertools import count

import pytest

from sitespiders.comparison.exchange_rates import Rates
from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.history.alerts.best_offer import BestOfferWatcher
from sitespiders.history.alerts.messages import deliver
from sitespiders.history.alerts.watch_list import Watch
from sitespiders.history.alerts.watcher import OtherGoods
from sitespiders.history.recording import record_crawl
from tests.history.samples import seen

SOLD = {"price": "50", "availability": "OutOfStock"}


def watch_shops(store, **conditions):
    """Return `run(a=price, ...)`, which gives a day's news. A shop left out can't be read."""
    watch = Watch.model_validate({"urls": [f"https://{x}.example/k" for x in "abc"], **conditions})
    days = count()

    def run(rate="0.8", **shops):
        options, on = ComparisonOptions(rates=Rates({"GBP": Decimal(rate)})), next(days)
        watcher = BestOfferWatcher(watch, store, options)
        for site, shown in shops.items():
            fields = {"availability": "InStock", "url": f"https://{site}.example/k", "query": None}
            fields |= shown if isinstance(shown, dict) else {"price": shown}
            offers = [seen(on, site=site, **fields)]
            recorded = record_crawl(store, offers, [], datetime.now(UTC))
            watcher.add_page(f"https://{site}.example/k", offers, recorded)
        watcher.observe_pages()
        alerts = deliver(store, "", dict.fromkeys(watcher.list_subscriptions(""), ""))
        return sorted(alert.splitlines()[0].partition(": ")[2] for alert in alerts)

    return run


def test_one_event_at_several_shops_is_one_alert(url):
    run = watch_shops(url, under="90", drop="10%", all_time_low=True)
    assert run(a="100", b="110", c="150") == run(a="100", b="110", c="101") == []
    assert run(a="80", b="80", c="85") == [
        *("down 20% from €100.00", "lowest price yet, below €100.00", "under €90.00")
    ]
    assert run(a="100", b="80", c="81") == run(a="80", b="100", c="100") == []


def test_a_shop_that_cannot_be_read_soundly_changes_nothing(sqlite_url):
    run = watch_shops(sqlite_url, under="90", drop="10%", change=True)
    assert run(a="80", b="100") == ["under €90.00"]
    for unsound in ({}, {"a": None}, {"a": "8"}, {"a": {"price": "60", "doubt": "cut"}}):
        assert run(b="100", **unsound) == run(a="80", b="100") == []
    assert run(b="79") == ["down 1% from €80.00", "under €90.00"]
    assert run(a="80", b="100") == ["up 1% from €79.00"]


def test_a_price_by_the_kilo_is_compared_with_its_like_only(sqlite_url):
    run = watch_shops(sqlite_url, under="90")
    kilo = {"price": "80", "price_per": "kg"}
    assert run(a=kilo, b="100", c="100") == run(a=kilo) == []
    assert run(a=kilo, b=kilo, c=kilo) == ["under €90.00"]


def test_a_rise_waits_for_the_shop_that_may_now_be_best(sqlite_url):
    run = watch_shops(sqlite_url, change=True)
    assert run(a="80", b="100") == run(a="120") == []
    assert run(a="120", b="100") == ["up 25% from €80.00"]


def test_first_sight_of_an_address_is_no_drop_but_may_be_under(sqlite_url):
    run = watch_shops(sqlite_url, under="90", drop="10%", change=True, all_time_low=True)
    assert run(a="100") == []
    assert run(a="100", b="70") == ["under €90.00"]


def test_a_dead_address_stops_hiding_the_others_after_a_week(sqlite_url):
    run = watch_shops(sqlite_url, change=True)
    assert run(a="50", b="100") == []
    assert not any(run(b="100") for _ in range(9))
    assert run(b="90") == ["down 10% from €100.00"]
    assert run(a="50", b="90") == []


def test_rates_that_make_another_shop_best_are_no_news(sqlite_url):
    run = watch_shops(sqlite_url, under="110 EUR", change=True, all_time_low=True)
    shops = {"a": "100", "b": {"price": "82", "currency": "GBP"}}
    assert run(**shops) == ["under €110.00"]
    assert not any(run(rate, **shops) for rate in ("0.85", "0.9", "0.8"))
    cheaper = shops | {"b": {"price": "60", "currency": "GBP"}}
    assert "down 25% from £80.00 at today's rates" in run(**cheaper)


def test_the_product_is_back_when_it_was_in_stock_nowhere(sqlite_url):
    run = watch_shops(sqlite_url, back_in_stock=True)
    assert run(a=SOLD, b="60") == run(a=SOLD) == run(a="50", b="60") == run(a=SOLD, b=SOLD) == []
    assert run(a="50", b="60") == ["back in stock"]


def test_other_goods_at_one_address_are_named(sqlite_url):
    run = watch_shops(sqlite_url, drop="10%")
    run(a="100", b="100")
    with pytest.raises(OtherGoods):
        run(a="100", b={"price": "50", "sku": "B", "name": "Pellin Bulb"})
