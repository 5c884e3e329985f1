from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy.http import HtmlResponse, Response

from sitespiders import InputError, extract, learn, load_description
from sitespiders.learning.listing import CannotLearn, find_unique_css, learn_listing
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


def card(p, prices, extra=""):
    return f"""<div class="k9Xz1"><a href="/p/{p.slug}"><img src="/i/{p.slug}.jpg" alt="">
    <span class="q7Rt2">{p.name}</span></a><div class="zZ81p">{prices}</div>{extra}</div>"""


def sale_rows_differ(p):
    sale = f'<b class="old-price">£{p.old}</b><b class="special">£{p.price}</b>'
    return card(p, sale if p.old else f'<b class="amount">£{p.price}</b>')


def unmarked_old_price_first(p):
    old = f'<span class="a1B2c">£{p.old}</span>' if p.old else ""
    return card(p, f'{old}<span class="d3E4f">£{p.price}</span>')


def same_class_for_both(p):
    return card(p, "".join(f'<span class="d3E4f">£{x}</span>' for x in (p.old, p.price) if x))


def split_cents(p):
    whole, cents = str(p.price).split(".")
    old = f"<s>£{p.old}</s>" if p.old else ""
    return card(p, f"<span><sup>£</sup><b>{whole}</b><sup>{cents}</sup></span>{old}")


def cents_with_their_mark(p):
    whole, cents = str(p.price).split(".")
    old = f"<s>{p.old} GBP</s>" if p.old else ""
    return card(p, f'<p class="a1B2c">{whole}<span class="d3E4f">.{cents} GBP</span></p>{old}')


def total_on_a_button(p):
    old = f"<s>£{p.old}</s>" if p.old else ""
    return card(p, f"<b>£{p.price}</b>{old}<button>Add four (£{4 * p.price})</button>")


def price_range(p):
    old = f"<s>£{p.old}</s>" if p.old else ""
    return card(p, f"<b>£{p.price} – £{p.price + 5}</b> incl. VAT {old}")


def other_amounts_first(p):
    old = f"<p>Was £{p.old}</p><p>Save £{p.old - p.price}</p>" if p.old else ""
    others = f"<p>£{p.price / 12:.2f}/month</p><p>£{p.price / 2:.2f} per kg</p>"
    return card(p, f"{others}{old}<strong>£{p.price}</strong>", "<p>Delivery £3.95</p>")


def with_and_without_tax(p):
    net = p.price / Decimal("1.2")
    old = f"<del>£{p.old}</del>" if p.old else ""
    return card(p, f'<i class="m1N2o">£{net:.2f}</i><i class="p3Q4r">£{p.price}</i>{old}')


def members_pay_less(p):
    old = f"<del>£{p.old}</del>" if p.old else ""
    return card(p, f"<p>Members: <b>£{p.price - 2}</b></p><p><em>£{p.price}</em></p>{old}")


def sign_drawn_by_css(p):
    old = f'<span class="price-old">{p.old}</span>' if p.old else ""
    return card(p, f'{old}<span class="price">{p.price}</span>', "<span>4.5</span>")


def name_cut_short(p):
    shown = p.name if len(p.name) < 20 else p.name[:17] + "..."
    return plain_card(p).replace(f'">{p.name}<', f'" title="{p.name}">{shown}<')


def link_around_card(p):
    old = f"<s>£{p.old}</s>" if p.old else ""
    return f"""<a href="/p/{p.slug}"><div><p>{p.brand}</p><p>{p.name}</p>
    <p>Boils water, as the {p.brand} range has done for years. Comes in a box with a lead.</p>
    <p>£{p.price} {old}</p></div></a>"""


def price_in_no_box(p):
    old = f"<s>£{p.old}</s>" if p.old else ""
    return f'<div class="line"><a href="/p/{p.slug}">{p.name}</a> £{p.price} each {old}</div>'


def table_row(p):
    old = f"<strike>£{p.old}</strike>" if p.old else ""
    return f"""<tr><td>{len(p.name)}0{p.brand[0]}</td><td><a href="/p/{p.slug}">{p.name}</a></td>
    <td>{old}</td><td>£{p.price}</td><td><a href="/basket?add={p.slug}">Buy</a></td></tr>"""


