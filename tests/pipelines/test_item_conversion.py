"""Items of a project's own spiders."""

import copy
import json
from dataclasses import dataclass
from decimal import Decimal

import pytest
import scrapy
from scrapy.settings import Settings

from sitespiders.history.store import load_price_histories
from sitespiders.items import offer_key
from sitespiders.pipelines.item_conversion import ItemConverter

URL = "https://www.own.example/1"
SPIDER = """
import scrapy

class Own(scrapy.Spider):
    name = "own"
    # Names that our own spiders use too.
    state, shops, outcomes, queries, own_fields = "TX", ["a"], 3, 4, 5

    async def start(self):
        yield {"title": "Wexley Arc Lamp", "price": "£24.00", "url": "https://own.example/1"}
        yield {"title": "Wexley Arc Lamp", "price": "£24.00", "url": "https://own.example/1"}
        yield {"title": "Norvane Kettle", "price": "ask us", "url": "https://own.example/2"}
"""


@dataclass
class Lamp:
    name: str
    price: float
    url: str
    currency: str = "gbp"


class Loaded(scrapy.Item):
    title = scrapy.Field()
    price = scrapy.Field()
    url = scrapy.Field()
    brand = scrapy.Field()


def convert(item, **settings):
    return ItemConverter(Settings(settings)).convert(item)


@pytest.mark.parametrize(
    "item",
    [
        {"name": " Arc\n Lamp ", "price": "Was £30.00, now £24.10", "url": f"{URL}?utm_source=x"},
        {"name": "Arc Lamp", "price": Decimal("24.10"), "currency": "£", "url": URL, "brand": {}},
        Lamp("Arc Lamp", 24.1, URL),
        Loaded(title=["Arc Lamp"], price=[" ", "£24.10", "£30.00"], url=[URL]),
    ],
)
def test_every_kind_of_item_gives_its_offer_and_stays_as_it_was(item):
    before, offer = copy.deepcopy(item), convert(item)
    assert (offer.site, offer.name, offer.url) == ("own.example", "Arc Lamp", URL)
    assert (offer.price, offer.currency, offer.brand) == (Decimal("24.10"), "GBP", None)
    assert item == before


def test_the_optional_fields():
    item = {"site": "mine", "price": 5, "regular_price": "7", "sku": 12, "in_stock": True}
    item |= {"url": URL, "image_urls": ["/a.jpg"], "seen_at": "2025-03-01T13:00+01:00"}
    offer = convert(item, DEFAULT_CURRENCY="EUR")
    assert (offer.site, offer.currency, offer.regular_price, offer.sku) == ("mine", "EUR", 7, "12")
    assert (offer.availability, offer.image) == ("InStock", "https://www.own.example/a.jpg")
    assert offer.seen_at.hour == 12
    costs = {"Free delivery": 0, 0: 0, "£3.50": Decimal("3.50"), 4: 4, "Free from £50": None}
    for text, cost in costs.items():
        assert convert({"url": URL, "price": "£5", "shipping": text}).shipping == cost
    assert convert({"url": URL, "price": None, "availability": "Sold out"}).price is None


def test_items_that_are_no_offers_are_counted():
    converter = ItemConverter(Settings())
    prices = [{"url": URL, "price": price} for price in (None, 0, True, {}, [], float("nan"), -3)]
    for item in (*prices, {"price": 3, "url": "/p/1"}, {"quote": "Hm."}, object()):
        assert converter.convert(item) is None
    assert converter.describe_skipped("report") == (
        "Items were left out of the report: "
        "7 with no amount in `price`, 3 with no http(s) address in `url`."
    )


def test_variants_that_differ_only_in_price_are_not_one_offer():
    converter = ItemConverter(Settings())
    first, second, again = (offer_key(converter.convert(Lamp("Arc", n, URL))) for n in (5, 7, 5))
    assert first == again != second


def test_the_report_and_the_history_get_the_offers_and_the_feed_every_item(cli, tmp_path):
    (tmp_path / "own.py").write_text(SPIDER, encoding="utf-8")
    history = f"sqlite:///{tmp_path}/history.db"
    options = ("-s", "REPORT=r.json", "-s", f"HISTORY_URL={history}", "-O", "o.json", "-O", "o.csv")
    done = cli("runspider", "own.py", *options)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    items = json.loads((tmp_path / "o.json").read_bytes())
    assert [item["price"] for item in items] == ["£24.00", "£24.00", "ask us"]
    report = json.loads((tmp_path / "r.json").read_bytes())
    ((offer,),) = (product["offers"] for product in report["products"])
    assert (offer["name"], offer["price"], offer["currency"]) == ("Wexley Arc Lamp", "24.00", "GBP")
    assert [(site["site"], site["offers"]) for site in report["sites"]] == [("own.example", 1)]
    assert [known.offer.name for known in load_price_histories(history)] == ["Wexley Arc Lamp"]
    for purpose in ("report", "price history"):
        assert f"left out of the {purpose}: 1 with no amount" in done.stderr
