from decimal import Decimal

import pytest
from lxml.html import fragment_fromstring
from scrapy.http import HtmlResponse

from sitespiders.page.shown_price import page_currency, page_locale, price_of_element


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
    assert price_of_element(fragment_fromstring(f"<div>{inner}</div>")).amount == Decimal(amount)


def test_a_struck_element_gives_its_own_price():
    assert price_of_element(fragment_fromstring("<del><b>$60</b></del>")).amount == 60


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
    response = HtmlResponse(url, body=html, encoding="utf-8")
    assert (page_locale(response), page_currency(response)) == (locale, currency)
