import html
import json

import pytest
from scrapy.http import TextResponse

from sitespiders import extract, learn
from sitespiders.learning.listing import CannotLearn, learn_listing
from tests.learning.shop_pages import (
    KETTLES,
    TEASERS,
    TOASTERS,
    URL,
    expected,
    page,
    plain_card,
    summary,
)


def record(p):
    prices = {"current": float(p.price), "was": p.old and float(p.old), "unit": 1.5}
    return {"brand": {"name": p.brand}, "title": p.name, "url": f"/p/{p.slug}", "price": prices}


def state(items):
    filters = [{"name": "Cheap", "count": 3}, {"name": "Dear", "count": 5}]
    teasers = list(map(record, TEASERS))
    found = {"search-hits": list(map(record, items)), "facets": filters}
    return json.dumps({"recommended": teasers, "page": found})


def api(body):
    return TextResponse(
        URL, body=body if isinstance(body, str) else json.dumps(body), encoding="utf-8"
    )


@pytest.mark.parametrize(
    "carrier",
    [
        api,
        lambda data: page(f'<script id="state" type="application/json">{data}</script>'),
        lambda data: page(f"<script>var a = {{b: 1}}; window.__STATE__ = {data}; go();</script>"),
        lambda data: page(f"<script>render({data})</script>"),
        lambda data: page(f'<div data-props="{html.escape(data)}"></div>'),
        lambda data: page(
            f"<aside>{''.join(map(plain_card, TEASERS))}</aside><script>s = {data}</script>"
        ),
    ],
)
def test_products_in_json_give_json_rules(carrier):
    description = learn(carrier(state(KETTLES)))
    assert summary(extract(description, carrier(state(TOASTERS)))) == expected(TOASTERS)


def test_an_item_list_in_json_ld():
    def item(p):
        offer = {"price": str(p.price), "priceCurrency": "EUR", "availability": "OutOfStock"}
        return {"item": {"@type": "Product", "name": p.name, "url": p.url, "offers": offer}}

    data = json.dumps({"itemListElement": list(map(item, KETTLES))})
    offers = learn_listing(page(f'<script type="application/ld+json">{data}</script>')).offers
    assert summary(offers) == expected(KETTLES, with_old=False)
    assert (offers[0].currency, offers[0].availability) == ("EUR", "OutOfStock")


def test_objects_keyed_by_id_and_a_sale_price_in_some():
    def item(p):
        prices = {"price": str(p.old or p.price), "sale_price": str(p.price) if p.old else None}
        return {"name": p.name, "link": p.url, **prices}

    body = {"items": {f"p{n}": item(p) for n, p in enumerate(KETTLES)}, "next": "/api?page=2"}
    listing = learn_listing(api(body))
    assert summary(listing.offers) == expected(KETTLES)
    assert listing.written["NEXT"] == [[".", {"json": "next"}]]


def in_cents(key):
    return api([{"name": p.name, "url": p.url, key: int(p.price * 100)} for p in KETTLES])


def test_cents_are_scaled_where_the_key_or_an_example_says_so():
    wanted = expected(KETTLES, with_old=False)
    assert summary(learn_listing(in_cents("price_cents")).offers) == wanted
    assert summary(learn_listing(in_cents("price"), {"price": "24.99"}).offers) == wanted
    unsure = learn_listing(in_cents("price"))
    assert unsure.confidence <= 0.5
    assert "cents" in unsure.doubts[0]


def test_a_price_without_tax_is_taken_only_where_there_is_no_other():
    def item(p, *keys):
        prices = {"priceExclTax": f"{p.price - 2}", "priceInclTax": f"{p.price}", "tax": "2.00"}
        return {"name": p.name, "url": p.url} | {key: prices[key] for key in keys}

    both = learn_listing(api([item(p, "tax", "priceExclTax", "priceInclTax") for p in KETTLES]))
    assert summary(both.offers) == expected(KETTLES, with_old=False)
    assert "TAX" in learn_listing(api([item(p, "priceExclTax") for p in KETTLES])).doubts[0]


def test_a_slug_becomes_a_link_where_the_page_shows_how():
    data = json.dumps([{"name": p.name, "slug": p.slug, "price": str(p.price)} for p in KETTLES])
    response = page(f'<a href="/p/{KETTLES[2].slug}">Top pick</a><script>list = {data}</script>')
    assert summary(learn_listing(response).offers) == expected(KETTLES, with_old=False)


@pytest.mark.parametrize("body", ['{"items": []}', "[1, 2]", '[{"a": 1}, {"a": null}]'])
def test_json_without_products_is_refused(body):
    with pytest.raises(CannotLearn, match="no list of products"):
        learn(api(body))
