from datetime import UTC, datetime
from decimal import Decimal

from sitespiders import Offer
from sitespiders.extraction.rules.offers import join

EARLIER, NOW = (datetime(2026, 1, day, tzinfo=UTC) for day in (1, 2))


def offer(**fields):
    return Offer(site="a", url="https://a.example/p", **fields)


def test_an_offer_is_as_old_as_its_price():
    row = offer(price=Decimal(8), seen_at=NOW)
    (priced_by_row,) = join([row], [offer(sku="S", seen_at=EARLIER)])
    (priced_by_page,) = join([row], [offer(price=Decimal(9), seen_at=EARLIER)])
    assert (priced_by_row.price, priced_by_row.seen_at) == (8, NOW)
    assert (priced_by_page.price, priced_by_page.seen_at) == (9, EARLIER)


def test_a_row_gives_each_variant_its_brand_and_none_its_price():
    row = offer(price=Decimal(8), brand="Bo", sku="S", extra={"Rank": "1"})
    joined = join([row], [offer(name="small", price=Decimal(8)), offer(name="large")])
    assert [(offer.price, offer.brand, offer.sku, offer.extra) for offer in joined] == [
        (8, "Bo", None, {"Rank": "1"}),
        (None, "Bo", None, {"Rank": "1"}),
    ]
