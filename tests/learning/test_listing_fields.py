"""The brand, a stock class on the row, and rules that hold in every view of the list."""

import json

import pytest
from scrapy.http import TextResponse

from sitespiders import extract, learn, repair
from sitespiders.extraction.query_fit import fits_query
from sitespiders.learning.listing import learn_listing
from sitespiders.learning.repair import repair_description
from tests.learning.shop_pages import (
    KETTLES,
    TEASERS,
    TOASTERS,
    URL,
    expected,
    page,
    plain_card,
    results,
    summary,
)


def get_model(product):
    return product.name.removeprefix(f"{product.brand} ")


def branded(markup, link="/p/{number}", attributes=""):
    """Return a layout whose names lack the brand, which `markup` shows."""

    def layout(product):
        values = {"brand": product.brand, "slug": product.slug, "number": product.price * 100 // 1}
        return f"""<li class="hit" {attributes}><a href="{link}"><img src="/i/{{number}}.jpg"></a>
        <p class="kind">Kitchen</p>{markup}<h2><a href="{link}">{get_model(product)}</a></h2>
        <p class="seller">Sold by Shop {len(product.name)}x</p>
        <b class="price">£{product.price}</b></li>""".format_map(values)

    return layout


@pytest.mark.parametrize(
    "layout",
    [
        branded('<p class="tile__brand">{brand}</p>'),
        branded('<p class="hersteller"><b>{brand}</b></p>'),
        branded('<p class="vendor">by {brand}</p>'),
        branded('<p class="q7Rt2">Marque : {brand}</p>'),
        branded('<span class="visually-hidden">Vendor:</span><p class="caption">{brand}</p>'),
        branded('<span itemprop="brand"><meta itemprop="name" content="{brand}"></span>'),
        branded('<img class="brand-logo" src="/b/{brand}.png" alt="{brand}">'),
        branded('<img src="/marques/{brand}.png" alt="{brand}">'),
        branded('<a class="more" href="/brands/{brand}">{brand}</a>'),
        branded("", attributes='data-brand="{brand}" data-brand-id="b{number}"'),
        branded('<p class="x7Kq2">{brand}</p>', link="/kitchen/{slug}"),
    ],
)
def test_a_brand_apart_from_the_name_is_learnt(layout):
    offers = extract(learn(results(card=layout)), results(TOASTERS, layout))
    assert [(offer.brand, offer.name) for offer in offers] == [
        (toaster.brand, get_model(toaster)) for toaster in TOASTERS
    ]
    assert [offer.price for offer in offers if fits_query(offer, "jura toaster")] == [44]


def test_a_page_of_one_brand_gives_a_rule_for_others():
    layout = branded('<p class="brand">{brand}</p>')
    description = learn(results([kettle._replace(brand="Aldon") for kettle in KETTLES], layout))
    assert extract(description, results(TOASTERS, layout))[0].brand == "Ingot"


@pytest.mark.parametrize(
    "layout",
    [
        branded("", link="/kitchen/{slug}"),
        branded('<p class="text-brand">Top {number}x</p><p class="brand-new">New</p>'),
        branded('<p class="q7Rt2">by {brand} Trading</p>'),
        branded('<button class="brand">Add to basket</button>'),
    ],
)
def test_a_category_a_seller_or_a_colour_is_no_brand(layout):
    assert "brand" not in learn(results(card=layout)).written["POLICY"]["."]


@pytest.mark.parametrize(
    "keys",
    [
        lambda brand: {"brandId": "b7", "brand": brand},
        lambda brand: {"brand": {"logo": "logo.png", "name": brand}},
    ],
)
def test_a_brand_in_json_is_learnt(keys):
    items = [
        {"title": get_model(kettle), "url": kettle.url, "price": str(kettle.price)}
        | keys(kettle.brand)
        for kettle in KETTLES
    ]
    listing = learn_listing(TextResponse(URL, body=json.dumps(items), encoding="utf-8"))
    assert [offer.brand for offer in listing.offers] == [kettle.brand for kettle in KETTLES]


def test_repair_finds_the_brand_again_and_is_not_stopped_by_its_loss():
    old = learn_listing(results(card=branded('<p class="vendor">by {brand}</p>')))
    moved = results(card=branded('<i class="z1X2c">{brand}</i>'))
    assert repair_description(old.description, moved, old.offers).after == old.offers
    lost = results(card=lambda product: branded("")(product).replace('"hit"', '"tile"'))
    assert repair_description(old.description, lost, old.offers).confidence > 0.9


def with_stock_class(classes, wrapper="{}"):
    """Return a layout in which a product's row has its class of `classes`, or else the default."""

    def layout(product):
        name = classes.get(product.brand, classes["default"])
        card = plain_card(product).replace("<li", "<div").replace("</li>", "</div>")
        card = card.replace("<button>Add to basket</button>", "")  # which implies stock
        return wrapper.format(card.replace('"result"', f'"result {name}"'))

    return layout


@pytest.mark.parametrize("wrapper", ["{}", '<li class="item">{}<i class="sold-out"></i></li>'])
@pytest.mark.parametrize(
    ("usual", "seen", "unseen", "states"),
    [
        ("instock", "outofstock", "onbackorder", ["InStock", "OutOfStock", "BackOrder"]),
        ("instock", "instock", "outofstock", ["InStock", "InStock", "OutOfStock"]),
        ("in-stock", "in-stock", "out-of-stock", ["InStock", "InStock", "OutOfStock"]),
        ("", "tile--sold-out", "tile--pre-order", [None, "OutOfStock", "PreOrder"]),
        ("isAvailable", "isSoldOut", "tag-sold-out", ["InStock", "OutOfStock", None]),
        ("", "ausverkauft", "product_cat-ausverkauft", [None, "OutOfStock", None]),
    ],
)
def test_a_stock_class_on_the_row_is_read(wrapper, usual, seen, unseen, states):
    classes = {"default": usual, "Corvo": seen, "Jura": seen, "Kelso": unseen}
    layout = with_stock_class(classes, wrapper)
    description = learn(results(card=layout))
    later = results(TOASTERS[:3], layout)
    offers = extract(description, later)
    assert (summary(offers), [offer.availability for offer in offers]) == (
        expected(TOASTERS[:3]),
        states,
    )
    assert repair(description, results(card=layout)) is description


@pytest.mark.parametrize(
    "name", ["product_tag-sold-out", "has-sold-out-sizes", "hide-out-of-stock"]
)
def test_a_class_that_only_mentions_stock_is_not_read(name):
    description = learn(results(card=with_stock_class({"default": "", "Corvo": name})))
    assert "availability" not in description.written["POLICY"]["."]


def test_rows_are_not_told_by_their_stock_class():
    def layout(product):
        state = "out-of-stock" if product.brand == "Jura" else "in-stock"
        return plain_card(product).replace('"result"', f'"{state}"')

    offers = extract(learn(results(card=layout)), results(TOASTERS, layout))
    assert summary(offers) == expected(TOASTERS)


@pytest.mark.parametrize(("first", "second"), [("grid", "list"), ("list", "grid")])
@pytest.mark.parametrize(
    ("box", "card_class"),
    [
        ('<div id="content"><ul class="products-{view}">{cards}</ul></div>', "result"),
        ('<ul class="s-{view}-view">{cards}</ul>', "result"),
        ('<ul class="{view}">{cards}</ul>', "result"),
        ('<ul id="results">{cards}</ul>', "item-{view}-view"),
        ("<ul>{cards}</ul>", "product-{view} product-layout"),
    ],
)
def test_rules_from_one_view_of_the_list_read_the_other(first, second, box, card_class):
    def show(products, view):
        cards = "".join(map(plain_card, products)).replace('"result"', f'"{card_class}"')
        teasers = "".join(map(plain_card, TEASERS[:4]))
        return page(
            box.replace("{cards}", cards).format(view=view) + f"<aside><ul>{teasers}</ul></aside>"
        )

    assert summary(extract(learn(show(KETTLES, first)), show(TOASTERS, second))) == expected(
        TOASTERS
    )


def test_cards_may_each_have_a_class_of_their_own():
    def layout(product):
        card = plain_card(product).replace("<li", "<div").replace("</li>", "</div>")
        return card.replace('"result"', f'"result result-{product.brand.lower()}"')

    assert summary(learn_listing(results(card=layout, box="div")).offers) == expected(KETTLES)