@pytest.mark.parametrize(
    "layout",
    [
        plain_card,
        sale_rows_differ,
        unmarked_old_price_first,
        same_class_for_both,
        split_cents,
        cents_with_their_mark,
        total_on_a_button,
        price_range,
        other_amounts_first,
        with_and_without_tax,
        members_pay_less,
        sign_drawn_by_css,
        name_cut_short,
        link_around_card,
        price_in_no_box,
        table_row,
    ],
)
def test_rules_from_one_page_read_another(layout):
    box = "table" if layout is table_row else "div"
    description = learn(results(KETTLES, layout, box=box))
    other = results(TOASTERS, layout, box=box, url="https://shop.example/toasters/page/2")
    assert summary(extract(description, other)) == expected(TOASTERS)


def test_the_description_is_what_a_person_would_write():
    head = '<meta property="og:site_name" content="Kettle Corner">'
    listing = learn_listing(results(head=head, after='<a rel="next" href="?page=2">More</a>'))
    assert listing.written == {
        "NAME": "Kettle Corner",
        "QHANDL": URL,
        "METHOD": "PLAIN",
        "LOCALE": "en-GB",
        "CURRENCY": "GBP",
        "NEXT": [[".", {"css": 'a[rel="next"]::attr(href)'}]],
        "POLICY": {
            ".": {
                "ROWS": {"css": ".result"},
                "name": {"css": ".title"},
                "brand": {"css": ".maker", "filter": [{"substitute": [r"(?i)^by\b[\s:]*", ""]}]},
                "url": {"css": "a::attr(href)"},
                "price": {"css": ".price"},
                "regular_price": {"css": "del"},
                "image": {"css": "img::attr(src)"},
            }
        },
    }
    assert (listing.confidence, listing.doubts) == (1, [])


def test_stable_attributes_come_before_hashed_classes():
    def layout(p):
        return f"""<div class="x7Kq2" data-testid="card"><a href="/p/{p.slug}">
        <p class="Card_name__a8Zk1">{p.name}</p></a><p>Ships soon</p>
        <p class="j2Lm9" itemprop="price">£{p.price}</p></div>"""

    policy = learn(results(card=layout, box="div")).written["POLICY"]["."]
    assert policy["ROWS"] == {"css": '[data-testid="card"]'}
    assert policy["name"] == {"css": '[class*="Card_name__"]'}
    assert policy["price"] == {"css": '[itemprop="price"]'}


def test_a_sale_that_the_first_page_lacked_gives_no_old_price_as_the_price():
    def layout(p):
        amount = '<span class="price-amount">£{}</span>'.format
        both = f"<del>{amount(p.old)}</del><ins>{amount(p.price)}</ins>"
        return card(p, f'<p class="price">{both if p.old else amount(p.price)}</p>')

    description = learn(results([p for p in KETTLES if not p.old], layout))
    assert summary(extract(description, results(TOASTERS, layout))) == expected(TOASTERS, False)


@pytest.mark.parametrize(
    "strip",
    [
        '<div class="carousel"><ul>{}</ul></div>',
        "<aside><ul>{}</ul></aside>",
        "<section><h2>Customers also bought</h2><ul>{}</ul></section>",
        "<section><h2>Mugs for you</h2><ul>{}</ul></section>",
        '<div style="display: none"><ul>{}</ul></div>',
    ],
)
@pytest.mark.parametrize("where", ["before", "after"])
def test_a_longer_strip_of_the_same_cards_is_left_out(strip, where):
    response = results(**{where: strip.format("".join(map(plain_card, TEASERS)))})
    assert summary(learn_listing(response).offers) == expected(KETTLES)


def test_lines_of_a_grid_and_a_second_box_make_one_list():
    def lines(items):
        pairs = zip(items[::2], items[1::2], strict=True)
        return "".join(f"<ul>{plain_card(a)}{plain_card(b)}</ul>" for a, b in pairs)

    boxes = f'<div id="top">{lines(KETTLES[:2])}</div><div id="rest">{lines(KETTLES[2:])}</div>'
    assert summary(learn_listing(page(boxes)).offers) == expected(KETTLES)


def test_sold_out_rows_are_kept_without_a_price():
    def layout(p):
        gone = p.brand in ("Corvo", "Gallo")
        return card(p, '<b class="gone">Sold out</b>' if gone else f"<b>£{p.price}</b>")

    offers = learn_listing(results(card=layout)).offers
    assert [(offer.price, offer.availability) for offer in offers[1:3]] == [
        (KETTLES[1].price, None),
        (None, "OutOfStock"),
    ]


