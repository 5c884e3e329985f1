import html
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitespiders import read_product
from tests.extraction.product.pages import (
    NAME,
    URL,
    meta,
    money,
    offer,
    page,
    product,
    raw_page,
    script,
)

SOUND = json.dumps(product(sku="FW-17"))
BLOCKS = {
    "trailing commas": script(SOUND[:-1] + ",}"),
    "trailing semicolon": script(SOUND + ";"),
    "unescaped quote": script(SOUND.replace('"sku"', '"size": "27" wide", "sku"')),
    "raw line break": script(SOUND.replace('"sku"', '"description": "a\nb", "sku"')),
    "bad escape": script(SOUND.replace('"sku"', r'"description": "it\'s \d", "sku"')),
    "missing comma": script(SOUND.replace(', "sku"', '\n"sku"')),
    "empty value": script(SOUND.replace('"sku"', '"mpn": , "sku"')),
    "comment": script(SOUND.replace('"sku"', '\n// the code\n"sku"')),
    "single quotes": script(SOUND.replace('"', "'")),
    "decimal comma": script(SOUND.replace('"34.50"', "34,50")),
    "entities": script(html.escape(SOUND)),
    "CDATA": script(f"//<![CDATA[\n{SOUND}\n//]]>"),
    "HTML comment": script(f"<!-- {SOUND} -->"),
    "two values": script('{"@type": "WebSite"}' + SOUND),
    "broken siblings": script("") + script('{"@type": "ItemList", "x": [{"name": ') + script(SOUND),
    "letter case": script(SOUND.replace("Product", "product").replace("sku", "SKU")),
    "type list": script(SOUND.replace('"Product"', '["Thing", "http://schema.org/Product"]')),
    "list": script(f"[{SOUND}]"),
    "main entity": script({"@type": "ItemPage", "mainEntity": json.loads(SOUND)}),
    "item offered": script(offer(itemOffered={"@type": "Product", "name": NAME, "sku": "FW-17"})),
    "twice": script(SOUND) * 2,
    "review block": script({"@type": "Product", "name": NAME, "review": []}) + script(SOUND),
}


def only(head="", body="", **options):
    (found,) = read_product(page(body, head, **options))
    return found


@pytest.mark.parametrize("kind", BLOCKS)
def test_json_ld_as_shops_publish_it(kind):
    found = only(BLOCKS[kind])
    assert (found.price, found.sku, found.source) == (money("34.50"), "FW-17", "json-ld")


def test_json_ld_after_the_closing_html_tag():
    assert read_product(raw_page(page().text + script(SOUND)))[0].sku == "FW-17"


def test_a_block_cut_off_inside_its_price_gives_no_price():
    offers = read_product(page(head=script(SOUND[: SOUND.index("4.50")])))
    assert not any(variant.price for variant in offers)


def test_graph_references():
    graph = [
        {"@type": "WebPage", "@id": "#page", "mainEntity": {"@id": "#item"}},
        product(brand={"@id": "#b"}, offers={"@id": "#o"}, mainEntityOfPage={"@id": "#page"})
        | {"@id": "#item"},
        {"@type": "Brand", "@id": "#b", "name": "Fenwold"},
        offer(itemOffered={"@id": "#item"}) | {"@id": "#o"},
    ]
    found = only(script({"@graph": graph}))
    assert (found.price, found.brand) == (money("34.50"), "Fenwold")


def test_every_field():
    sale = offer(
        availability="https://schema.org/PreSale",
        itemCondition="https://schema.org/RefurbishedCondition",
        seller={"name": "Kettles &amp; Co"},
        shippingDetails={"shippingRate": {"value": 0, "currency": "GBP"}},
        url="/p/kettle?utm_source=feed",
    )
    marked = product(offers=sale, gtin13="614141770311", mpn=17, image=[{"url": "/k.jpg"}])
    found = only(script(marked) + meta(og__site_name="Hobnook"))
    assert (found.site, found.shop, found.seller) == ("shop.example", "Hobnook", "Kettles & Co")
    assert (found.url, found.image) == (URL, "https://www.shop.example/k.jpg")
    assert (found.availability, found.condition, found.shipping) == ("PreOrder", "refurbished", 0)
    assert (found.gtin, found.mpn, found.currency) == ("614141770311", "17", "GBP")


