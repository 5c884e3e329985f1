import json

import pytest
from scrapy.http import HtmlResponse

from sitespiders.page.document import Page
from sitespiders.page.extent import find_extent

SEARCH = "https://shop.example/find?q=lamp"


def extent(body, **headers):
    text = body if isinstance(body, str) else json.dumps(body)
    return find_extent(Page(HtmlResponse(SEARCH, 200, headers, text.encode())), with_counts=True)


@pytest.mark.parametrize(
    ("body", "has_next"),
    [
        ('<a rel="nofollow Next" href="/more/7f3">›</a>', True),
        ('<link rel="next" href="?q=lamp&page=2">', True),
        ('<a href="/find?q=lamp&after=x9">Next »</a>', True),
        ('<a href="/find/seite/2">Nächste Seite</a>', True),
        ('<li class="pager-next"><a href="?start=24"><i></i></a></li>', True),
        ("<button>Load more</button>", True),
        ("<button>Show more products</button>", True),
        ({"items": [{}], "pageInfo": {"hasNextPage": True}}, True),
        ({"data": {"hits": [{}]}, "links": {"next": "/find?cursor=9"}}, True),
        ('<a rel="next" href="#">Next</a>', False),
        ('<li class="disabled"><a rel="next" href="?page=2">Next</a></li>', False),
        ('<a href="?delivery=next">Next day delivery</a>', False),
        ('<a href="?brand=next">Next Home</a><a href="/brands/next">Next</a>', False),
        ('<a rel="prev" href="?page=1">Previous</a>', False),
        ("<p>About our lamps <button>Show more</button>", False),
        ("<button hidden>Load more</button>", False),
        ({"items": [{"next": "week"}], "next": None, "has_more": False}, False),
    ],
)
def test_signs_of_a_next_page(body, has_next):
    assert bool(extent(body).next_pages) is has_next


@pytest.mark.parametrize(
    ("body", "results", "pages"),
    [
        ("<form>Found <b>43</b> results, showing <b>1</b> to <b>20</b>. Sort by</form>", 43, 0),
        ("<p>Showing 1–24 of 1,312 results</p>", 1312, 0),
        ("<p>Items <b>1</b> to <b>24</b> of <b>312</b></p>", 312, 0),
        ("<p>You've viewed 24 of 312 products</p>", 312, 0),
        ("<h1><span>312</span> results for “lamp”</h1>", 312, 0),
        ("<h1>Search results for “lamp” (312 products)</h1>", 312, 0),
        ("<div>Lamps <span>1.312 Treffer</span></div>", 1312, 0),
        ("<p>Affichage 1-12 de 40 article(s)</p>", 40, 0),
        ("<p>9000 products</p><p>1-24 of 312</p>", 312, 0),
        ("<p>312 Artikel gefunden</p>", 312, 0),
        ("<p>We found <b>312</b> matches for “lamp”</p>", 312, 0),
        ("<p>Il y a 312 articles.</p>", 312, 0),
        ('<p class="toolbar-amount"><span>312</span> Items</p>', 312, 0),
        ("<h1>Search results (312)</h1>", 312, 0),
        ("<p>全312件中 1～24件を表示</p>", 312, 0),
        ("<p>24 items</p><p>20 items for £10</p><h2>Reviews (58)</h2>", 0, 0),
        ("<p>Page 1 of 13</p>", 0, 13),
        ('<a href="?page=2">2</a><a href="?page=9">9</a><a href="?size=42">42</a>', 0, 9),
        ({"items": [{}], "meta": {"pagination": {"total": 312, "total_pages": 13}}}, 312, 13),
        ({"hits": {"total": {"value": 312}, "hits": [{}]}}, 312, 0),
        ("<p>Choose from over 10,000 products</p><p>5000 products in stock</p>", 0, 0),
        ("<p>4 of 5 stars</p><p>1 of 8</p><p>1-10 of 58 reviews</p>", 0, 0),
        ('<aside>312 products</aside><a href="/c">90 products</a><footer>70 products', 0, 0),
        ("<select><option>48 results</select><p>48 products per page</p>", 0, 0),
        ({"items": [{"total": 7}], "cart": {"total": 4999, "lines": [{}, {}]}}, 0, 0),
    ],
)
def test_stated_totals(body, results, pages):
    found = extent(body)
    assert (found.results, found.pages) == (results, pages)


def test_signs_in_headers():
    found = extent([{}], **{"Link": '</find?page=2>; rel="next"', "X-Total-Count": "312"})
    assert (found.next_pages, found.results) == (["https://shop.example/find?page=2"], 312)
