import pytest

from sitespiders.learning.shop_name import find_shop_name
from sitespiders.page.document import Page
from tests.extraction.product.pages import raw_page, script

TITLE = "<title>Startseite | Holtau Versand</title>"


@pytest.mark.parametrize(
    ("html", "name"),
    [
        (script({"@graph": [{"@type": "WebSite", "name": "Holtau"}]}), "Holtau"),
        (f"{TITLE}<a href=/>Startseite</a><a href=/>Holtau Versand</a>", "Holtau Versand"),
        (f'{TITLE}<a href=/><img alt="Holtau Versand Logo"></a>', "Holtau Versand"),
        (f"{TITLE}<a href=/>Startseite</a><a href=/b>Holtau Versand</a>", "shop.example"),
    ],
)
def test_a_shop_is_named_by_its_markup_or_its_logo(html, name):
    assert find_shop_name(Page(raw_page(html))) == name
