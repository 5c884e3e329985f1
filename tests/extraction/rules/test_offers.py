import json
from decimal import Decimal

import pytest
from itemadapter import ItemAdapter
from scrapy.http import HtmlResponse

from sitespiders import extract, load_description
from sitespiders.items import offer_key

URL = "https://www.shop.example/list/?q=tea&utm_source=x"


def offers(policy, body, encoding="utf-8", **keys):
    description = load_description({"POLICY": {"/list": policy}} | keys)
    body = body if isinstance(body, str | bytes) else json.dumps(body)
    return extract(description, HtmlResponse(URL, body=body, encoding=encoding))


def table(policy, body, *fields, **keys):
    adapters = map(ItemAdapter, offers(policy, body, **keys))
    return [tuple(None if o[name] is None else str(o[name]) for name in fields) for o in adapters]


def value(rule, body, field="Mine", **keys):
    found = table({field: rule}, body, field, **keys)
    return found[0][0] if found else None


def test_rows_with_alternatives_links_and_own_fields():
    policy = {
        "ROWS": {"css": "li"},
        "PRODUCT": {"xpath": "//h2"},
        "url": {"css": "a::attr(href)"},
        "Price": [{"css": ".sale"}, {"css": ".price"}],
        "regular_price": {"css": ".price"},
        "Colour": {"css": "i", "default": "plain"},
    }
    body = """<base href="/shop/"><ul>
        <li><h2>Assam</h2><a href="a?ref=x&v=1&v=2"></a><p class=sale>Sale!<p class=price>$4.20
        <li><h2>Sencha</h2><a href="javascript:x()"></a><p class=sale>$5<p class=price>$6<i>green
        <li></ul>"""
    assert table(policy, body, "site", "name", "url", "price", "regular_price", "Colour") == [
        ("shop.example", "Assam", "https://www.shop.example/shop/a?v=1&v=2", "4.20", None, "plain"),
        ("shop.example", "Sencha", "https://www.shop.example/list/?q=tea", "5", "6", "green"),
    ]


@pytest.mark.parametrize(
    ("rule", "body", "expected"),
    [
        ({"between": ["EAN:", "<", "|"]}, "<p>EAN: 12 &amp; 3 | x</p>", "12 & 3"),
        ({"between": ["<td>", "</td>"]}, "<td><b>bold</b> tea</td>", "bold tea"),
        ({"between": ["EAN:", "|"]}, "<p>EAN: never ends", None),
        ({"regex": r'data-id="(\d+)"'}, '<p data-id="7">', "7"),
        ({"css": "h2", "then": {"regex": r"\d+"}}, "<h2>Tea 500 g</h2>", "500"),
        ({"css": "h2", "then": {"regex": r"\d+"}}, "<h2>Tea</h2>", None),
        (
            {"css": "script", "then": {"json": "a[1]"}},
            "<script>var s = {a: [1, 'x']};</script>",
            "x",
        ),
        ({"xpath": "count(//p)"}, "<p><p>", "2"),
        ({"xpath": "//html/@lang"}, "<html lang=de>", "de"),
        ({"value": "010"}, "<p>", "010"),
        ({"css": "p::text"}, "<p> <b>x</b> tea</p>", "tea"),
        ({"call": lambda response: response.css("p")}, "<p>tea</p>", "tea"),
        (lambda response: response.url[:5], "<p>", "https"),
    ],
)
def test_each_kind_of_rule(rule, body, expected):
    assert value(rule, body) == expected


@pytest.mark.parametrize(
    ("filters", "text", "expected"),
    [
        ([{"strip": "*"}], "*a*", "a"),
        (["remove_whitespace"], "1 2 3", "123"),
        ([{"replace": ["a", None]}, "strip"], "a b", "b"),
        ([{"regex": r"#(\d+)"}, {"prefix": "<"}, {"suffix": ">"}], "no. #12", "<12>"),
        ([{"regex": "x"}, {"prefix": "p"}], "abc", None),
        ([{"substitute": [r"(\d)", r"[\1]", 1]}], "12", "[1]2"),
        ([{"query_parameter": "to"}], "/go?to=%2Fp%2F1#x", "/p/1"),
        ([{"map": {"Y": "yes"}}], "Y", "yes"),
        ([{"scale": -2}], "1299", "12.99"),
        ([str.upper], "tea", "TEA"),
    ],
)
def test_each_filter(filters, text, expected):
    assert value({"css": "p", "filter": filters}, f"<p>{text}</p>") == expected


