import gzip
import json
import time

import pytest

from sitespiders.outcomes import Status
from tests.crawls import run
from tests.loopback import Reply


def product(name, *links, currency="EUR"):
    offer = {"@type": "Offer", "price": "12.50", "priceCurrency": currency}
    markup = json.dumps({"@type": "Product", "name": name, "offers": offer})
    return f'<script type="application/ld+json">{markup}</script><h1>{name}</h1>{hub(*links)}'


def hub(*links):
    return "".join(f'<a href="{link}">link</a>' for link in links)


def sitemap(kind, entry, *urls):
    listed = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    return f'<{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</{kind}>'


def test_one_address_with_its_affiliate_link(serve):
    server = serve({"/a": product("A", "/b", currency=None)})
    settings = {"AFFILIATE": '{"127.0.0.1": {"tag": "me"}}', "DEFAULT_CURRENCY": "sek"}
    result = run("product", settings, urls=f"{server.url}/a?utm_source=x&size=2", tag="you")
    (offer,) = result.offers
    assert (offer.site, offer.currency, offer.source) == ("127.0.0.1", "SEK", "json-ld")
    assert offer.url == f"{server.url}/a?size=2"
    assert offer.affiliate_url == f"{server.url}/a?size=2&tag=you"
    assert (len(server.pages), result.outcome.whole_queries) == (1, [])


def test_harvesting_to_a_depth(serve):
    server = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /account",
            "/": hub("/a", "/list", "/account", "/cart", "/logo.png", "/blog/1"),
            "/list": hub("/a", "/b"),
            "/a": product("A"),
            "/b": product("B", "/c"),
        }
    )
    result = run("product", urls=server.url, depth="2", exclude="/blog")
    assert (result.names, result.outcome.status) == (["A", "B"], Status.OK)
    assert sorted(visit.path for visit in server.pages) == ["/", "/a", "/b", "/list"]


def test_depth_counts_the_shortest_way_even_if_that_answers_last(serve):
    def slow(visit):
        deadline = time.monotonic() + 20
        while "/c" not in [seen.path for seen in server.pages] and time.monotonic() < deadline:
            time.sleep(0.01)
        return hub("/c")

    routes = {"/": hub("/slow", "/f"), "/f": hub("/g"), "/g": hub("/c"), "/c": hub("/a")}
    server = serve(routes | {"/slow": slow, "/a": product("A")})
    assert run("product", urls=server.url, depth=3).names == ["A"]


def test_a_ref_that_names_the_product_stays(serve):
    server = serve({"/p.php": lambda visit: product(f"Tea {visit.params['ref']}")})
    urls = [f"{server.url}/p.php?ref={number}" for number in (1, 2)]
    assert sorted(offer.url for offer in run("product", urls=urls).offers) == urls


def test_a_sitemap_index_with_a_packed_sitemap(serve):
    server = serve({"/a": product("A"), "/b": product("B"), "/about": "<h1>About us</h1>"})
    pages = sitemap("urlset", "url", *(server.url + path for path in ("/a", "/b", "/about")))
    packed = Reply(gzip.compress(pages.encode()), headers={"Content-Type": "application/gzip"})
    server.routes["/1.xml.gz"] = packed
    server.routes["/sitemap.xml"] = sitemap("sitemapindex", "sitemap", f"{server.url}/1.xml.gz")
    result = run("product", urls=f"{server.url}/sitemap.xml")
    assert (result.names, result.outcome.status) == (["A", "B"], Status.OK)


@pytest.mark.parametrize(
    ("page", "status", "cause"),
    [
        ("<h1>Page not found</h1>", Status.NO_PRODUCT, "soft 404"),
        ("<title>Just a moment...</title>", Status.BLOCKED, "bot wall"),
    ],
)
def test_a_page_with_no_product_says_what_it_was(serve, page, status, cause):
    outcome = run("product", urls=serve({"/": page}).url).outcome
    assert outcome.status == status
    assert cause in outcome.cause
