"""The reader takes its words from the language files."""

import pytest

from sitespiders import read_product
from sitespiders.extraction.product import read_page
from sitespiders.page.document import Page
from tests.extraction.product.pages import NAME, offer, page, product, script, tiles


@pytest.mark.parametrize(
    ("sku", "brand", "buy", "suggestions"),
    [
        ("Item no.", "Brand", "Add to my bag", "You may also like"),
        ("Art.-Nr.", "Marke", "In den Warenkorb", "Ähnliche Artikel"),
        ("Cikkszám", "Márka", "Kosárba", "Hasonló termékek"),
        ("Код товару", "Виробник", "Додати в кошик", "Схожі товари"),
        ("商品コード", "ブランド", "カートに入れる", "関連商品のご案内"),
    ],
)
def test_labels_buttons_and_headings(sku, brand, buy, suggestions):
    body = f"<p>{sku}: KT-17<p>{brand}: Fenwold</p><button>{buy}</button><h2>{suggestions}</h2>"
    (read,) = read_product(page(body + tiles(1)))
    assert (read.sku, read.brand, read.price) == ("KT-17", "Fenwold", None)


@pytest.mark.parametrize(
    "words", ["Price on request", "Kysy hintaa", "Ціна за запитом", "价格面议"]
)
def test_price_on_request(words):
    (read,) = read_product(page(f"<p>{words}</p>", script(product())))
    assert read.price is None


@pytest.mark.parametrize(
    ("name", "availability"),
    [
        (f"{NAME} (ausverkauft)", "OutOfStock"),
        (f"AGOTADO | {NAME}", "OutOfStock"),
        (f"{NAME} - Sold Out Tour Edition", "InStock"),
    ],
)
def test_a_sold_out_tag_on_the_name(name, availability):
    marked = script(product(offers=offer(availability="InStock")))
    assert read_product(page("<p>£34.50</p>", marked, name=name))[0].availability == availability


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("Puslapis nerastas", "soft 404"),
        ("404 - Seite fehlt", "soft 404"),
        ("Odmowa dostępu", "bot wall"),
        ("Dokážte, že nie ste robot", "bot wall"),
    ],
)
def test_pages_without_a_product(title, kind):
    assert read_page(Page(page(name=title))).kind == kind
