"""Variants as schema.org, WooCommerce, Magento and Shopify publish them."""

import json
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitespiders import read_product
from sitespiders.extraction.product import read_page
from sitespiders.page.document import Page
from tests.extraction.product.pages import BUY, NAME, URL, money, offer, page, product, script

# Size, price and whether it is in stock.
SIZES = [("S", 40, False), ("M", 60, True), ("L", 55, True)]
RANGE = {"@type": "AggregateOffer", "lowPrice": 40, "highPrice": 60, "priceCurrency": "GBP"}
PARENT = script(product(sku="K", offers=RANGE | {"availability": "InStock"}))
FROM = f"<p class=price>£40.00 – £60.00</p>{BUY}"


def stock(is_in_stock):
    return "InStock" if is_in_stock else "OutOfStock"


def group(link="?variant={size}1"):
    variants = [
        {"@type": "Product", "size": size, "sku": f"K-{size}"}
        | {
            "offers": offer(
                price, availability=stock(has), url=link and URL + link.format(size=size)
            )
        }
        for size, price, has in SIZES
    ]
    return script({"@type": "ProductGroup", "name": NAME, "hasVariant": variants})


def woocommerce(variations=None):
    if variations is None:
        variations = [
            {"attributes": {"attribute_pa_size": size.lower(), "attribute_engraving": ""}}
            | {"display_price": price, "display_regular_price": 60, "is_in_stock": has, "sku": "K"}
            for size, price, has in SIZES
        ]
    options = "".join(f"<option value={size.lower()}>{size}</option>" for size, *_ in SIZES)
    return (
        f'<form data-product_variations="{escape(json.dumps(variations))}">'
        f"<select name=attribute_pa_size>{options}</select></form>"
    )


def magento(shows_sold_out=True):
    ids = {size: str(number) for number, (size, *_) in enumerate(SIZES, 7)}
    options = [
        {"id": f"5{ids[size]}", "label": size, "products": [ids[size]] * (has or shows_sold_out)}
        for size, _, has in SIZES
    ]
    config = {
        "attributes": {"93": {"id": "93", "code": "size", "options": options}},
        "optionPrices": {
            ids[size]: {"finalPrice": {"amount": p + 0.000001}} for size, p, _ in SIZES
        },
        "index": {child: {"93": f"5{child}"} for child in ids.values()},
        "salable": {"93": {f"5{ids[size]}": [ids[size]] for size, _, has in SIZES if has}},
        "canDisplayShowOutOfStockStatus": shows_sold_out,
    }
    setup = json.dumps({"#form": {"configurable": {"spConfig": config}}})
    return f"<script type=text/x-magento-init>{setup}</script>"


def shopify(with_stock=True):
    own = [
        {"id": number, "price": price * 100, "public_title": size, "sku": f"K-{size}"}
        for number, (size, price, _) in enumerate(SIZES, 101)
    ]
    themes = [entry | {"available": size[2]} for entry, size in zip(own, SIZES, strict=True)]
    related = [{"id": number, "price": 500, "available": True} for number in (8, 9)]
    meta = json.dumps({"product": {"id": 1, "variants": own}}, separators=(",", ":"))
    lists = [related, *[themes] * with_stock]
    scripts = (f"<script type=application/json>{json.dumps(entries)}</script>" for entries in lists)
    return "".join(scripts) + f"<script>var meta = {meta};</script>"


def menu(name="groesse", sign=""):
    options = "".join(
        f"<option value={number}>{size} - {sign}£{price}.00{' (sold out)' * (not has)}</option>"
        for number, (size, price, has) in enumerate(SIZES, 7)
    )
    return f"<select name={name}><option value=0>Choose</option>{options}</select>"


def table(offers):
    return [(found.variant, found.price, found.availability) for found in offers]


def read(body, choice="", shown=FROM):
    return read_page(Page(page(shown + body, url=URL + choice)))


@pytest.mark.parametrize(
    "variants", [group(), group(None), woocommerce(), magento(), magento(False), shopify()]
)
@pytest.mark.parametrize("parent", [PARENT, script(product(sku="K", offers=offer(40)))])
def test_the_first_can_be_bought_and_the_parent_is_no_offer(parent, variants):
    found = read(parent + variants).keep_selected().offers
    assert table(found) == [("L", 55, "InStock"), ("S", 40, "OutOfStock"), ("M", 60, "InStock")]
    assert {(one.full_name, one.currency) for one in found} == {
        (f"{NAME} - {size}", "GBP") for size in "SML"
    }


@pytest.mark.parametrize(
    ("variants", "choice"),
    [
        (group(), "?variant={size}1&utm_source=x"),
        (group("?colour=red&size={size}"), "?size={size}"),
        (group("#{size}"), "#{size}"),
        (group(None), "?sku=K-{size}"),
        (group(None), "?size={size}"),
        (group(None), "?groesse={size}&utm_medium=l&q=m"),
        (group(None), "?options[size]={size}"),
        (group(None), "#/3-taille-{size}"),
        (group(None), "/K-{size}.html"),
        (group(None) + menu(), "?groesse={child}"),
        (group("?v={size}#offer").replace('"url"', '"@id"'), "?v={size}"),
        (menu(), "?groesse={child}"),
        (woocommerce(), "?attribute_pa_size={size}"),
        (magento(), "#93=5{child}"),
        (magento(), "?size=5{child}"),
        (shopify(), "?variant={id}"),
    ],
)
def test_an_address_gives_its_variants_price_and_stock(variants, choice):
    for place, (size, price, has) in enumerate(SIZES):
        asked = choice.format(size=size, child=7 + place, id=101 + place)
        found = read(PARENT + variants, asked)
        assert table(found.offers[:1]) == [(size, price, stock(has))]
        assert found.keep_selected().offers == found.offers[:1]


