"""A working buy button in place of a sold-out notice says that the product is back."""

import pytest
from scrapy.http import HtmlResponse

from sitespiders import extract, load_description, read_product

URL = "https://shop.example/p/1"
BUY = "<button>Add to basket</button>"
FIELDS = {"name": {"css": "h1"}, "price": {"css": ".price"}, "availability": {"css": ".stock"}}


@pytest.mark.parametrize(
    ("html", "availability"),
    [
        ('<p class="stock">Sold out</p>', {"OutOfStock"}),
        (BUY, {"InStock"}),
        ('<input type="submit" value="In den Warenkorb">', {"InStock"}),
        ("<button disabled>Add to basket</button>", {None}),
        (f"<div hidden>{BUY}</div>", {None}),
        ("<button>Compare</button>", {None}),
        (f'<p class="renamed-stock">Sold out</p>{BUY}', {None, "OutOfStock"}),
        ("<button>Pre-order now</button>", {None, "PreOrder"}),
    ],
)
def test_rows_pages_and_the_product_reader(html, availability):
    product = f'<div class="one"><h1>Wexley Router</h1><p class="price">£79.00</p>{html}</div>'
    page = HtmlResponse(URL, body=f"<title>Wexley Router</title><body>{product}", encoding="utf-8")
    policies = (FIELDS, FIELDS | {"ROWS": {"css": ".one"}})
    found = [extract(load_description({"POLICY": {"/p/": x}}), page) for x in policies]
    assert {offer.availability for (offer,) in (*found, read_product(page))} <= availability
