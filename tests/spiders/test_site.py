import json
import socket
import time
from decimal import Decimal
from itertools import pairwise

import pytest

from sitespiders import InputError
from sitespiders.outcomes import Status
from tests.crawls import ROWS, ask, listing, run, shop
from tests.loopback import Reply

DETAIL = {"sku": {"css": "#sku"}, "price": {"css": "#price"}}
WITH_DETAILS = {"NEXT": [["/search", "/p/"]], "POLICY": {"/search": ROWS, "/p/": DETAIL}}


def numbered(*pages):
    """Past its end, the shop repeats its last page."""
    return lambda visit: pages[min(int(visit.params.get("page", 1)), len(pages)) - 1]


def test_a_query_comes_out_as_offers(serve):
    server = serve({"/search": listing("a", "b", "a")})
    keys = {"NAME": "Tea", "HEADERS": {"x-key": "1"}, "COOKIES": {"region": "de"}}
    result = ask(shop(server, **keys), "grün & tea")
    offer, (visit,) = result.offers[0], server.pages
    assert result.names == ["a", "b"]
    assert (offer.query, offer.shop, offer.price) == ("grün & tea", "Tea", Decimal("10.00"))
    assert offer.seen_at.tzinfo
    assert (result.outcome.status, result.outcome.whole_queries) == (Status.OK, ["grün & tea"])
    assert visit.params == {"q": "grün & tea"}
    assert (visit.headers["X-Key"], visit.headers["Cookie"]) == ("1", "region=de")
    assert visit.headers["User-Agent"].startswith("sitespiders/")


def test_a_row_and_its_detail_page_make_one_offer(serve):
    server = serve({"/search": listing("a", "gone"), "/p/a": "<p id=sku>A1<p id=price>$9.00"})
    result = ask(shop(server, **WITH_DETAILS))
    assert sorted((o.name, o.sku, o.price) for o in result.offers) == [
        *[("a", "A1", 9), ("gone", None, 10)]
    ]
    assert (result.outcome.status, result.outcome.whole_queries) == (Status.PARTIAL, [])
    assert [page.url for page in result.outcome.failed_pages] == [f"{server.url}/p/gone"]


def test_variants_that_share_a_page_keep_their_own_prices(serve):
    rows = '<li><a href="/p/a">250 g</a><b>$4</b><li><a href="/p/a">1 kg</a><b>$12</b>'
    server = serve({"/search": rows, "/p/a": "<p id=price>$4"})
    result = ask(shop(server, **WITH_DETAILS))
    assert sorted((o.price, o.name) for o in result.offers) == [(4, "250 g"), (12, "1 kg")]
    assert len(server.pages) == 2


def test_a_page_is_fetched_once_with_its_row_wherever_else_it_is_linked(serve):
    first = listing("a", "a", after='<a href="/p/b">tip</a><a href="/p/c">tip</a>')
    routes = {f"/p/{name}": "<p id=price>$8" for name in "abc"}
    server = serve({"/search": numbered(first, listing("b"))} | routes)
    result = ask(shop(server, PAGES="page", **WITH_DETAILS))
    assert (result.names, {offer.price for offer in result.offers}) == (["", "a", "b"], {8})
    assert sum(visit.path.startswith("/p/") for visit in server.pages) == 3


@pytest.mark.parametrize(
    ("page", "status"),
    [
        ("<h1>Page not found</h1>", Status.PARTIAL),
        (Reply("", 302, {"Location": "/search?q=other"}), Status.PARTIAL),
        ('<title>a</title><h1>a</h1><p class="price">$8.00<button>Add to cart', "layout changed"),
    ],
)
def test_a_row_outlives_a_detail_page_that_is_none(serve, page, status):
    server = serve({"/search": lambda visit: listing(visit.params["q"]), "/p/a": page})
    policy = {"/search": ROWS, "/p/": DETAIL | {"name": {"css": "h1"}}}
    result = ask(shop(server, **WITH_DETAILS | {"POLICY": policy}), "a")
    assert [(offer.name, offer.price) for offer in result.offers] == [("a", 10)]
    assert result.outcome.status == status


def test_rows_without_links_on_posted_pages(serve):
    server = serve({"/search": lambda visit: [{"p": min(json.loads(visit.body)["page"], 3)}] * 2})
    policy = {".": {"ROWS": {"json": "@"}, "price": {"json": "p"}}}
    result = ask(shop(server, BODY={"page": "{page}"}, POLICY=policy))
    assert sorted(offer.price for offer in result.offers) == [1, 1, 2, 2, 3, 3]


