"""Pages whose wording, classes or layout the reader has no table for."""

import html
import json

import pytest

from sitespiders import parse_price, read_product
from tests.extraction.product.pages import (
    BUY,
    NAME,
    money,
    offer,
    page,
    product,
    raw_page,
    script,
    tiles,
)

PRICE = "<p class=price>£26.00</p>"
IN_STOCK = script(product(offers=offer("26.00", availability="InStock")))


def priced(*lines):
    return "".join(f"<p class=price>{line}</p>" for line in lines) + BUY


REDUCED = {
    "side by side": priced("<span>£40.00</span> <span>£26.00</span>"),
    "a percentage": priced("£40.00 -35%", "£26.00"),
    "a saving": priced("Pris gynt £40.00", "Save £14.00", "£26.00"),
    "from and to": priced("De: £40.00", "Por: £26.00"),
    "a style rule": "<style>i, .q7 {text-decoration: line-through}</style>"
    f"<p class='price q7'>£40.00</p>{PRICE}{BUY}",
}
ONE_PRICE = {
    "unknown words before": priced("Aelodau'n unig £21.00", "£26.00"),
    "unknown words after": priced("£1.30 y golchiad", "£26.00"),
    "a trade-in": priced("£16.00 with trade-in", "£26.00"),
    "a definition list": "<dl><dt>Price per kg<dd class=price>£52.00"
    f"<dt>Price<dd class=price>£26.00</dl>{BUY}",
    "a range": priced("£26.00 - £40.00"),
    "sold by measure": priced("£26.00 / m²"),
    "a list of prices": "<div class=prices-list><span class=price>26</span></div>" + BUY,
    "no class and no button": "<p>£26.00</p>",
}
SOLD_OUT = {
    "a waiting list": "<button class=add-to-cart>Notify me</button>",
    "a waiting list in Portuguese": "<p>Avise-me quando chegar</p><input type=email>",
    "a picture": "<img src=/no.gif alt='Out of stock'>",
    "a row": "<dl><dt>In stock<dd>No</dl>",
    "everywhere": "<p>Sorry, this product is out of stock online and in stores</p>",
    "after a passing word": "<p>Also available as a gift set</p><p>Out of stock</p>",
    "a long apology": "<p>We are sorry, but the product that you were looking for in our range"
    " is unfortunately no longer available to buy.</p>",
}
STILL_SOLD = {
    "a price alert": "<p>Notify me when the price drops</p>",
    "urgency": "<p>Hurry, almost sold out!</p>",
    "a region": "<p>Not available in Northern Ireland</p>",
    "one colour": "<ul><li>Red - sold out<li>Blue</ul>",
    "a size to choose": "<button disabled>Add to basket</button><button>Notify me</button>",
}
NAMED_TILES = "".join(f"<div><h2>Model {n}</h2><p>£2{n}.00</p>{BUY}</div>" for n in range(3))
RANGE = {"@type": "AggregateOffer", "lowPrice": 20, "highPrice": 22, "offerCount": 3}
NO_PRODUCT = {
    "tiles without links": page(NAMED_TILES, name="Toasters"),
    "a small category": page(
        tiles(), script(product(name="Toasters", offers=RANGE)), name="Toasters"
    ),
    "a voucher": page("<p>Join today and get <b class=price>£5</b></p>", name="Sign in"),
    "an outage": page("<p>The server is currently unavailable.</p>", name="Sorry"),
}


@pytest.mark.parametrize("kind", REDUCED)
def test_an_old_price_is_known_without_a_label(kind):
    (found,) = read_product(page(REDUCED[kind]))
    assert (found.price, found.regular_price) == (26, 40)


@pytest.mark.parametrize("kind", ONE_PRICE)
def test_the_price_that_anyone_pays_is_found(kind):
    (found,) = read_product(page(ONE_PRICE[kind]))
    assert (found.price, found.regular_price) == (26, None)


@pytest.mark.parametrize("kind", SOLD_OUT)
def test_signs_of_being_sold_out_overrule_markup(kind):
    (found,) = read_product(page(PRICE + SOLD_OUT[kind], IN_STOCK))
    assert found.availability == "OutOfStock"


@pytest.mark.parametrize("kind", STILL_SOLD)
def test_notices_about_something_else_leave_markup_alone(kind):
    (found,) = read_product(page(PRICE + STILL_SOLD[kind], IN_STOCK))
    assert found.availability == "InStock"