@pytest.mark.parametrize("variants", [woocommerce(), magento(), shopify()])
def test_each_variants_address_selects_it(variants):
    for listed in read(PARENT + variants).offers:
        (selected,) = read(PARENT + variants, listed.url.removeprefix(URL)).offers
        assert selected == listed


@pytest.mark.parametrize(
    ("variants", "choice"),
    [(group(), "?variant=9"), (woocommerce(), "?attribute_pa_size=xl"), (shopify(), "?variant=9")],
)
def test_a_variant_that_is_gone_is_not_replaced_by_another(variants, choice):
    found = read(PARENT + variants, choice).keep_selected()
    assert (found.kind, found.offers) == ("no such variant", [])


def test_a_range_is_no_price_for_a_selected_variant():
    (found,) = read(PARENT + woocommerce(False), "?attribute_pa_size=m").offers
    assert (found.price, "range" in found.doubt) == (None, True)
    assert read(PARENT + woocommerce(False)).offers[0].price == 40
    assert read(PARENT, "?variant=2", "<p class=price>£60.00</p>").offers[0].price == 60


def test_variants_of_unknown_stock_are_listed_only_when_selected():
    assert table(read(PARENT + shopify(False)).offers) == [(None, 40, "InStock")]
    assert table(read(PARENT + shopify(False), "?variant=102").offers) == [("M", 60, None)]


def test_markup_of_the_default_variant_does_not_speak_for_the_selected_one():
    default = product(sku="K-S", offers=offer(40, availability="OutOfStock", url="?variant=1"))
    (found,) = read(script(default), "?variant=2", f"<div><p>£60.00</p></div>{BUY}").offers
    assert (found.price, found.availability, found.sku) == (60, None, None)
    assert found.url == f"{URL}?variant=2"


def test_the_default_variants_price_and_notice_do_not_overrule_the_selected_one():
    in_stock = group().replace("OutOfStock", "InStock")
    found = read(in_stock, "?variant=M1", "<p class=price>£40.00</p><p class=stock>Sold out</p>")
    assert table(found.offers[:1]) == [("M", 60, "InStock")]


@pytest.mark.parametrize("shown", ["72.00", "48.00"])
def test_tax_that_the_page_adds_to_one_variant_is_added_to_all(shown):
    found = read(group(), "?variant=M1", f"<p class=price>£{shown}</p>{BUY}").offers
    assert [one.price for one in found] == [72, 48, 66]


def test_a_range_in_the_list_of_offers_is_left_out():
    offers = [RANGE, offer(55, name="Large", sku="L"), offer(60, name="Tall", sku="T")]
    found = read(script(product(offers=offers))).offers
    assert table(found) == [("Large", 55, None), ("Tall", 60, None)]


def test_labels_follow_the_order_of_the_group():
    variants = [{"color": "Blue", "size": size, "offers": offer(sku=size)} for size in "SM"]
    marked = {"@type": "ProductGroup", "name": NAME, "hasVariant": variants}
    assert read(script(marked)).offers[0].variant == "S / Blue"
    marked["variesBy"] = ["https://schema.org/color", "https://schema.org/size"]
    assert read(script(marked)).offers[0].variant == "Blue / S"


@pytest.mark.parametrize(
    "option",
    [
        '<li class="size {0}"><a href="#">{2} l <b class=price>£{2}9.00</b></a></li>',
        "<label><input type=radio name=s {1}> {2} l <b class=price>£{2}9.00</b></label>",
        "<input type=radio {1}><label>{2} l <s>£99.00</s> <b class=price>£{2}9.00</b></label>",
    ],
)
def test_of_options_with_a_price_each_the_chosen_one_counts(option):
    states = [("", "", 1), ("", "", 2), ("is-selected", "checked", 3)]
    options = "".join(option.format(*state) for state in states)
    (found,) = read_product(page(f"<div>{options}</div>{BUY}"))
    assert found.price == money("39.00")


KEYS = ["attributes", "options", "id", "price", "display_price", "products", "93", "available"]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-5, 99) | st.sampled_from(["", "7", "é="]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(JSON)
def test_data_of_any_shape_leaves_an_offer(data):
    config = dict.fromkeys(("attributes", "optionPrices", "index", "salable"), data)
    scripts = json.dumps({"spConfig": config}), json.dumps({"price": 1, "variants": data})
    for body in (woocommerce([data]), *(f"<script>{text}</script>" for text in scripts)):
        assert read(PARENT + body).offers


def test_a_drop_down_list_gives_variants_only_with_whole_prices():
    assert table(read(menu()).offers)[0] == ("L", 55, "InStock")
    for other in (menu(sign="+"), menu("qty"), menu().replace("£", "£1")):
        assert [found.variant for found in read(other).offers] == [None]