def test_headers_and_cookies_do_not_follow_a_redirect_off_the_site(serve):
    other = serve({"/search": listing("a")}, host="127.0.0.2")
    server = serve({"/search": Reply("", 302, {"Location": f"{other.url}/search"})})
    description = shop(server, HEADERS={"X-Key": "1"}, COOKIES={"key": "1"})
    assert ask(description, settings={"ALLOW_PRIVATE": True}).names == ["a"]
    assert (other.pages[0].headers["X-Key"], other.pages[0].headers["Cookie"]) == (None, None)


def test_a_page_that_reloads_itself_is_read(serve):
    page = f'<meta http-equiv="refresh" content="60">{listing("a")}'
    assert ask(shop(serve({"/search": page}))).names == ["a"]


def test_two_queries_that_reach_one_page_both_get_its_offers(serve, tmp_path):
    (tmp_path / "q.txt").write_text("tea\n\nkettle\ntea\n")
    server = serve({"/search": listing("a"), "/p/a": "<p id=sku>A1"})
    result = run(queries=tmp_path / "q.txt", sites=shop(server, **WITH_DETAILS))
    assert sorted((o.query, o.sku) for o in result.offers) == [("kettle", "A1"), ("tea", "A1")]


@pytest.mark.parametrize("end", [listing("c"), listing(), Reply("", 404), "<p>Try this: $5.00"])
@pytest.mark.parametrize("linked", [True, False])
def test_numbered_paging_ends_at_a_page_with_no_new_rows(serve, end, linked):
    server = serve({"/search": numbered(listing("a", "b"), listing("c"), end)})
    policy = {name: rule for name, rule in ROWS.items() if linked or name != "url"}
    result = ask(shop(server, PAGES="page", POLICY={".": policy}))
    assert (result.names, result.outcome.status) == (["a", "b", "c"], Status.OK)
    assert len(server.pages) == 3


def endless(visit):
    page = int(visit.params.get("page", 1))
    return listing(f"{page}a", f"{page}b", after=f'<a href="?page={page + 1}">next</a>')


@pytest.mark.parametrize("paging", [{"PAGES": "page"}, {"NEXT": [[".", "page="]]}])
def test_max_pages_and_the_limit_end_endless_paging(serve, paging):
    server = serve({"/search": endless})
    capped = ask(shop(server, MAX_PAGES=3, **paging)).outcome
    assert (capped.status, capped.offers, capped.whole_queries) == (Status.PARTIAL, 6, [])
    assert "MAX_PAGES" in capped.cause
    limited = ask(shop(server, **paging), limit="3").outcome
    assert (limited.offers, limited.pages, limited.whole_queries) == (3, 2, [])


def test_links_are_skipped_and_counted_by_reason(serve):
    other = serve({"/search": listing("far")})
    links = ["javascript:go()", "mailto:a@b.example", "/search?cart", f"{other.url}/search"]
    links += ["/search?page=2", "/search?page=2#top", "/search?utm_source=a&page=2"]
    first = listing("a", after="".join(f'<a class=n href="{link}">x</a>' for link in links))
    second = listing("b", after='<a class=n href="/search?page=3">x</a>')
    server = serve({"/search": numbered(first, second)})
    keys = {"NEXT": [[".", {"css": "a.n"}]], "EXCLUDE": "cart", "DEPTH": 1}
    result = ask(shop(server, **keys))
    assert result.names == ["a", "b"]
    assert {k.split("/")[-1]: n for k, n in result.stats.items() if "links/skipped" in k} == {
        "javascript": 1,
        "mailto": 1,
        "excluded": 1,
        "offsite": 1,
        "repeat": 2,
        "depth": 1,
    }
    assert "far" in ask(shop(server, OFFSITE="yes", HEADERS={"X-Key": "1"}, **keys)).names
    assert other.pages[0].headers["X-Key"] is None


def test_a_regex_finds_links_in_scripts(serve):
    script = r'<script>go("\/search?page=2")</script>'
    server = serve({"/search": numbered(listing("a", after=script), listing("b"))})
    assert ask(shop(server, NEXT=[[".", {"regex": r'go\("(.*?)"'}]])).names == ["a", "b"]


WALL = "<title>Just a moment...</title><h1>Verify you are human</h1>"