def specification(price, **properties):
    return {"@type": "UnitPriceSpecification", "price": price, "priceCurrency": "GBP"} | properties


@pytest.mark.parametrize(
    ("other", "regular"),
    [
        (specification(60, priceType="https://schema.org/StrikethroughPrice"), "60"),
        (specification(30, validForMemberTier={"name": "Gold"}), None),
        (specification(90, referenceQuantity={"value": 1, "unitCode": "KGM"}), None),
        (specification(40, eligibleQuantity={"minValue": 10}), None),
        (specification(37.5, valueAddedTaxIncluded=False), None),
        (specification(15, priceComponentType="https://schema.org/Installment"), None),
    ],
)
def test_price_specifications(other, regular):
    sale = {"@type": "Offer", "priceSpecification": [other, specification(45)]}
    found = only(script(product(offers=sale)))
    assert (found.price, found.regular_price, found.currency) == (45, money(regular), "GBP")


@pytest.mark.parametrize(
    ("offers", "prices"),
    [
        ({"@type": "AggregateOffer", "lowPrice": 24.5, "highPrice": 24.5}, ["24.5"]),
        ({"@type": "AggregateOffer", "lowPrice": 5, "offers": [offer(7), offer(5)]}, ["7", "5"]),
        ([offer(7, seller="A"), offer(7, seller="B"), offer(7, seller="B")], ["7", "7"]),
        (offer("89.000"), ["89"]),
        (offer("£1,299.00"), ["1299"]),
        (offer("0.00", sku="Q"), [None]),
    ],
)
def test_kinds_of_offer(offers, prices):
    found = read_product(page(head=script(product(offers=offers)), lang="de-DE"))
    assert [variant.price for variant in found] == [money(price) for price in prices]


def variant(size, price):
    sale = offer(price, url=f"/p/kettle?variant={size}1")
    return {"@type": "Product", "sku": size, "size": size, "offers": sale}


GROUP = {"@type": "ProductGroup", "name": NAME, "brand": "Fenwold", "sku": "ALL"} | {
    "hasVariant": [variant("S", 30), variant("M", 30), variant("L", 35)]
}


@pytest.mark.parametrize(
    ("query", "body", "order"),
    [
        ("", "", "SML"),
        ("?variant=L1&utm_medium=x", "", "LSM"),
        ("", "<select><option value=S1><option value=M1 selected></select>", "MSL"),
        ("", "<p class=price>£35.00</p>", "LSM"),
    ],
)
def test_each_variant_is_an_offer_and_the_selected_one_is_first(query, body, order):
    found = read_product(page(body, script(GROUP), url=URL + query))
    assert "".join(variant.sku for variant in found) == order
    assert {(variant.brand, variant.url) for variant in found} == {
        ("Fenwold", f"{URL}?variant={size}1") for size in "SML"
    }
    assert [variant.name for variant in found] == [f"{NAME} - {size}" for size in order]


def test_one_variant_does_not_lend_its_codes_to_another():
    marked = product(sku="A", gtin="9521400000069", offers=[offer(sku="A"), offer(sku="B")])
    assert [variant.gtin for variant in read_product(page(head=script(marked)))] == [
        "9521400000069",
        None,
    ]


def test_an_add_on_that_repeats_the_variants_adds_no_offer():
    theme = product(offers=[offer(30, sku="S"), offer(35, sku="L")])
    found = read_product(
        page(head=script(product(offers=offer(30), brand="Fenwold")) + script(theme))
    )
    assert [(variant.sku, variant.price) for variant in found] == [("S", 30), ("L", 35)]


def test_suggested_products_before_the_main_one():
    others = [product(name=f"{NAME} {part}", url=f"/p/{part}", offers=offer(5)) for part in "ab"]
    assert only(script([*others, product()])).price == money("34.50")


