import weakref
from decimal import Decimal

import pytest
from scrapy.http import HtmlResponse, Response, TextResponse, XmlResponse

from sitespiders.page.document import Page
from sitespiders.page.shown_text import get_text
from sitespiders.prices.roles import Role


def build(html, url="https://shop.example/"):
    return Page(HtmlResponse(url, body=html, encoding="utf-8"))


def read_first_element(html):
    page = build(html)
    return page.tag_finder.read_element(page.root.find("body")[0])


@pytest.mark.parametrize(
    ("inner", "amount"),
    [
        ("1 199€<sup>95</sup>", "1199.95"),
        ("€ 43<sup>95</sup>", "43.95"),
        ("<b>1.299</b><sup>95</sup> €", "1299.95"),
        ("<span>1.299</span><span>,95 €</span>", "1299.95"),
        ("<span>12</span><span>,</span><span>50</span> zł", "12.50"),
        ("<span>12,</span><sup>-</sup>", "12"),
        ("<sup>$</sup><span>12</span><span class=cents>50</span>", "12.50"),
        ("<span class=sr-only>$1,299.99</span><i>$</i><i>1,299<i>.</i></i><i>99</i>", "1299.99"),
        ("<span>$229.99</span><div>$229<sup>99</sup></div>", "229.99"),
        ("$<!-- -->19<!-- -->.<!-- -->99", "19.99"),
        ("<i>£5</i><!-- --><i>99<!-- --></i>", "5.99"),
        ("$43<sup>1</sup>", "43"),
        ("<span>60 €</span> <span>45 reviews</span>", "60"),
        ("<span>Size 42</span> <span>199 €</span>", "199"),
        ("<span>1</span> <span>299 €</span>", "1299"),
        ("<del>60 €</del><ins>45 €</ins>", "45"),
        ("<span>60 €</span><span>45 €</span>", "45"),
        ("<span class=old-price>$9</span> $12", "12"),
        ("<span class=tileOldPrice>$9</span> $12", "12"),
        ("<span style='text-decoration: line-through'>$60</span> $45", "45"),
        ("<span hidden>$1</span><script>p = '$2'</script>$45", "45"),
        ("<s>$60</s>", "60"),
    ],
)
def test_reads_an_element_as_it_is_shown(inner, amount):
    assert read_first_element(f"<div>{inner}</div>").amount == Decimal(amount)


def test_a_struck_element_gives_its_own_price():
    assert read_first_element("<del><b>$60</b></del>").amount == 60


@pytest.mark.parametrize(
    ("url", "html", "locale", "currency"),
    [
        ("https://shop.example/", "<html lang=de-CH>", "de-CH", None),
        (
            "https://shop.example/",
            "<html lang=en><meta property=og:locale content=en_CA>",
            "en-CA",
            None,
        ),
        ("https://shop.com.au/", "<html lang=en-US>", "en-AU", "AUD"),
        ("https://shop.io/", "<html lang=en>", "en", None),
        ("https://shop.de/", "<meta itemprop=priceCurrency content=chf>", "und-DE", "CHF"),
        ("https://shop.example/", '<script>S.currency = {"active":"NZD"}</script>', None, "NZD"),
        (
            "https://shop.example/",
            '<script>[{currency:"USD"},{currency:"EUR"}]</script>',
            None,
            None,
        ),
    ],
)
def test_what_a_page_reveals(url, html, locale, currency):
    page = build(html, url)
    assert (page.locale, page.currency) == (locale, currency)


@pytest.mark.parametrize(
    "html",
    [
        "<title>Shop</title><main><h1>One</h1></main>two<p>three",
        "<html><head><title>Shop</title><header>One</header><main><p>two</main><div>three</div>",
        "<title>Shop</title><shop-app>One two</shop-app> three",
        "<title>Shop</title><body><p>One</body><p>two</html><p>three",
    ],
)
def test_the_body_is_where_a_browser_has_it(html):
    page = build(html)
    assert (page.title, get_text(page.root.find("body"))) == ("Shop", "One two three")


def test_pages_of_one_response_share_a_tree_that_is_freed_with_it():
    response = HtmlResponse("https://shop.example/", body=b"<p>tea")
    assert Page(response).root is Page(response, locale="de").root
    tree = weakref.ref(Page(response).root)
    del response
    assert tree() is None


@pytest.mark.parametrize("body", [b"", b"12", b"null", b'{"a": "<p>"}', b"\0\1"])
@pytest.mark.parametrize("kind", [Response, TextResponse, HtmlResponse, XmlResponse])
def test_any_response_is_a_page(kind, body):
    page = Page(kind("https://shop.example/", body=body))
    assert (page.title, page.meta, page.get_price_tags(page.root)) == ("", {}, ())


def test_a_price_tag_has_the_evidence_of_its_words_and_its_markup():
    page = build(
        "<style>.box .gone { text-decoration: line-through }</style><div class=box>"
        "<p><b class=gone>£40</b><p class=price>Now £30<p class=cashback><b>£5</b><p hidden>£20"
    )
    evidence = [
        (tag.amount, tag.role, tag.named_role, tag.is_struck, tag.is_hidden_in(page.root))
        for tag in page.get_price_tags(page.root)
    ]
    assert evidence == [
        (40, None, None, True, False),
        (30, Role.CURRENT, None, False, False),
        (5, None, Role.SAVING, False, False),
        (20, None, None, False, True),
    ]


@pytest.mark.parametrize(
    ("label", "is_label"),
    [
        ("<a href=/1>Zenit X2 Camera (Used)</a>", False),
        ("<a href=/1>Zenit X2 Camera</a> Used:", True),
        ("<a href=/1#used>Buy used</a>", True),
    ],
)
def test_the_end_of_a_name_is_no_label_of_a_price(label, is_label):
    body = f"<div>{label} <span class=price>£60.00</span></div>"
    page = Page(HtmlResponse("https://shop.example/", body=body, encoding="utf-8"))
    (tag,) = page.tag_finder.find_in_tree(page.root)
    assert (tag.role_nearby == "second hand") == is_label
