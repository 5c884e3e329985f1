"""Kinds of layout that the learner has to hold on, each learnt on one page and read on another."""

import json
from decimal import Decimal

import pytest
from scrapy.http import TextResponse

from sitespiders import extract, learn
from sitespiders.learning.listing import learn_listing
from tests.learning.shop_pages import (
    KETTLES,
    TOASTERS,
    URL,
    expected,
    page,
    plain_card,
    results,
    summary,
)

FULL_PRICE = [kettle._replace(old=None) for kettle in KETTLES]
ALL_REDUCED = [kettle._replace(old=kettle.price + 7) for kettle in KETTLES]


def link(p):
    return f'<a href="/p/{p.slug}">{p.name}</a>'


def picture(p, alt=""):
    return f'<a href="/p/{p.slug}"><img src="/i/{p.slug}.jpg" alt="{alt}"></a>'


def card(p, rest):
    return f'<div class="tile">{picture(p)}<h3>{link(p)}</h3>{rest}</div>'


def old(p, template):
    return template.format(p.old) if p.old else ""


def read(layout, first=KETTLES, box="div"):
    description = learn(results(first, layout, box=box))
    offers = extract(description, results(TOASTERS, layout, box=box))
    return [row[:3] for row in summary(offers)]


WANTED = [row[:3] for row in expected(TOASTERS)]


def old_price_that_only_css_strikes(p):
    before = old(p, '<span class="regular-price">£{}</span>')
    return card(
        p, f'<div class="product-prices">{before}<span class="price">£{p.price}</span></div>'
    )


def old_price_that_shares_a_class(p):
    before = old(p, '<span class="price earlier">£{}</span>')
    return card(
        p, f'<div class="prices">{before}<span class="price main-price">£{p.price}</span></div>'
    )


def utility_classes(p):
    before = old(p, '<span class="text-sm line-through">£{}</span>')
    return card(p, f'<div>{before}<span class="text-lg">£{p.price}</span></div>')


def styled_components(p):
    look = "aXbRed" if p.old else "kpmggk"
    return card(p, f'<div class="Card__Amount-h52kot-17 {look}">£{p.price}</div>')


def loose_price(p):
    price = f"<s>£{p.old}</s> <span>£{p.price}</span>" if p.old else f"£{p.price}"
    return f'<div class="tile">{picture(p)}<br>{link(p)}<br>{price}</div>'


@pytest.mark.parametrize(
    "layout",
    [
        old_price_that_only_css_strikes,
        old_price_that_shares_a_class,
        utility_classes,
        styled_components,
        loose_price,
    ],
)
def test_sale_rows_are_read_although_the_first_page_had_none(layout):
    assert read(layout, FULL_PRICE) == WANTED


def test_a_table_s_sale_rows_are_read_although_the_first_page_had_none():
    def row(p):
        sale = f'<b class="normalprice">£{p.old}</b> <b class="special">£{p.price}</b>'
        price = sale if p.old else f'<b class="basePrice">£{p.price}</b>'
        return f"<tr><td>{picture(p)}</td><td><h3>{link(p)}</h3></td><td>{price}</td></tr>"

    def table(items):
        return page(f"<table><tr><th>Item</th></tr>{''.join(map(row, items))}</table>")

    offers = extract(learn(table(FULL_PRICE)), table(TOASTERS))
    assert summary(offers) == expected(TOASTERS, with_old=False)


def test_plain_rows_are_read_although_the_first_page_had_none():
    def layout(p):
        sale = f'<s>£{p.old}</s><b class="sale-price">£{p.price}</b>'
        return card(p, f'<div class="prices">{sale if p.old else f"<i>£{p.price}</i>"}</div>')

    assert read(layout, ALL_REDUCED) == WANTED


def sign_as_an_icon(p):
    return card(p, f'<div><i class="fa fa-inr"></i>{p.price}</div>')


def no_sign(p):
    return card(p, f"<span>(12)</span><div>{p.price}</div>")


def second_currency(p):
    return card(p, f"<div><b>£{p.price}</b> <i>{p.price * Decimal('0.6'):.2f} CHF</i></div>")


def one_discount_for_the_whole_shop(p):
    return card(p, f"<div><b>£{p.price}</b> <i>£{p.price * Decimal('1.25'):.2f}</i></div>")


def tax_words_of_the_next_amount(p):
    net = f"<i>ex VAT £{p.price / Decimal('1.2'):.2f}</i>"
    return card(p, f'<div class="price">{old(p, "<s>£{}</s>")}<span>£{p.price}</span>{net}</div>')


def price_with_a_code(p):
    offer = f"<p><span>£{p.price - 2}</span> mit Gutschein</p>" if p.old else ""
    return card(p, f"<div><b>£{p.price}</b>{offer}</div>")


def prices_by_quantity(p):
    tiers = "".join(f"<tr><td>£{p.price - off}</td></tr>" for off in (0, 1, 2))
    return card(p, f"<table>{tiers}</table>")


def sign_between_whole_and_cents(p):
    def amount(value):
        return "{}<sup>€{}</sup>".format(*str(value).split("."))

    before = f'<div class="earlier">{amount(p.price + Decimal("9.54"))}</div>' * (p.price < 45)
    return card(p, f'<div>{before}<div><span class="price">{amount(p.price)}</span></div></div>')


def numbered_ids(p):
    name = f"list_ctl{len(p.name)}"
    before = old(p, f'<span id="{name}_lblListPrice">£{{}}</span>')
    return card(p, f'{before}<span id="{name}_lblPrice">£{p.price}</span>')


