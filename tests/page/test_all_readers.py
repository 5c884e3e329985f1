"""One table of snippets, read by a written rule, by the product reader and by learnt rules."""

from decimal import Decimal

import pytest
from scrapy.http import HtmlResponse

from sitespiders import extract, learn, load_description, read_product

STYLES = """<style>
    .gone, .box .stale { color: grey; text-decoration: line-through }
    .off { display: none }
    @media (max-width: 600px) { .wide { display: none } }
    .tab { display: none } .tab.open { display: block }
</style>"""
PRICE = "<span class=amount>£{price}</span>"
NAMES = ("Steel", "Glass", "Copper", "Travel", "Jug", "Dome", "Retro", "Smart")

# Each stands in the price's box. In all three tables the price to pay is {price}.
HIDDEN = [
    "<span hidden>£{less}</span>",
    "<span class=d-none>£{less}</span>",
    "<span class='amount hidden'>£{less}</span>",
    "<span class=invisible>£{less}</span>",
    "<span style='DISPLAY : none'>£{less}</span>",
    "<span style='visibility:hidden'>£{more}</span>",
    "<span class=off>£{less}</span>",
    "<div class=hide><p><span>£{less}</span> <span>£{more}</span></p></div>",
]
OLD = [
    "<del><span>£{more}</span></del>",
    "<s><b><i><u><span>£{more}</span></u></i></b></s>",
    "<span style='text-decoration: line-through'>£{more}</span>",
    "<span class=line-through>£{more}</span>",
    "<span class=old-price>£{more}</span>",
    "<span class=tile__priceWas>£{more}</span>",
    "<span class=gone>£{more}</span>",
    "<span class=stale>£{more}</span>",
    "<span class=rrp>£{more}</span>",
    "<span class=regular-price>£{more}</span>",
]
OTHER_AMOUNTS = [
    "<span class=cashback>£{little}</span>",
    "<span class=price-emi>£{little}</span>",
    "<span class=tile__saving>£{little}</span>",
    "<span class=shipping-cost>£{little}</span>",
    "<span class=price-per-unit>£{little}</span>",
    "<span class=bulk-price>£{less}</span>",
    "<span data-testid=member-price>£{less}</span>",
]
# Each is the whole of the box.
LONE_PRICES = [
    "<span class='d-none d-md-inline'>£{price}</span><span hidden>£{less}</span>",
    "<span class='hidden lg:block'>£{price}</span><span hidden>£{less}</span>",
    "<span class=off>£{less}</span><span class=wide>£{price}</span>",
    "<span class=off>£{less}</span><span class='tab open'>£{price}</span>",
    "<p class=has-old-price><span>£{price}</span></p>",
    "<span class=regular-price>£{price}</span>",
    "<span class='font-regular list-none'>£{price}</span>",
    "<span class=price--withoutTax>£{price}</span>",
    "<span>£{whole}<sup>50</sup></span>",
]


