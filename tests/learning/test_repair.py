import json
from copy import deepcopy

import pytest
from scrapy.http import TextResponse

from sitespiders import extract, learn, load_description, repair
from sitespiders.description.yaml_writer import to_yaml
from sitespiders.extraction.page_links import find_next_links
from sitespiders.learning.listing import CannotLearn
from sitespiders.learning.repair import repair_description
from sitespiders.learning.samples import save_sample
from sitespiders.page.document import Page
from tests.learning.shop_pages import (
    BOT_WALL,
    KETTLES,
    NO_RESULTS,
    TEASERS,
    TOASTERS,
    URL,
    expected,
    page,
    plain_card,
    results,
    summary,
)

FIELDS = {
    "Rows": {"css": "li.result"},
    "PRODUCT": {"css": "h2.title"},
    "url": {"css": "h2 a::attr(href)"},
    "price": {"css": ".price"},
    "regular_price": {"css": "del"},
    "Maker": {"css": ".maker", "filter": [{"regex": "By (.*)"}]},
    "aisle": {"value": "kitchen"},
}
PAGER = '<a class="next" href="/search?q=kettle&amp;page=2">Next</a>'


def described(next=(("search", {"css": "a.next::attr(href)"}),), **fields):
    policy = {"search": FIELDS | fields}
    return load_description({"QHANDL": URL, "next": list(map(list, next)), "policy": policy})


def new_card(p):
    old = f'<span class="u8Wq1">£{p.old}</span>' if p.old else ""
    return f"""<div class="t5Yh2"><div>{old}<span class="r4Ed3">£{p.price}</span></div>
    <em class="f6Gb7">By {p.brand}</em><div><a href="/p/{p.slug}"><img src="/i/{p.slug}.jpg">
    <span class="n9Jk0">{p.name}</span></a></div></div>"""


def redesigned(items=KETTLES, **options):
    return results(items, new_card, box="div", after=PAGER.replace('"next"', '"z1X2c"'), **options)


def repaired(description, response):
    return repair_description(description, response, extract(description, results()))


def changed_keys(done):
    return [keys[-1] for keys, _ in done.changes]


@pytest.mark.parametrize("items", [KETTLES, TOASTERS, KETTLES[:1]])
@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"PRODUCT": {"css": ".maker"}},
        {"price": {"css": ".price", "filter": [lambda text: text.split()[-1]]}},
        {"Rows": {"regex": '(?s)<li class="result">.*?</li>'}},
    ],
)
def test_a_healthy_page_changes_nothing(items, fields):
    description, response = described(**fields), results(items, after=PAGER)
    assert repaired(description, response).changes == []
    assert repair(description, response) is description


def test_a_redesign_is_repaired_with_the_users_own_fields_and_spelling():
    description = described()
    written = deepcopy(description.written)
    done = repaired(description, redesigned())
    assert (done.before, summary(done.after)) == ([], expected(KETTLES))
    assert done.after[1].extra == {"Maker": "Brisk", "aisle": "kitchen"}
    assert done.changes[0][0] == ("policy", "search", "Rows")
    assert changed_keys(done) == ["Rows", "PRODUCT", "url", "price", "regular_price", "Maker", 1]
    assert find_next_links(done.description, Page(redesigned())) == [f"{URL}&page=2"]
    reloaded = load_description(done.description.written)
    assert summary(extract(reloaded, redesigned(TOASTERS))) == expected(TOASTERS)
    assert description.written == written


def test_without_known_values_it_learns_afresh_and_says_what_it_could_not_find():
    done = repaired(described(), redesigned(TOASTERS))
    assert summary(done.after) == expected(TOASTERS)
    assert done.description.written["policy"]["search"]["Maker"] == FIELDS["Maker"]
    assert any("Maker finds nothing" in doubt for doubt in done.doubts)


def test_only_the_broken_rule_changes_and_keeps_its_filter_and_default():
    name = {"css": "h2.title", "filter": [str.upper], "default": "?"}
    response = results(card=lambda p: plain_card(p).replace('"title"', '"heading"'), after=PAGER)
    done = repaired(described(PRODUCT=name), response)
    assert done.changes == [(("policy", "search", "PRODUCT"), name | {"css": ".heading"})]
    assert done.after[0].name == KETTLES[0].name.upper()
    assert done.confidence == 1


def test_a_filter_that_would_spoil_the_new_price_is_left_out():
    price = {"css": "::attr(data-cents)", "filter": [{"scale": -2}]}
    done = repair_description(described(price=price), results())
    assert summary(done.after) == expected(KETTLES)
    assert "filter of price" in done.doubts[0]


@pytest.mark.parametrize(
    "sale",
    [
        '<del><p class="price">£{old}</p></del><p class="deal">£{price}</p>',
        '<p class="price">£{old}</p><p class="price-now">£{price}</p>',
        '<p class="price">£{saving} off</p><p class="deal">£{price}</p>',
        '<p class="deal">£{price}</p>',
    ],
)
def test_a_rule_that_now_gives_another_amount_or_none_in_sale_rows_is_broken(sale):
    def layout(p):
        start = plain_card(p).partition('<p class="price">')[0]
        prices = p.old and sale.format(old=p.old, price=p.price, saving=p.old - p.price)
        return f"{start}{prices}</li>" if prices else plain_card(p)

    before_the_sale = results([p._replace(price=p.old or p.price, old=None) for p in KETTLES])
    description = described()
    done = repair_description(
        description, results(card=layout), extract(description, before_the_sale)
    )
    assert [offer.price for offer in done.after] == [p.price for p in KETTLES]


