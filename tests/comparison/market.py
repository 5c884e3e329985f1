"""Made-up offers with one of everything that a comparison can show."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import count

from sitespiders.comparison.comparing import compare
from sitespiders.comparison.price_list.lines import PriceListLine
from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.comparison.trends import PricePoint, Trend
from sitespiders.items import Offer, offer_key
from sitespiders.outcomes import FailedPage, SiteOutcome, Status

NOW = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)
XM5, XM4, BUDS = "4548736132580", "4548736112117", "4548736143487"
SHOPS = {"ash": "Ash Audio", "birch": "Birch & Sons", "cedar": "Cedar Direct", "elm": "Elm Outlet"}
_numbers = count()


def offer(site="ash", name="Sony WH-1000XM5", price="100", currency="EUR", **fields):
    fields = {"url": f"https://{site}.example/p/{next(_numbers)}", "seen_at": NOW} | fields
    for key in {"shipping", "regular_price", "tax_added"} & set(fields):
        fields[key] = Decimal(fields[key])
    price = price and Decimal(price)
    return Offer(
        site=site, shop=SHOPS.get(site), name=name, price=price, currency=currency, **fields
    )


def trend(*changes, **fields):
    """`changes` are (days ago, price)."""
    points = [PricePoint(NOW - timedelta(days=days), Decimal(price)) for days, price in changes]
    return Trend(points, points[0].at, NOW, **fields)


def market(price_list=None):
    xm5, xm4, buds = ({"gtin": gtin, "query": "sony headphones"} for gtin in (XM5, XM4, BUDS))
    offers = [
        offer("ash", "Sony WH-1000XM5 Headphones Black", "279", shipping="4.95", **xm5),
        offer("birch", "SONY WH1000XM5 headphones, black", "299", regular_price="419", **xm5),
        offer("cedar", "Sony WH-1000XM5 ANC (Black)", "289.99", "GBP", shipping=0, **xm5),
        offer("elm", "Sony WH-1000XM5 Black", "199", condition="used", seller="Kim", **xm5),
        offer("elm", "Sony WH-1000XM5 Headphones", "9990", "TWD", **xm5),
        offer("ash", "Sony WH-1000XM4 Headphones", "189", availability="OutOfStock", **xm4),
        offer("birch", "Sony WH-1000XM4 Headphones", "214.20", tax_added="19", **xm4),
        offer("cedar", "Sony WH-1000XM4", "229", shipping=0, repaired=True, **xm4),
        offer("ash", "Sony WF-1000XM5 In-Ear Headphones", "219", shipping=0, **buds),
        offer("elm", "Sony WF-1000XM5 Earbuds", "21.90", shipping="3.50", **buds),
        offer("birch", "Ear pads for Sony headphones, 2 pack", "12.50", query="sony headphones"),
    ]
    trends = {
        offer_key(offers[0]): trend((90, "349"), (61, "329"), (30, "339"), (12, "299"), (3, "279")),
        offer_key(offers[1]): trend((80, "319"), (45, "309"), (20, "299")),
    }
    late = FailedPage("https://elm.example/s?page=2", Status.TIMED_OUT, "no answer in 10 s")
    outcomes = [
        *(SiteOutcome(site=s, shop=SHOPS[s], status=Status.OK, offers=3) for s in list(SHOPS)[:3]),
        SiteOutcome(site="elm", shop=SHOPS["elm"], status=Status.PARTIAL, offers=3, pages=1),
        SiteOutcome(site="fir", shop="Fir Mart", status=Status.BLOCKED, cause="403 at /search"),
    ]
    outcomes[3].failed_pages.append(late)
    return compare(
        offers, ComparisonOptions(trends=trends), outcomes=outcomes, price_list=price_list
    )


def retailer():
    return market(
        [
            PriceListLine(
                line=2, name="XM5 over-ear, black", price=Decimal("309"), gtin=XM5, sku="H-5"
            ),
            PriceListLine(line=3, name="XM4 over-ear", price=Decimal("199"), gtin=XM4),
            PriceListLine(line=4, name="Walnut record stand", price=Decimal("45")),
        ]
    )
