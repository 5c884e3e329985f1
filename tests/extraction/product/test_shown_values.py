"""What is read from the page itself."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.http import HtmlResponse, Response, TextResponse

from sitespiders import read_product
from sitespiders.extraction.product import read_page
from sitespiders.page.document import Page
from tests.extraction.product.pages import (
    BUY,
    NAME,
    URL,
    meta,
    money,
    offer,
    page,
    product,
    raw_page,
    script,
    tiles,
)

PRICE = "<p class=price>£26.00</p>"
DECOYS = {
    "instalment": "<p>From <span class=price>£4.15</span> a month</p>",
    "pay later": "<p>Pay in 3 interest-free payments of <b class=price>£8.67</b></p>",
    "member": "<p>Club members only: <span class=price>£21.00</span> <a href=/club>Join</a></p>",
    "subscription": "<p>Subscribe &amp; save <span class=price>£23.40</span></p>",
    "coupon": "<p><span class=price>£22.00</span> with code SPRING</p>",
    "before tax": "<p><small><span class=price>£21.67</span> ex. VAT</small></p>",
    "unit": "<p class=price>£104.00 / kg</p>",
    "unit by class": "<p class=price-per-unit>£1.04</p>",
    "shipping": "<p>Delivery: <span class=price>£3.95</span></p>",
    "threshold": "<p>Free delivery on orders over <span class=price>£50</span></p>",
    "saving": "<p>You save <span class=price>£4.00</span></p>",
    "bulk": "<p>Buy 10 for <span class=price>£22.00</span> each</p>",
    "bulk table": "<table><tr><td>10+</td><td class=price>£22.00</td></tr></table>",
    "used": "<p>Used from <span class=price>£12.00</span></p>",
    "add-on": "<label><input type=checkbox>Spare filter <span class=price>£6.00</span></label>",
    "label in a cell": "<table><tr><th>Shipping</th><td class=price>£3.95</td></tr></table>",
    "points": "<p class=price-options>Back on your Hobnook card <b>£0.52</b></p>",
    "basket": "<div class=mini-cart><span class=price>£99.00</span></div>",
    "hidden": "<p class=price style='display: none'>£19.00</p>",
    "neighbours": f"<div>{tiles(2)}</div>",
}


def only(body, head="", **options):
    (found,) = read_product(page(body, head, **options))
    return found


@pytest.mark.parametrize("kind", DECOYS)
@pytest.mark.parametrize(
    "head", ["", script(product(offers=offer("26.00")))], ids=["bare", "marked"]
)
def test_another_amount_before_the_price(kind, head):
    found = only(DECOYS[kind] + PRICE + BUY, head)
    assert (found.price, found.regular_price) == (26, None)


@pytest.mark.parametrize("kind", DECOYS)
def test_another_amount_is_not_taken_for_a_missing_price(kind):
    found = only("<p>Currently out of stock.</p>" + DECOYS[kind])
    # What is sold by weight, or to the trade, may have no other price.
    if kind not in ("before tax", "unit", "unit by class", "points"):
        assert found.price is None
    assert found.availability == "OutOfStock"


@pytest.mark.parametrize(
    ("lang", "body", "price", "currency"),
    [
        ("nl-NL", "<p class=price>€ 43<sup>95</sup></p>", "43.95", "EUR"),
        (
            "pl",
            "<div class=price><div>1 299</div><div>99</div><div>zł</div></div>",
            "1299.99",
            "PLN",
        ),
        ("de-CH", "<p>CHF 1’349.–</p>", "1349", "CHF"),
        ("en-KW", "<p>KD 6.750</p>", "6.750", "KWD"),
        ("en-CA", "<p>$44.99</p>", "44.99", "CAD"),
        ("en-US", "<p>MXN 1,845.30</p>", "1845.30", "MXN"),
        ("en", "<p>$44.99</p>", "44.99", None),
        ("cs", "<p>Na splátky od 415 Kč měsíčně</p><p>Cena 11&nbsp;490 Kč</p>", "11490", "CZK"),
        ("de", "<p>Grundpreis: 31,60 € / kg</p><p>7,90 €</p>", "7.90", "EUR"),
    ],
)
def test_prices_as_countries_write_them(lang, body, price, currency):
    found = only(body + BUY, lang=lang)
    assert (found.price, found.currency, found.source) == (money(price), currency, "page")


@pytest.mark.parametrize(
    "labels", [("Ex VAT", "Inc VAT"), ("bez DPH", "s DPH"), ("Netto", "Brutto")]
)
def test_the_price_with_tax_is_the_price(labels):
    body = "<p class=price>{} £55.00</p><p class=price>{} £66.00</p>".format(*labels)
    assert only(body + BUY).price == 66


def test_a_was_price_is_the_regular_one():
    found = only(f"<p>Was £699.00</p><p>You save £120.00</p><p>Now £579.00</p>{BUY}")
    assert (found.price, found.regular_price) == (579, 699)


@pytest.mark.parametrize(
    ("stated", "body", "regular"),
    [
        ("30.00", "<p class=price><s>£30.00</s> <b>£26.00</b></p>", "30"),
        ("21.67", DECOYS["before tax"] + PRICE, None),
        ("21.00", DECOYS["member"] + PRICE, None),
        ("2600", PRICE, None),
        ("0", PRICE, None),
    ],
)
def test_the_page_overrules_wrong_markup(stated, body, regular):
    found = only(body + BUY, script(product(offers=offer(stated))))
    assert (found.price, found.regular_price, found.source) == (26, money(regular), "page")


@pytest.mark.parametrize("kind", [kind for kind in DECOYS if "unit" not in kind])
def test_another_amount_does_not_overrule_markup(kind):
    found = only(DECOYS[kind] + BUY, script(product()))
    assert (found.price, found.source) == (money("34.50"), "json-ld")


def test_a_correction_reaches_the_other_variants():
    in_cents = [offer(2600, sku="S"), offer(2600, sku="M"), offer(2950, sku="L")]
    found = read_product(page(PRICE + BUY, script(product(offers=in_cents))))
    assert [read.price for read in found] == [26, 26, money("29.50")]


def test_a_price_in_the_visitors_currency_brings_its_currency():
    found = only(f"<p class=price>39,90 €</p>{BUY}", script(product()))
    assert (found.price, found.currency) == (money("39.90"), "EUR")


def test_price_on_request():
    body = "<p class=price>Price on request</p><a href=/q>Ask for a quote</a>"
    assert only(body).price is None
    assert only(body, script(product(offers=offer("0.01")))).price is None


@pytest.mark.parametrize(
    ("stated", "body", "availability"),
    [
        ("InStock", "<p>Out of stock</p><button disabled>Add to basket</button>", "OutOfStock"),
        ("InStock", "<button disabled>Sold out</button>", "OutOfStock"),
        ("InStock", f"<span class=badge>Sold out</span>{BUY}", "InStock"),
        ("InStock", "<p hidden>Sold out</p>", "InStock"),
        ("InStock", "<p>Not available for store pickup</p>", "InStock"),
        ("InStock", "<ul class=sizes><li>Small</li><li>Large, sold out</li></ul>", "InStock"),
        ("OutOfStock", f"<p>In stock</p>{BUY}", "InStock"),
        ("OutOfStock", BUY, "OutOfStock"),
        (None, "<p><i class=icon></i>Zurzeit <b>ausverkauft</b></p>", "OutOfStock"),
        (None, "<table><tr><td>In stock:</td><td>No</td></tr></table>", "OutOfStock"),
        (None, f"<p>Available on backorder</p>{BUY}", "BackOrder"),
        (None, BUY, "InStock"),
    ],
)
def test_stock(stated, body, availability):
    marked = script(product(offers=offer("26", availability=stated)))
    assert only(PRICE + body, marked).availability == availability


def test_codes_in_labelled_rows():
    rows = "<tr><th>EAN</th><td>9521400000069</td><tr><th>Brand</th><td>Fenwold</td>"
    found = only(f"<p>Item no.: FW-17 | MPN: K17/S</p>{PRICE}{BUY}<table>{rows}</table>")
    assert (found.sku, found.mpn) == ("FW-17", "K17/S")
    assert (found.gtin, found.brand) == ("9521400000069", "Fenwold")


def test_codes_in_embedded_state_are_the_named_products():
    state = (
        f'{{"next":{{"sku":"LID"}},"item":{{"sku":"FW-17","title":"{NAME}","vendor":"Fenwold"}}}}'
    )
    found = only(f"{PRICE}{BUY}<script>state = {state}</script>")
    assert (found.sku, found.brand) == ("FW-17", "Fenwold")


@pytest.mark.parametrize(
    ("path", "sku"),
    [
        ("-1021493.html", "1021493"),
        ("/B01GOH7PKA", "B01GOH7PKA"),
        ("?pid=77431", "77431"),
        ("-2", None),
    ],
)
def test_a_number_in_the_address(path, sku):
    link = f'<a href="{URL}{path}">Share</a>'
    assert only(f'{PRICE}<input name=item value="{sku}">{BUY}', url=URL + path).sku == sku
    assert only(PRICE + BUY + link, url=URL + path).sku is None


FAR = "<ul>" + "<li>Keeps warm</li>" * 100 + "</ul>"


@pytest.mark.parametrize(
    ("box", "price", "availability"),
    [
        (f"<div>{PRICE}{BUY}</div>", 26, None),
        (f"<div><p>£26.00</p>{BUY}</div>", None, None),
        (tiles(1, BUY), None, None),
        ("<div class=buy-box><p>New</p><p>Out of stock</p></div>", None, "OutOfStock"),
    ],
)
def test_a_buy_box_far_from_the_name(box, price, availability):
    found = only(FAR + box, meta(og__type="product") + script(product(offers=[], sku="K")))
    assert (found.price, found.availability) == (price, availability)


def test_scripts_confirm_a_weak_price_or_give_the_only_one():
    state = f'<script>s = {{"name": "{NAME}", "price": "26.00"}}</script>'
    marked = script(product(offers=[], sku="K"))
    lines = "<p>Keeps warm</p>" * 12
    assert only(f"{lines}<p>£26.00</p>", marked).price is None
    assert only(f"{lines}<p>£26.00</p>{state}", marked).price == 26
    assert only(f"{lines}{BUY}{state}", marked).price == 26
    assert only(f"<p>Sold out</p>{lines}{state}", marked).price is None


@pytest.mark.parametrize(
    ("body", "regular"),
    [
        (f"<p>82R400B3RM</p>{PRICE}", None),
        (f"<p>-35 %, hitherto £40.00</p>{PRICE}", 40),
        ('<s>£40.00</s><p class="a-text-price apexPriceToPay">£26.00</p>', 40),
        ("<p>£26.00 or 4 payments of £6.50 with no interest at all</p>", None),
    ],
)
def test_amounts_that_resemble_another_kind(body, regular):
    found = only(body + BUY, meta(og__type="article") if regular else "")
    assert (found.price, found.regular_price) == (26, regular)


@pytest.mark.parametrize(("stated", "prices"), [("26.5", [money("26.5")]), ("2650", [])])
def test_an_empty_shell_is_priced_by_its_state_unless_that_may_be_cents(stated, prices):
    state = f'{{"product":{{"name":"{NAME}","price":{stated},"currency":"EUR"}}}}'
    shell = raw_page(f"<title>{NAME} | Hobnook</title><div id=app></div><script>{state}</script>")
    assert [read.price for read in read_product(shell)] == prices


def test_a_misspelled_charset_tag():
    html = '<html lang=zh-CN><meta httpequiv="Content-Type" content="text/html; charset=gbk">'
    html += "<title>青岚陶瓷茶壶</title><h1>青岚陶瓷茶壶</h1><p class=price>￥168.00</p>"
    (found,) = read_product(HtmlResponse(URL, body=html.encode("gbk")))
    assert (found.name, found.price, found.currency) == ("青岚陶瓷茶壶", 168, "CNY")


def test_default_currency_is_the_last_resort():
    def currency(body, default_currency=None, **options):
        return (
            read_page(Page(page(body + BUY, lang="en"), **options), default_currency)
            .offers[0]
            .currency
        )

    assert currency("<p class=price>26.00</p>") is None
    assert currency("<p class=price>26.00</p>", default_currency="SEK") == "SEK"
    assert currency(PRICE, default_currency="SEK") == "GBP"
    assert currency("<p class=price>26 kr</p>", default_currency="SEK") == "SEK"
    assert currency("<p class=price>26 kr</p>", default_currency="USD") is None
    assert currency("<p class=price>$26</p>", default_currency="SEK", currency="AUD") == "AUD"


LISTED = [product(name=f"Toaster {number}", url=f"/p/{number}") for number in range(3)]
RANGE = {"@type": "AggregateOffer", "lowPrice": 20, "highPrice": 22, "offerCount": 30}
NO_PRODUCT = {
    "tiles": (page(tiles(button=BUY), name="Toasters"), "category page"),
    "marked tiles": (page(tiles(), script(LISTED), name="Toasters"), "category page"),
    "tagged as a product": (
        page(tiles(), meta(og__type="product"), name="Toasters"),
        "category page",
    ),
    "item list": (
        page(head=script({"@type": "ItemList", "itemListElement": LISTED}), name="Toaster 1"),
        "category page",
    ),
    "category marked as one product": (
        page(tiles(), script(product(name="Toasters", offers=RANGE)), name="Toasters"),
        "category page",
    ),
    "one search result": (page("<p>Sort by</p>" + tiles(1, BUY), name="Search"), "no product"),
    "one featured product": (page("<p>Welcome</p>", script(LISTED[0]), name="Home"), "no product"),
    "delivery terms": (page("<p>Standard</p><p>£3.95</p>", name="Delivery"), "no product"),
    "not found": (page(f"{PRICE}{BUY}", name="Page not found"), "soft 404"),
    "not found, with a suggestion": (
        page(head=script(LISTED[0] | {"url": ""}), name="404"),
        "soft 404",
    ),
    "wall": (page("<p>Reference 18.42</p>", name="Please confirm you are human"), "bot wall"),
    "empty": (raw_page(""), "no product"),
    "nested": (raw_page("<div><h1>" * 5000), "no product"),
    "nested JSON": (page(head=script('{"offers":[' * 5000 + "}")), "no product"),
    "JSON": (TextResponse(URL, body=b'{"price": 5}'), "no product"),
    "binary": (Response(URL, body=b"\x89PNG\x00"), "no product"),
}


@pytest.mark.parametrize("kind", NO_PRODUCT)
def test_a_page_without_a_product_says_what_it_is(kind):
    response, expected = NO_PRODUCT[kind]
    result = read_page(Page(response))
    assert (result.kind, result.offers) == (expected, [])


def test_the_tree_is_left_as_it_was():
    response = page(PRICE + BUY + tiles(), script(product()))
    before = response.selector.get()
    read_product(response)
    assert response.selector.get() == before


SOUP = st.lists(
    st.sampled_from(
        [
            *(
                "<!-- -->",
                "<?x?>",
                "<div class=price>",
                "</div>",
                "<sup>",
                "<del>",
                "<label>",
                "<li>",
            ),
            *("<a href=/x><img>", "</a>", "<h1>", "</h1>", "</html>", "<input type=submit>", BUY),
            *("<p itemscope itemtype=Product>", "<b itemprop=offers itemtype=Offer>", "</b>"),
            *("<i itemprop=price>", "<i itemprop=name>", NAME, "£5", "99", ",", "€", "-", "\u200b"),
            *("SKU:", "EAN", "Sold out", "Related products", "In stock:", " "),
        ]
    ),
    max_size=30,
).map("".join)


@given(SOUP, SOUP)
def test_any_tag_soup_gives_sound_offers(before, after):
    for response in (page(after), raw_page(before + after)):
        assert all(read.price is None or read.price > 0 for read in read_product(response))