def test_rows_that_now_find_only_a_carousel_are_broken():
    teasers = f'<div class="carousel"><ul>{"".join(map(plain_card, TEASERS))}</ul></div>'
    description = repair(described(), redesigned(before=teasers))
    assert summary(extract(description, redesigned(before=teasers))) == expected(KETTLES)


def test_known_prices_settle_which_of_two_is_meant():
    def layout(p):
        other = f'<div><div><b class="c3V4b">£{p.price + len(p.name)}</b> {"x " * 50}</div></div>'
        return new_card(p._replace(old=None)).replace("<div>", other + "<div>", 1)

    description = repair(learn(results()), results(card=layout))
    assert summary(extract(description, results(TOASTERS, layout))) == expected(TOASTERS, False)


def test_the_sample_beside_a_file_is_used(tmp_path):
    file = tmp_path / "shop.yaml"
    file.write_text(to_yaml(described().written), encoding="utf-8")
    save_sample(load_description(file), results(), "kettle")
    first = extract(repair(load_description(file), redesigned()), redesigned())[0]
    assert (first.site, first.extra["Maker"]) == ("shop", "Aldon")


def test_node_paths_are_kept_while_they_work_and_replaced_when_not():
    fields = [["PRODUCT", "0.1.1.0.0.1", [4], [1]], ["PRICE", "0.1.1.0.0.3", [4], [1]]]
    description = load_description({"POLICY": [["search", fields]]})
    assert repaired(description, results()).changes == []
    done = repaired(description, redesigned())
    assert [keys for keys, _ in done.changes] == [("POLICY", 0, 1)]
    offers = extract(load_description(done.description.written), redesigned())
    assert [(offer.name, offer.price) for offer in offers] == [(p.name, p.price) for p in KETTLES]


def test_results_that_moved_to_another_address():
    moved = redesigned(url="https://shop.example/find?q=kettle")
    done = repaired(described(), moved)
    assert summary(extract(load_description(done.description.written), moved)) == expected(KETTLES)
    assert any("QHANDL" in doubt for doubt in done.doubts)


def test_links_to_product_pages_are_found_again():
    policy = {"search": FIELDS, "/p/": "auto"}
    follow = [["search", {"css": "h2.title a::attr(href)"}]]
    description = repair(load_description({"NEXT": follow, "POLICY": policy}), redesigned())
    assert find_next_links(description, Page(redesigned())) == [p.url for p in KETTLES]


def test_a_broken_pager_alone_is_repaired():
    response = results(after=PAGER.replace('"next"', '"go-next"'))
    assert repaired(described(), response).changes == [
        (("next", 0, 1), {"css": ".go-next::attr(href)"})
    ]


def as_json(rows, name, price, maker):
    items = [{name: p.name, "url": p.url, price: str(p.price), maker: p.brand} for p in KETTLES]
    return json.dumps({rows: items})


def test_json_keys_that_were_renamed():
    old, new = (
        TextResponse(URL, body=as_json(*keys), encoding="utf-8")
        for keys in (("items", "name", "price", "by"), ("hits", "title", "grossPrice", "from"))
    )
    fields = {"ROWS": "items[]", "name": "name", "url": "url", "price": "price", "maker": "by"}
    rules = {field: {"json": path} for field, path in fields.items()}
    description = load_description({"POLICY": {".": rules}})
    done = repair_description(description, new, extract(description, old))
    assert done.after == extract(description, old)
    assert changed_keys(done) == ["ROWS", "name", "price", "maker"]


def test_an_api_that_renamed_its_price_still_counts_in_cents():
    body = json.dumps([{"name": p.name, "cost": int(p.price * 100)} for p in KETTLES])
    price = {"json": "price", "filter": [{"scale": -2}]}
    description = load_description({"POLICY": {".": {"ROWS": {"json": "[]"}, "price": price}}})
    done = repair_description(description, TextResponse(URL, body=body, encoding="utf-8"))
    assert [offer.price for offer in done.after] == [p.price for p in KETTLES]


def test_products_that_moved_into_a_script():
    response = page(f"<script>state = {as_json('hits', 'title', 'price', 'by')}</script>")
    assert summary(repaired(described(), response).after) == expected(KETTLES, with_old=False)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (BOT_WALL, "bot wall"),
        (NO_RESULTS, "no results"),
        (page("<h1>No results</h1>"), "no results"),
        (page(f"<aside>{''.join(map(new_card, TEASERS))}</aside>"), "side"),
        (page('<div id="app"></div>'), "RENDER"),
    ],
)
def test_pages_without_results_are_refused(response, cause):
    with pytest.raises(CannotLearn, match=cause):
        repair(described(), response)