@pytest.mark.parametrize(
    "top", [f"<div class='product outofstock'><h1>{NAME}</h1>", f"<h1>{NAME} (sold out)</h1>"]
)
def test_a_mark_on_the_product_says_sold_out(top):
    (found,) = read_product(raw_page(f"<title>{NAME}</title>{top}{PRICE}"))
    assert found.availability == "OutOfStock"


@pytest.mark.parametrize("kind", NO_PRODUCT)
def test_no_product_is_made_up(kind):
    assert read_product(NO_PRODUCT[kind]) == []


@pytest.mark.parametrize(
    "link", ["<h2>Beth am hwn</h2><a href=/p/2>Orla Teapot</a>", "<a href=/p/2>Fenwold Kettle</a>"]
)
def test_a_substitute_lends_no_price_to_what_is_sold_out(link):
    other = f"<aside>{link}{PRICE}</aside>"
    (found,) = read_product(page(f"<p>Sold out</p>{other}"))
    assert (found.price, found.availability) == (None, "OutOfStock")


def test_the_only_markup_may_be_a_suggestion():
    other = (
        "<aside itemscope itemtype=https://schema.org/Product><a itemprop=url href=/p/2>"
        f"<b itemprop=name>Filter for {NAME}</b></a><meta itemprop=price content=4></aside>"
    )
    (found,) = read_product(page(PRICE + BUY + other))
    assert (found.name, found.price) == (NAME, 26)


def test_a_buy_box_may_come_long_before_the_name():
    start = f"<title>{NAME}</title><body>{BUY}{'<p>Photo</p>' * 80}"
    (found,) = read_product(raw_page(f"{start}<h1>{NAME}</h1><p>By Fenwold</p><p>£26.00</p>"))
    assert found.price == 26


def test_the_name_may_be_in_any_element():
    start = f"<title>{NAME} | Hobnook</title><body>{'<p>Menu</p>' * 120}"
    (found,) = read_product(raw_page(f"{start}<div>{NAME}</div><p>£26.00</p>"))
    assert found.price == 26


def test_a_small_ad_has_its_price_in_the_heading():
    heading = "<h1>Steel kettle, hardly used, boxed <span>£26</span></h1>"
    (found,) = read_product(raw_page(f"<title>Steel kettle</title>{heading}<p>Ad # 360295</p>"))
    assert (found.price, found.sku) == (26, "360295")


@pytest.mark.parametrize("link", [{"isVariantOf": {"@id": "#g"}}, {"inProductGroupWithID": "G"}])
def test_variants_may_point_to_their_group(link):
    group = {"@type": "ProductGroup", "@id": "#g", "productGroupID": "G", "name": NAME}
    variants = [product(name=f"{NAME} {sku}", sku=sku, **link) for sku in ("S1", "M1")]
    assert [variant.sku for variant in read_product(page(head=script([group, *variants])))] == [
        "S1",
        "M1",
    ]


def test_json_ld_may_be_escaped_twice():
    block = html.escape(html.escape(json.dumps(product(sku="K-1"))))
    assert read_product(page(head=script(block)))[0].sku == "K-1"


def test_a_note_names_the_dollar():
    body = f"{priced('$26.00')}<footer>All prices are in AUD.</footer>"
    assert read_product(page(body, lang="en"))[0].currency == "AUD"


@pytest.mark.parametrize(
    ("text", "locale", "amount", "currency"),
    [
        ("Fr. -.95", "de-CH", "0.95", "CHF"),
        ("249:50 kr", "sv-SE", "249.50", "SEK"),
        ("$19⁹⁹", "en-US", "19.99", "USD"),
        ("149 руб. 90 коп.", "ru-RU", "149.90", "RUB"),
        ("49 zł 99 gr", None, "49.99", "PLN"),
        ("50c", "en-US", "0.50", "USD"),
        ("3만 9,800원", "ko-KR", "39800", "KRW"),
        ("$1'299.900", "es-CO", "1299900", "COP"),
        ("$1.2M", "en-US", "1200000", "USD"),
        ("AUD$45", None, "45", "AUD"),
        ("N45,000", "en-NG", "45000", "NGN"),
        ("Før 499,- Nå 349,-", "nb-NO", "349", "NOK"),
    ],
)
def test_rarer_ways_to_write_a_price(text, locale, amount, currency):
    price = parse_price(text, locale)
    assert (price.amount, price.currency) == (money(amount), currency)
