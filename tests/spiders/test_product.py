import gzip
import json
import time
from functools import partial

import pytest

from sitespiders import limits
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


def shown(name, price="£12.50", above="", below="<button>Add to basket</button>"):
    heading = f"<h1>{name}</h1>" if name else ""
    return (
        f'<title>{name}</title>{above}{heading}<p class="price">{price}</p><p>In stock</p>{below}'
    )


def test_one_product_is_one_offer_however_many_pages_show_it(serve):
    crumb = '<a href="/mug">Mug</a>'
    variants = '<a href="/pot-red">Pot, Red</a><a href="/pot-blue">Pot, Blue</a>'
    routes = {
        "/mug/reviews/add": shown("Mug", above=crumb, below=""),
        "/review?id=1": shown("Mug", above=f"<h2>{crumb}</h2>"),
        "/mug": shown("Mug"),
        "/mug?print=1": shown("Mug"),
        "/mug/large": shown("Mug", "£15.00", above=crumb),
        "/mug/lid": shown("Lid", above=crumb),
        "/tea/green-tea": product("Green Tea"),
        "/sale/green-tea": product("Green Tea"),
        "/pot": shown("Pot", below=variants),
        "/pot/reviews": shown("Pot", above='<a href="/pot">Pot</a>', below=""),
        "/pot-red": shown("Pot, Red"),
        "/pot-blue": shown("Pot, Blue", "£14.00"),
        "/item?id=1": shown("Spoon"),
        "/item?id=2": shown("Spoon"),
    }
    server = serve({link.partition("?")[0]: page for link, page in routes.items()})
    server.routes["/"] = hub(*(link for link in routes if link not in ("/pot-red", "/pot-blue")))
    result = run("product", {"CONCURRENT_REQUESTS_PER_DOMAIN": 1}, urls=server.url, depth=1)
    assert sorted(offer.url.removeprefix(server.url) for offer in result.offers) == [
        *("/item?id=1", "/item?id=2", "/mug", "/mug/large", "/mug/lid", "/pot-blue", "/pot-red"),
        "/tea/green-tea",
    ]
    given = [f"{server.url}/{folder}/green-tea" for folder in ("tea", "sale")]
    assert len(run("product", urls=given).offers) == 2


@pytest.mark.parametrize("start", ["/", "/robots.txt"])
def test_robots_txt_leads_to_a_text_sitemap_that_is_kept_elsewhere(serve, start):
    server = serve({"/": "<h1>Welcome</h1>"} | {f"/{n}": product(f"Tea {n}") for n in range(3)})
    other = serve({"/far": product("Far")})
    lines = [f"{server.url}/0", "", f"{server.url}/1 ", f"{other.url}/far", f"{server.url}/2"]
    listed = "\ufeff" + "\r\n".join(lines)
    other.routes["/list"] = Reply(listed.encode(), headers={"Content-Type": "text/plain"})
    server.routes["/robots.txt"] = f"User-agent: *\nDisallow: /cart\nSITEMAP: {other.url}/list"
    result = run("product", urls=server.url + start)
    assert (result.names, result.outcome.status) == (["Tea 0", "Tea 1", "Tea 2"], Status.OK)
    assert "-a offsite=true" in result.outcome.cause
    assert "/sitemap.xml" not in [visit.path for visit in server.visits]


def test_a_home_page_has_the_usual_sitemap_tried_unless_that_is_turned_off(serve):
    server = serve({"/": "<h1>Welcome</h1>", "/a": product("A")})
    assert "no sitemap was found" in run("product", urls=server.url).outcome.cause
    server.routes["/sitemap.xml"] = sitemap("urlset", "url", f"{server.url}/a")
    assert run("product", urls=server.url).names == ["A"]
    assert run("product", urls=server.url, sitemaps="false").outcome.status == Status.NO_PRODUCT


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_sitemap_may_be_larger_than_a_page_up_to_its_own_limit(serve, monkeypatch, pack):
    server = serve({f"/{n}": product(f"Tea {n}") for n in (1, 12)})
    body = f"{server.url}/1\n{' ' * 300_000}\n{server.url}/12".encode()
    server.routes["/map"] = Reply(pack(body))
    crawl = partial(run, "product", {"PAGE_MAX_BYTES": 1000}, urls=f"{server.url}/map")
    assert (crawl().names, crawl().outcome.status) == (["Tea 1", "Tea 12"], Status.OK)
    monkeypatch.setattr(limits, "SITEMAP_MAX_BYTES", len(body) - 1)
    assert (crawl().names, crawl().outcome.status) == (["Tea 1"], Status.PARTIAL)


def test_few_requests_wait_and_the_next_sitemap_is_fetched_only_in_its_turn(serve, monkeypatch):
    monkeypatch.setattr("sitespiders.spiders.product.MAX_WAITING", 3)
    server = serve({f"/{n}": product(f"Tea {n}") for n in range(9)})
    server.routes["/products.xml"] = sitemap(
        "urlset", "url", *(f"{server.url}/{n}" for n in range(9))
    )
    children = (f"{server.url}/{name}.xml" for name in ("posts", "products"))
    server.routes["/index.xml"] = sitemap("sitemapindex", "sitemap", *children)
    whole = run("product", urls=f"{server.url}/index.xml")
    assert (len(whole.offers), server.pages[-1].path) == (9, "/posts.xml")
    limited = run("product", urls=f"{server.url}/index.xml", limit=2)
    assert (len(limited.offers), limited.outcome.cut_off) == (2, True)
    assert limited.stats["scheduler/enqueued"] <= 7
