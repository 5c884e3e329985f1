"""The example descriptions. Their shops are never fetched."""

import pytest

from sitespiders import InputError, extract
from sitespiders.description.catalog import Catalog
from sitespiders.description.shipped import shipped_folder
from sitespiders.extraction.page_links import find_next_links
from sitespiders.page.document import Page
from tests.learning.shop_pages import page


def test_the_example_description_reads_its_shops_markup(tmp_path):
    book = """<li><article class="product_pod"><a href="odd-tides_7/index.html">
        <img src="../media/7.jpg" alt="Odd Tides of the North"></a>
        <h3><a href="odd-tides_7/index.html" title="Odd Tides of the North">Odd Tides ...</a></h3>
        <p class="price_color">£21.40</p><p class="instock availability">In stock</p>
        </article></li>"""
    description = Catalog(tmp_path).load("books-toscrape")
    response = page(
        book + '<li class="next"><a href="page-2.html">next</a></li>', description.qhandl
    )
    [offer] = extract(description, response)
    assert (offer.name, str(offer.price), offer.availability) == (
        "Odd Tides of the North",
        "21.40",
        "InStock",
    )
    assert find_next_links(description, Page(response)) == [description.qhandl.replace("-1", "-2")]


def test_an_example_is_searched_only_when_named(tmp_path):
    assert "books-toscrape" not in Catalog(shipped_folder()).paths()
    with pytest.raises(InputError, match="there are no descriptions"):
        Catalog(tmp_path).select()