@pytest.mark.parametrize(
    ("routes", "status", "cause"),
    [
        ({"/search": "<p>No results for kettle. Try: $5.00"}, Status.NO_RESULTS, ""),
        ({"/search": "<p>Free shipping over $50</p><ul></ul>"}, Status.NO_RESULTS, "no rows"),
        ({"/search": {"items": []}}, Status.NO_RESULTS, ""),
        ({"/search": "<div>Kettle $5.00</div>"}, Status.LAYOUT_CHANGED, "a price"),
        ({"/search": {"goods": [{"price": 5}]}}, Status.LAYOUT_CHANGED, "prices"),
        ({"/search": "<div id=app></div><script src=a.js></script>"}, Status.FAILED, "RENDER"),
        ({"/search": "<aside>No matches</aside><p>$5.00"}, Status.LAYOUT_CHANGED, "a price"),
        ({"/search": "<p>We are down for maintenance"}, Status.FAILED, "out of order"),
        ({"/search": ""}, Status.FAILED, "empty"),
        ({"/search": WALL}, Status.BLOCKED, "bot wall"),
        ({"/search": Reply("", 403)}, Status.BLOCKED, "HTTP 403"),
        ({"/search": Reply("", 429, {"Retry-After": 9999})}, Status.BLOCKED, "stay away"),
        ({"/search": Reply("", 500)}, Status.FAILED, "HTTP 500"),
        ({"/search": Reply("", 302, {"Location": "/search"})}, Status.FAILED, "5 redirects"),
        ({"/search": Reply("", 302, {"Location": "file:///etc/passwd"})}, Status.REFUSED, "http"),
        ({"/search": lambda visit: time.sleep(1) or ""}, Status.TIMED_OUT, "0.4 s"),
        ({"/robots.txt": "User-agent: *\nDisallow: /search"}, Status.ROBOTS, "forbids"),
    ],
)
def test_a_shop_that_gives_nothing_says_why(serve, routes, status, cause):
    timeout = 0.4 if status == Status.TIMED_OUT else 10
    result = ask(shop(serve(routes)), settings={"TIMEOUT": timeout})
    assert (result.offers, result.outcome.status) == ([], status)
    assert cause in (result.outcome.cause or "")
    assert result.stats["sites/127.0.0.1/status"] == status


def test_a_closed_port(serve):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        address = f"http://127.0.0.1:{unused.getsockname()[1]}/search"
    assert "refused" in ask(shop(serve({}), QHANDL=address)).outcome.cause


def test_rows_that_lost_their_prices_are_a_changed_layout(serve):
    result = ask(shop(serve({"/search": listing("a", "b").replace("b>", "i>")})))
    assert (result.names, result.outcome.status) == (["a", "b"], Status.LAYOUT_CHANGED)


def test_a_function_that_raises_fails_its_page(serve):
    policy = ROWS | {"name": lambda row: 1 / 0}
    outcome = ask(shop(serve({"/search": listing("a")}), POLICY={".": policy})).outcome
    assert outcome.status == Status.FAILED
    assert "ZeroDivisionError" in outcome.cause


def test_robots_may_be_ignored(serve):
    server = serve({"/robots.txt": "User-agent: *\nDisallow: /", "/search": listing("a")})
    assert ask(shop(server, ROBOTS="ignore")).names == ["a"]
    assert len(server.visits) == 1


def test_the_delay_is_kept_and_varies(serve):
    server = serve({"/search": endless})
    ask(shop(server, PAGES="page", MAX_PAGES=8, DELAY=0.1))
    gaps = [after.time - before.time for before, after in pairwise(server.pages)]
    assert sum(gaps) >= 7 * 0.05
    assert len(gaps) == 7


def test_a_crawl_that_is_closed_waits_for_no_delay(serve):
    description = shop(serve({"/search": endless}), PAGES="page", DELAY=3600)
    outcome = ask(description, settings={"CLOSESPIDER_TIMEOUT": 2}).outcome
    assert (outcome.status, outcome.offers) == (Status.PARTIAL, 2)


def test_retry_after_is_honoured(serve):
    answers = iter([Reply("", 503, {"Retry-After": 1}), listing("a")])
    server = serve({"/search": lambda visit: next(answers)})
    assert ask(shop(server)).names == ["a"]
    assert server.pages[1].time - server.pages[0].time >= 1