def inline_styles(p):
    before = old(p, '<span style="text-decoration:line-through">£{}</span>')
    return card(
        p, f'{"<p>New</p>" * (p.price > 40)}{before}<span style="color:red">£{p.price}</span>'
    )


def name_without_an_element(p):
    more = f'<a href="/p/{p.slug}">More info</a>'
    return f'<div class="tile">{picture(p)}<br>{p.name}<br><b>£{p.price}</b>{more}</div>'


def full_name_only_in_alt(p):
    title = f'<h2 class="title"><a href="/p/{p.slug}">{p.name[:12]}...</a></h2>'
    return f'<div class="tile">{picture(p, p.name)}{title}<b>£{p.price}</b></div>'


def more_links_to_a_seller(p):
    out = f'<a href="/out/{p.slug}">'
    seller = f'{out}Go</a>{out}£{p.price}</a>{out}<img src="/seller.png"></a>'
    return f'<div class="tile">{picture(p)}<h3>{p.name}</h3>{seller}</div>'


@pytest.mark.parametrize(
    "layout",
    [
        sign_as_an_icon,
        no_sign,
        second_currency,
        one_discount_for_the_whole_shop,
        tax_words_of_the_next_amount,
        price_with_a_code,
        prices_by_quantity,
        sign_between_whole_and_cents,
        numbered_ids,
        inline_styles,
        name_without_an_element,
        full_name_only_in_alt,
        more_links_to_a_seller,
    ],
)
def test_rules_from_one_page_read_another(layout):
    assert read(layout) == WANTED


def test_prices_without_a_sign_are_doubted():
    listing = learn_listing(results(KETTLES, no_sign, box="div"))
    assert listing.confidence < 0.6
    assert "no currency sign" in listing.doubts[0]


@pytest.mark.parametrize(
    ("box", "template"),
    [
        (
            "table",
            "<tr><td>{0}</td></tr><tr><td><b>£{1}</b></td><td><a href=/buy>Buy</a></td></tr>",
        ),
        ("dl", '<dt>{0}</dt><dd>Boxed</dd><dd class="cost">£{1}</dd>'),
    ],
)
def test_a_product_may_spread_over_neighbouring_elements(box, template):
    assert read(lambda p: template.format(link(p), p.price), box=box) == WANTED


def test_a_product_page_s_suggestions_are_doubted():
    own = '<h1>Zeno Urn</h1><p class="price">£80.00</p><button>Add to basket</button>'
    listing = learn_listing(results(before=own, url="https://shop.example/p/zeno-urn"))
    assert listing.confidence < 0.5
    assert "one product's" in listing.doubts[0]


def test_a_category_with_a_price_filter_is_no_product_page():
    top = '<h1>Kettles</h1><div class="filter"><b class="price">£12.95</b></div>'
    assert learn_listing(results(before=top, url="https://shop.example/c/1")).confidence == 1


def policy_of(response):
    return learn(response).written["POLICY"]["."]


def test_stock_is_not_read_from_a_name():
    def layout(p):
        named = f'<a href="/p/{p.slug}" title="{p.name}">{p.name[:20]}...</a>'
        return f'<li class="hit">{picture(p)}{named}<b>£{p.price}</b></li>'

    items = [*KETTLES, KETTLES[0]._replace(name="Sold Out Tour Kettle, Signed")]
    assert "availability" not in policy_of(results(items, layout))


def test_stock_is_not_read_with_a_selector_that_could_find_anything():
    def layout(p):
        return card(p, f"<b>£{p.price}</b>{'<div>Sold out</div>' if p.old else ''}")

    assert "availability" not in policy_of(results(KETTLES, layout, box="div"))


@pytest.mark.parametrize(("note", "currency"), [("", "USD"), ("<p>Prices in CAD</p>", None)])
def test_plain_dollars_are_american_unless_the_page_hints_otherwise(note, currency):
    response = results(lang="en", after=note)
    listing = learn_listing(response.replace(body=response.text.replace("£", "$")))
    assert listing.written.get("CURRENCY") == currency
    assert any("CURRENCY" in doubt for doubt in listing.doubts)


def test_a_language_that_does_not_exist_is_not_written():
    assert "LOCALE" not in learn(results(lang="jp")).written


def test_nested_minor_units_and_a_stock_flag():
    items = [
        {
            "title": p.name,
            "link": f"/p/{p.slug}",
            "net": {"pence": int(p.price * 100)},
            "stock": "N",
        }
        for p in KETTLES
    ]
    response = TextResponse(URL, body=json.dumps({"items": items}), encoding="utf-8")
    offers = extract(learn(response), response)
    assert summary(offers) == expected(KETTLES, with_old=False)
    assert {offer.availability for offer in offers} == {"OutOfStock"}


def test_the_few_rows_shown_tell_which_json_price_is_the_shopper_s():
    items = [
        {
            "name": p.name,
            "url": f"/p/{p.slug}",
            "price": float(p.price + 5),
            "cashPrice": float(p.price),
        }
        for p in KETTLES
    ]
    script = f'<script type="application/json" id="state">{json.dumps({"hits": items})}</script>'
    response = page(f"<main><ul>{''.join(map(plain_card, KETTLES[:3]))}</ul></main>{script}")
    assert summary(extract(learn(response), response)) == expected(KETTLES, with_old=False)