def test_registered_functions():
    functions = {"shout": str.upper, "first": lambda row: row.css("b::text").get()}
    policy = {"ROWS": {"css": "p"}, "name": {"call": "first", "filter": "shout"}}
    description = load_description({"POLICY": {".": policy}}, functions)
    page = HtmlResponse(URL, body=b"<p><b>a</b><p><b>b</b>")
    assert [offer.name for offer in extract(description, page)] == ["A", "B"]


def test_a_section_cut_by_markers_and_split_by_others():
    policy = {
        "ROWS": {
            "between": ["<!--from-->", "<!--to-->"],
            "then": {"between": ["<hr>", "<hr>", "<p>"]},
        },
        "name": {"css": "b"},
        "price": {"between": ["costs", "!"]},
    }
    body = (
        "<hr><b>ad</b><!--from--><hr><b>A</b> costs £1! <hr><b>B</b> costs <i>£2</i>!<p><!--to-->"
    )
    assert table(policy, body, "name", "price", "currency") == [
        ("A", "1", "GBP"),
        ("B", "2", "GBP"),
    ]


CELLS = "<table><tr><td>a<td>1.00<tr><td>b<tr><tr><td>c<td>3.00</table><p>note"


@pytest.mark.parametrize(
    "policy",
    [
        {"name": "0.1.0.*.0", "price": "0.1.0.*.1", "Note": "0.1.1"},
        [["PRODUCT", "0.1.0.0.0", [3], [1], [9]], ["PRICE", "0.1.0.0.1", [3]], ["Note", "0.1.1"]],
    ],
)
def test_a_missing_node_shifts_nothing(policy):
    assert table(policy, CELLS, "name", "price", "Note") == [
        *[("a", "1.00", "note"), ("b", None, "note"), ("c", "3.00", "note")]
    ]


def test_node_paths_in_a_row_count_its_children():
    policy = {"ROWS": "0.1.0.*", "name": "0", "price": "1"}
    assert table(policy, CELLS, "name", "price") == [("a", "1.00"), ("b", None), ("c", "3.00")]


def test_json_numbers_are_not_read_by_the_locale():
    policy = {"ROWS": {"json": "items"}, "price": {"json": "p"}, "availability": {"json": "in"}}
    body = {
        "items": [{"p": 1.299, "in": True}, {"p": "1.299,00", "in": False}, {"p": 0, "in": True}]
    }
    assert table(
        policy, body, "price", "currency", "availability", LOCALE="de", CURRENCY="eur"
    ) == [*[("1.299", "EUR", "InStock"), ("1299.00", "EUR", "OutOfStock"), (None, None, "InStock")]]


@pytest.mark.parametrize(
    ("field", "html", "expected"),
    [
        ("price", "1 199€<sup>95</sup>", "1199.95"),
        ("price", "Call us", None),
        ("gtin", "4006381333931", "4006381333931"),
        ("gtin", "4006381333932", None),
        ("shipping", "Free delivery", "0"),
        ("shipping", "0,00 €", "0"),
        ("shipping", "Free delivery over $50", None),
        ("shipping", "+ $4.95 delivery", "4.95"),
        ("currency", "€", "EUR"),
    ],
)
def test_values_are_typed_by_their_field(field, html, expected):
    assert value({"css": "p"}, f"<p>{html}</p>", field) == expected


@pytest.mark.parametrize(
    ("rule", "body", "expected"),
    [
        ({"css": "p", "filter": "strip"}, "<p>1.199<sup>95</sup> €", "1199.95"),
        ({"css": "p", "filter": {"replace": ["Nur", ""]}}, "<p>Nur 19<sup>99</sup> €", "19.99"),
        ({"json": "p", "filter": "strip"}, {"p": 1.299}, "1.299"),
        ({"json": "p", "filter": [{"scale": -3}, {"suffix": " €"}]}, {"p": 12990}, "12.990"),
        ({"css": "meta::attr(content)"}, "<meta content=24.900>", "24.900"),
        ({"css": "i"}, "<del><i>20 €</i></del><ins><i>15 €</i></ins>", "15"),
    ],
)
def test_neither_a_filter_nor_the_locale_distorts_a_price(rule, body, expected):
    assert value(rule, body, "price", LOCALE="de-DE") == expected