MICRODATA = f"""<div itemscope itemtype=https://schema.org/Product><p itemprop=name>{NAME}</p>
<i itemprop=brand itemscope><b itemprop=name>Fenwold</b></i>
<div itemprop=offers itemscope itemtype=https://schema.org/Offer>
<s itemprop=price>£40</s><b itemprop=price>£34<sup>50</sup></b>
<link itemprop=availability href=https://schema.org/BackOrder></div>
<div itemprop=isRelatedTo itemscope itemtype=https://schema.org/Product>
<a href=/p/lid itemprop=name>Lid</a><meta itemprop=sku content=LID></div></div>"""


def test_microdata():
    found = only(body=MICRODATA)
    assert (found.price, found.regular_price, found.source) == (money("34.50"), 40, "microdata")
    assert (found.brand, found.availability, found.sku) == ("Fenwold", "BackOrder", None)


def test_sources_fill_each_other_in_order_of_trust():
    tags = meta(og__image="/og.jpg", product__brand="Other", product__price__amount="1")
    found = only(script(product(offers=offer(34.5))) + tags, MICRODATA)
    assert (found.price, found.source, found.brand) == (money("34.5"), "json-ld", "Fenwold")
    assert found.image.endswith("/og.jpg")


def test_a_microdata_offer_without_a_product():
    body = "<p itemscope itemtype=http://schema.org/Offer><meta itemprop=price content=72.00></p>"
    found = only(body=body)
    assert (found.name, found.price) == (NAME, 72)


def test_opengraph_in_the_body_names_the_currency():
    tags = meta(product__price__amount="26.00", product__price__currency="NZD")
    found = only(body=tags + "<p>$26.00</p>", lang="en")
    assert (found.price, found.currency, found.source) == (26, "NZD", "opengraph")


@pytest.mark.parametrize(
    ("fetched", "canonical", "url"),
    [
        (URL + "?from=menu", "/kettle", "https://www.shop.example/kettle"),
        (URL + "?color=red", URL, URL + "?color=red"),
        (URL, "/", URL),
        (URL, "javascript:void(0)", URL),
    ],
)
def test_the_offers_address(fetched, canonical, url):
    assert (
        only(script(product()) + f"<link rel=canonical href={canonical}>", url=fetched).url == url
    )


KEYS = st.sampled_from(
    [
        "@type",
        "@id",
        "@graph",
        "name",
        "offers",
        "price",
        "priceSpecification",
        "hasVariant",
        "url",
        "image",
        "availability",
        "gtin",
        "isbn",
        "itemOffered",
        "shippingDetails",
        "offerCount",
    ]
)
LEAVES = st.sampled_from(
    ["Product", "Offer", NAME, "#a", "12.5", "http://[", "", None, True, -1e99]
)
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner))


@given(st.dictionaries(KEYS, VALUES, max_size=4), st.dictionaries(KEYS, VALUES, max_size=4))
def test_any_shape_of_json_gives_sound_offers(of_product, of_offer):
    marked = product(offers=offer() | of_offer) | of_product
    for found in read_product(page(head=script(marked))):
        assert found.url.startswith("http")
        assert found.price is None or found.price > 0


PAST, FUTURE = {"validThrough": "2020-05-01"}, {"validThrough": "2999-01-01T00:00+02:00"}


def priced(*parts, **properties):
    return offer(None, priceSpecification=list(parts)) | properties


@pytest.mark.parametrize(
    ("offers", "shown", "price"),
    [
        ([offer(20, **PAST), offer(30, **FUTURE)], "", 30),
        ([offer(20, validFrom="2999-01-01"), offer(30)], "", 30),
        (priced({"price": 20} | PAST, {"price": 30, "priceType": "ListPrice"}, price=20), "", 30),
        (priced({"price": 20, "priceType": "SalePrice"} | PAST, price=30), "", 30),
        (offer(20, **PAST), "", None),
        (offer(20, **PAST), "<p>£30.00</p>", 30),
        (priced({"price": 20} | PAST), "<p>Ours at £20.00</p>", 20),
        (offer(20, priceValidUntil="2020-05-01"), "", 20),
        (offer(20, validThrough="soon"), "", 20),
    ],
)
def test_a_price_counts_between_its_dates(offers, shown, price):
    assert only(script(product(offers=offers, sku="K")), shown).price == price


def test_a_dot_groups_thousands_in_a_currency_without_parts():
    assert only(script(product(offers=offer("50.700", priceCurrency="VND")))).price == 50700
