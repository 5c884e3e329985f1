import pytest
from scrapy.http import HtmlResponse, Response

from sitespiders.page.diagnosis import is_bot_wall, is_soft_404, says_no_results
from sitespiders.page.document import Page

NEWSLETTER = "<form><input type=email><div class=g-recaptcha>Confirm you are human</div></form>"


def page(html):
    return HtmlResponse("https://shop.example/", body=html, encoding="utf-8")


@pytest.mark.parametrize(
    ("html", "is_wall"),
    [
        ("<title>Just a moment...</title><script>window._cf_chl_opt={}</script>", True),
        ("<title>Access Denied</title><h1>Access Denied</h1>Reference #18.2d", True),
        ("<title>Shop</title><h4>Enter the characters you see below</h4><input>", True),
        ("<script src='https://ct.captcha-delivery.com/c.js'></script>", True),
        ("<h1>Bitte bestätigen Sie, dass Sie ein Mensch sind</h1>", True),
        (f"<title>Shop</title><h1>Kettles</h1>{NEWSLETTER}", False),
        ("<title>Access Denied | Books</title><h1>Access Denied</h1>£8.99", False),
        ("<title>Access Denied | Books</title><h1>Access Denied</h1>CHF 9", False),
        ("<title>Access Denied</title><p>Reference x9KD41", True),
        ("<title>Shop</title><div id=app></div>", False),
    ],
)
def test_bot_walls(html, is_wall):
    assert is_bot_wall(page(html)) is is_wall


@pytest.mark.parametrize(
    ("html", "is_empty"),
    [
        ("<p>Your search returned no results.</p>", True),
        ("<p>No products were found matching your selection.</p>", True),
        ("<p>Sorry, we couldn’t find any matches</p>", True),
        ("<h1><b>0</b> Treffer</h1>", True),
        ("<p>Aucun résultat pour « x »</p>", True),
        ("<p>По вашему запросу ничего не найдено</p>", True),
        ("<p>There are no products.</p><p>Try again</p>", True),
        ("<p>There are no products in your cart.</p>", False),
        ("<p>Ni zadetkov</p>", True),
        ("<p>20 results</p><p>0 items in your basket</p>", False),
        ("<p>No results</p>" + "<p>Kettle £20</p>" * 30, False),
        ("<div class=autocomplete>No results</div>", False),
        ("<p hidden>No results</p><script>t = 'No results'</script>", False),
    ],
)
def test_empty_searches(html, is_empty):
    assert says_no_results(Page(page(html))) is is_empty


@pytest.mark.parametrize(
    ("html", "is_gone"),
    [
        ("<title>404 | Shop</title>", True),
        ("<h1>We can’t find that page</h1>", True),
        ("<h1>Seite nicht gefunden</h1>", True),
        ("<h1>Peugeot 404 model car</h1>", False),
        ("<h1>404 Brake Pads</h1>", False),
    ],
)
def test_soft_404s(html, is_gone):
    assert is_soft_404(Page(page(html))) is is_gone


def test_a_binary_response_is_none_of_them():
    response = Response("https://shop.example/", body=b"\x89PNG")
    assert not (
        is_bot_wall(response) or says_no_results(Page(response)) or is_soft_404(Page(response))
    )