def test_nested_slices_stay_aligned():
    body = "<div><b>X</b><ul><li><i>a</i><i>1</i><li><i>b</i></ul></div>"
    body += "<div><b>Y</b><ul><li><i>c</i><i>3</i></ul></div>"
    policy = {"brand": "0.1.*.0", "name": "0.1.*.1.*.0", "price": "0.1.*.1.*.1"}
    expected = [("X", "a", "1"), ("X", "b", None), ("Y", "c", "3")]
    assert table(policy, body, "brand", "name", "price") == expected


def test_tag_soup_around_the_rows():
    head = f"<head><!--{' ' * 5000}--><base href='/shop/'></head>"
    body = f"{head}<p>menu</html><li><h2><a href=a>A</a></h2>Preis:&nbsp;2 €<br></body></html>"
    policy = {"ROWS": {"css": "li"}, "url": {"css": "h2"}, "price": {"between": [":&nbsp;", "<"]}}
    assert table(policy, body, "url", "price") == [("https://www.shop.example/shop/a", "2")]


def test_encoding_overrules_the_page():
    body = "<p>чай</p>".encode("cp1251")
    assert value({"css": "p"}, body, ENCODING="windows-1251") == "чай"


def test_every_matching_entry_applies():
    policies = {"/list": {"name": {"css": "h1"}}, "q=": {"price": {"css": "b"}}, "no": {"sku": "0"}}
    page = HtmlResponse(URL, body=b"<h1>Tea</h1><b>$2</b>")
    (offer,) = extract(load_description({"POLICY": policies}), page)
    assert (offer.name, offer.price, offer.sku, offer.source) == ("Tea", 2, None, "rule")


def test_tax_and_shipping():
    policy = {"ROWS": {"css": "p"}, "price": {"css": "b"}, "shipping": {"css": "i"}}
    body = "<p><b>€9.99</b><p><b>€45</b><p><b>€1</b><i>€2</i>"
    charges = {"TAX": 19, "SHIPPING": {"cost": "4.90", "free_from": 50}}
    assert [(o.price, o.shipping, o.tax_added) for o in offers(policy, body, **charges)] == [
        (Decimal("11.89"), Decimal("4.90"), 19),
        (Decimal("53.55"), 0, 19),
        (Decimal("1.19"), 2, 19),
    ]


def test_identity_tells_rows_apart_and_ignores_the_price():
    policy = {"ROWS": {"css": "p"}, "name": {"css": "i"}, "price": {"css": "b"}}
    today = offers(policy, "<p><i>Tea</i><b>$1</b>" * 2)
    tomorrow = offers(policy, "<p><i>Tea</i><b>$2</b>" * 2)
    assert len(set(map(offer_key, today))) == 2
    assert list(map(offer_key, today)) == list(map(offer_key, tomorrow))


def list_prices(*shown):
    policy = {"ROWS": {"css": "li"}, "name": {"css": "b"}, "price": {"css": "p"}}
    body = "".join(f"<li><b>Tea {n}</b><p>{text}</p></li>" for n, text in enumerate(shown))
    return table(policy, body, "price", "regular_price")


@pytest.mark.parametrize(
    "shown", ["£25.00/month", "4 x £25.00", "£25.00 deposit", "Members £25.00", "Delivery £25.00"]
)
def test_a_row_with_only_another_kind_of_amount_has_no_price(shown):
    assert list_prices("£50.00", shown) == [("50.00", None), (None, None)]


@pytest.mark.parametrize("shown", ["<del>£40.00</del> See price in basket", "RRP £40.00"])
def test_a_row_with_only_an_old_price_has_no_price(shown):
    assert list_prices(shown) == [(None, "40.00")]
    assert list_prices("Now £5.00", shown) == [("5.00", None), (None, "40.00")]


def test_a_list_of_subscriptions_keeps_its_prices():
    found = list_prices("£9.00/month", "£12.00/month", "£3.00")
    assert [price for price, _ in found] == ["9.00", "12.00", "3.00"]


def test_a_rule_can_put_a_row_in_doubt():
    policy = {"ROWS": {"css": "li"}, "price": {"css": "b"}, "Doubt": {"css": "i"}}
    body = "<li><b>£3</b><i>Estimate</i></li><li><b>£4</b></li>"
    assert table(policy, body, "doubt") == [("Estimate",), (None,)]