def test_lazy_images_are_read_from_their_real_address():
    def layout(p):
        return plain_card(p).replace("<img src", '<img src="/i/wait.gif" data-src')

    first = learn_listing(results(card=layout)).offers[0]
    assert first.image == f"https://shop.example/i/{KETTLES[0].slug}.jpg"


@pytest.mark.parametrize(
    ("url", "lang"), [("https://shop.example/s", "de"), ("https://shop.example.de/s", "en")]
)
def test_thousands_are_read_rightly_whatever_language_the_template_claims(url, lang):
    def layout(p):
        return card(p, f"{int(p.price) * 100:,} €".replace(",", "."))

    listing = learn_listing(results(card=layout, url=url, lang=lang))
    assert [offer.price for offer in listing.offers] == [int(p.price) * 100 for p in KETTLES]
    assert listing.written["CURRENCY"] == "EUR"


def two_prices(p):
    return card(p, f'<b class="a1B2c">£{p.price}</b><b class="d3E4f">£{p.price - 3}</b>')


def test_it_says_when_it_guessed_and_an_example_settles_it():
    response = results(card=two_prices)
    unsure = learn_listing(response)
    assert unsure.confidence < 0.7
    assert "several prices" in unsure.doubts[0]
    taught = learn_listing(response, {"name": "Brisk Glass Kettle", "price": "£31.50"})
    assert summary(taught.offers) == expected(KETTLES, with_old=False)
    assert taught.confidence > 0.9


def test_an_example_chooses_the_list_and_the_name():
    response = results(after=f"<aside><ul>{''.join(map(plain_card, TOASTERS))}</ul></aside>")
    listing = learn_listing(response, {"name": "By Jura"})
    assert [offer.name for offer in listing.offers] == [f"By {p.brand}" for p in TOASTERS]


@pytest.mark.parametrize(
    ("examples", "cause"),
    [
        ({"name": "Unheard-of Urn"}, "holds the example"),
        ({"price": "cheap"}, "can't be 'cheap'"),
        ({"colour": "red"}, "not 'colour'"),
    ],
)
def test_bad_examples_are_refused(examples, cause):
    with pytest.raises(InputError, match=cause):
        learn_listing(results(), examples)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (BOT_WALL, "bot wall"),
        (NO_RESULTS, "no results"),
        (page("<h1>Your search returned no results</h1>"), "no results"),
        (page('<div id="app"></div><script src="/app.js"></script>'), "RENDER"),
        (HtmlResponse(URL, body=b""), "RENDER"),
        (Response(URL, body=b"\x89PNG"), "neither HTML nor JSON"),
    ],
)
def test_a_page_without_a_list_is_refused_with_the_cause(response, cause):
    with pytest.raises(CannotLearn, match=cause):
        learn(response)


def test_no_results_in_a_search_box_is_not_believed():
    box = '<div class="search-dropdown">No results found</div>'
    assert len(learn_listing(results(TOASTERS, before=box)).offers) == len(TOASTERS)


def test_the_page_is_left_as_it_was_and_the_mapping_loads():
    response = results(before='<nav class="menu">No results</nav>', url="https://shop.example/")
    source = response.selector.get()
    description = learn(response)
    assert response.selector.get() == source
    assert extract(load_description(description.written), response) == extract(
        description, response
    )


_NAMES = st.sampled_from(["price", "a:b", "1x", 'q"t', "é", "w-1/2", "Card_x__9Zk1a", "--", "b\\"])
_TEXTS = st.sampled_from(
    ["", "£5", "£1,299.00", "Blue mug", "Red jug 2", "99", "<!-- c -->", "Next"]
)
_TREES = st.recursive(
    _TEXTS,
    lambda inner: st.builds(
        lambda tag, name, parts: (
            f"<{tag} class='{name}' href='/{len(parts)}'>{''.join(parts)}</{tag}>"
        ),
        st.sampled_from(["div", "a", "li", "s", "h2", "o:p", "x-card"]),
        _NAMES,
        st.lists(inner, max_size=4),
    ),
    max_leaves=25,
)


@settings(max_examples=60)
@given(_TREES, _TREES)
def test_any_markup_is_learnt_or_refused_and_has_selectors(one, other):
    response = page(f"<div>{one}<b>Tall vase</b></div><div>{one}{other}</div>")
    for element in response.selector.root.iter("*"):
        assert [match.root for match in response.css(find_unique_css(element))] == [element]
    try:
        assert learn_listing(response).offers
    except CannotLearn as error:
        assert "RENDER" in str(error)