def test_a_shop_with_a_backlog_holds_up_no_other(serve, tmp_path):
    fast = serve({"/search": numbered(listing("a"), listing("b"), listing("c"))})

    def slow_page(visit):
        deadline = time.monotonic() + 20
        while len(fast.pages) < 4 and time.monotonic() < deadline:
            time.sleep(0.01)
        return "<p id=sku>late" if len(fast.pages) < 4 else "<p id=sku>in time"

    names = [str(number) for number in range(12)]
    slow = serve({"/search": listing(*names)} | {f"/p/{name}": slow_page for name in names})
    fast_address = f"http://localhost:{fast.server_port}/search"
    sites = [
        shop(slow, TIMEOUT=30, **WITH_DETAILS),
        shop(fast, PAGES="page", QHANDL=fast_address, DELAY=0.05),
    ]
    result = ask(sites, settings={"CONCURRENT_REQUESTS": 4, "ALLOW_PRIVATE": True})
    assert {offer.sku for offer in result.offers} == {"in time", None}
    assert len(result.offers) == 15


def test_a_proxy_carries_robots_txt_too_and_its_password_stays_secret(serve, caplog):
    proxy = serve({"/search": listing("a")})
    address = proxy.url.replace("//", "//me:hunter2@")
    with caplog.at_level("DEBUG"):
        result = ask(shop(serve({}), HTTP_PROXY=address), settings={"LOG_LEVEL": "DEBUG"})
    assert result.names == ["a"]
    assert [visit.headers["Proxy-Authorization"] for visit in proxy.visits] == [
        "Basic bWU6aHVudGVyMg=="
    ] * 2
    assert "Crawled" in caplog.text
    assert "hunter2" not in caplog.text + repr(result)


def test_a_token_in_the_address_reaches_no_offer_outcome_or_log(serve, caplog):
    policy = {"ROWS": ROWS["ROWS"], "name": ROWS["name"]}
    server = serve({"/search": numbered(listing("a"), Reply("", 500))})
    keys = {"PARAM": {"api_key": "hunter2"}, "PAGES": "page", "POLICY": {".": policy}}
    with caplog.at_level("DEBUG"):
        result = ask(shop(server, **keys), settings={"LOG_LEVEL": "DEBUG"})
    assert (result.names, len(result.outcome.failed_pages)) == (["a"], 1)
    assert "hunter2" not in caplog.text + repr(result)


@pytest.mark.parametrize(
    ("arguments", "settings", "words"),
    [
        ({}, {}, "needs a query"),
        ({"query": "a", "site": "b"}, {}, "did you mean sites"),
        ({"query": "a", "limit": "many"}, {}, "limit must be a whole number"),
        ({"queries": "missing.txt"}, {}, "missing.txt: can't be read"),
        ({"query": "caf\udce9"}, {}, "charset"),
        ({"query": "a"}, {"RETRY_TIMES": "x"}, "RETRY_TIMES must be a number"),
        ({"query": "a"}, {"TIMEOUT": "-1"}, "TIMEOUT must be"),
        ({"query": "a"}, {"AFFILIATE": "a.fr=x"}, "AFFILIATE must be a mapping"),
        ({"query": "a"}, {"DESCRIPTION_FUNCTIONS": {"f": "no.such"}}, "can't load f"),
    ],
)
def test_bad_arguments_are_refused_before_any_request(serve, arguments, settings, words):
    server = serve({})
    with pytest.raises(InputError, match=words):
        run("site", settings, sites=shop(server), **arguments)
    assert server.visits == []


def test_a_catalogues_detail_pages_serve_every_query_that_fits_them(serve):
    routes = {"/p/lamp": "<p id=sku>W700<p id=price>$8", "/p/mug": "<p id=sku>M100"}
    server = serve(routes | {"/search": listing("lamp", "mug")})
    catalogue = shop(server, KEY=None, CATALOGUE=True, **WITH_DETAILS)
    result = run(queries=["lamp", "w700", "m100"], sites=catalogue)
    assert sorted((offer.query, offer.sku) for offer in result.offers) == [
        *[("lamp", "W700"), ("m100", "M100"), ("w700", "W700")]
    ]
    assert len(server.pages) == 3


def test_a_name_that_is_cut_short_is_completed_from_its_caption(serve):
    rows = """<li><a href=/p/1 title="Copper Kettle 2 l">Copper Ket…</a>
        <li><i><a href=/p/2><img alt="Steel Kettle"></a></i><a href=/p/2 class=n>Steel ...</a>
        <li><a href=/p/3 title="See more">And so on…</a>"""
    policy = ROWS | {"name": [{"css": "a.n"}, {"css": "a"}]}
    result = ask(shop(serve({"/search": rows}), POLICY={".": policy}))
    assert result.names == ["And so on…", "Copper Kettle 2 l", "Steel Kettle"]