def fill(snippet, whole=30):
    amounts = {"price": whole, "less": whole - 5, "more": whole + 9, "little": whole // 5}
    return snippet.format(whole=whole, **{key: f"{value}.50" for key, value in amounts.items()})


def respond(content, start="<body>"):
    html = f"<html lang=en-GB><title>Steel Kettle</title>{STYLES}{start}<main>{content}</main>"
    return HtmlResponse("https://shop.example/find?q=kettle", body=html, encoding="utf-8")


def product_page(box, **options):
    price = f"<div class='price box'>{fill(box)}</div>"
    return respond(f"<h1>Steel Kettle</h1>{price}<button>Add to basket</button>", **options)


def by_rule(response, *selectors, field="price", **steps):
    rules = [{"css": selector} | steps for selector in selectors]
    (offer,) = extract(load_description({"POLICY": {".": {field: rules}}}), response)
    return getattr(offer, field)


def by_learnt_rules(box, **options):
    rows = "".join(
        f"<li><h2><a href=/p/{number}>{name} Kettle</a></h2>"
        f"<div class='price box'>{fill(box, 30 + 7 * number)}</div></li>"
        for number, name in enumerate(NAMES)
    )
    listing = respond(f"<ul>{rows}</ul>", **options)
    return extract(learn(listing), listing)[0]


def read_prices(box, selectors, **options):
    page = product_page(box, **options)
    return {
        "product reader": read_product(page)[0].price,
        "learnt rules": by_learnt_rules(box, **options).price,
        **{selector: by_rule(page, selector) for selector in selectors},
    }


def assert_all_right(prices):
    assert prices == dict.fromkeys(prices, Decimal("30.50"))


@pytest.mark.parametrize("order", ["{} {}", "{1} {0}"])
@pytest.mark.parametrize("decoy", HIDDEN + OLD)
def test_a_hidden_or_old_price_is_passed_over(decoy, order):
    selectors = (".price", ".price span", ".price span::text", ".price ::text")
    assert_all_right(read_prices(order.format(decoy, PRICE), selectors))


@pytest.mark.parametrize("decoy", OLD)
def test_an_old_price_is_the_regular_price(decoy):
    box = f"{decoy} {PRICE}"
    offers = read_product(product_page(box))[0], by_learnt_rules(box)
    assert [offer.regular_price for offer in offers] == [Decimal("39.50")] * 2


@pytest.mark.parametrize("order", ["{} {}", "{1} {0}"])
@pytest.mark.parametrize("decoy", OTHER_AMOUNTS)
def test_an_amount_that_is_named_as_something_else_is_passed_over(decoy, order):
    assert_all_right(read_prices(order.format(decoy, PRICE), [".price"]))


def test_a_net_price_is_passed_over_unless_a_rule_finds_it_first():
    box = "<span class=price-net>£{less}</span> " + PRICE
    assert_all_right(read_prices(box, []))
    assert by_rule(product_page(box), ".price span") == Decimal("25.50")


@pytest.mark.parametrize("box", LONE_PRICES)
def test_a_price_that_only_seems_hidden_or_old_is_taken(box):
    assert_all_right(read_prices(box, [".price", ".price span"]))


def test_a_page_without_a_body_tag_reads_like_any_other():
    assert_all_right(read_prices(PRICE, ["body .price"], start=""))


@pytest.mark.parametrize("decoy", HIDDEN + OLD)
def test_a_rule_that_matches_only_a_hidden_or_struck_price_gets_it(decoy):
    page = product_page(f"<div id=asked>{decoy}</div>{PRICE}")
    wanted = Decimal("25.50" if "less" in decoy else "39.50")
    selectors = "#asked", "#asked span", "#asked span::text"
    assert [by_rule(page, selector) for selector in selectors] == [wanted] * 3


def test_a_struck_price_waits_for_the_other_alternatives():
    page = product_page("<del><b>£{more}</b></del>" + PRICE)
    assert by_rule(page, "b", ".amount") == Decimal("30.50")
    assert by_rule(page, "b", ".absent") == Decimal("39.50")


@pytest.mark.parametrize("selector", [".price", ".price span"])
def test_filters_see_the_shown_price(selector):
    page = product_page(f"{HIDDEN[1]} {OLD[6]} {PRICE}")
    assert by_rule(page, selector, filter={"replace": ["£", "€"]}) == Decimal("30.50")


@pytest.mark.parametrize(
    "neighbour",
    [
        "<div class=related-products><b>£9</b></div>",
        "<div><a href=/p/2><img src=2.jpg></a><b>£9</b></div>",
    ],
)
def test_a_neighbours_price_does_not_replace_a_hidden_one(neighbour):
    assert by_rule(respond(f"<h1>Kettle</h1><b hidden>£30</b>{neighbour}"), "b") == 30


def test_hidden_data_for_machines_keeps_its_place():
    page = respond("<p hidden><i content=30 data-p=30></i></p><i content=9 data-p=9></i>")
    assert [by_rule(page, selector) for selector in ("i", "i::attr(data-p)")] == [30, 30]


def test_a_hidden_stock_notice_is_passed_over():
    notices = "<span class=d-none>Sold out</span> <span>In stock</span>"
    page = product_page(f"{PRICE}<p class=stock>{notices}</p>")
    said = [by_rule(page, css, field="availability") for css in (".stock", ".stock span")]
    assert [*said, read_product(page)[0].availability] == ["InStock"] * 3
