import itertools
import stat
import time
from decimal import Decimal

import pytest
from parsel import Selector

from sitespiders import load_description
from sitespiders.errors import InputError
from sitespiders.middlewares.cache.storage import FILE_NAME
from sitespiders.outcomes import Status
from sitespiders.runner.crawl import crawl
from tests.loopback import Reply

SETTINGS = {"ALLOW_PRIVATE": "127.0.0.1", "HISTORY_URL": "", "DOWNLOAD_DELAY": 0, "RETRY_TIMES": 0}
FRESH = {"HTTPCACHE_EXPIRATION_SECS": 0}
RULES = {"ROWS": {"css": "li"}, "name": {"css": "b"}, "price": {"css": "i"}}
ROBOTS = {"/robots.txt": Reply("User-agent: *\nAllow: /\n", headers={"Content-Type": "text/plain"})}
WALL = "<html><title>Just a moment...</title><body>Checking your browser</body></html>"


def listing(*names, price="9.50", more=""):
    rows = "".join(f"<li><b>{name}</b> <i>${price}</i> <u>$1.25</u></li>" for name in names)
    return f"<html><body><ul>{rows}</ul>{more}</body></html>"


def search(server, settings=None, query="tea", **keys):
    shop = {"QHANDL": f"{server.url}/s", "KEY": "q", "POLICY": {".": RULES}} | keys
    return crawl("site", SETTINGS | (settings or {}), query=query, sites=[shop])


def names(result):
    return [offer.name for offer in result.offers]


@pytest.fixture
def reads(monkeypatch):
    """The pages that were parsed, other than ROBOTS."""
    parsed, parse = [], Selector.__init__

    def counted(self, *args, **kwargs):
        parse(self, *args, **kwargs)
        if "User-agent" not in self.get():
            parsed.append(self)

    monkeypatch.setattr(Selector, "__init__", counted)
    return parsed


def test_a_repeated_search_asks_nothing_and_parses_nothing(serve, reads):
    sessions = itertools.count()

    def redirect(visit):
        target = f"/r?{visit.target.partition('?')[2]}"
        return Reply("", 302, {"Location": target, "Set-Cookie": f"id={next(sessions)}"})

    def results(visit):
        page = visit.params["p"]
        return listing(f"tea {page}") if page in "12" else Reply("Not found", 404)

    server = serve({"/s": redirect, "/r": results} | ROBOTS)
    first = search(server, PAGES="p")
    assert names(first) == ["tea 1", "tea 2"] and len(server.visits) == 7 and reads
    reads.clear()
    again = search(server, PAGES="p")
    assert again.offers == first.offers  # seen_at included
    assert again.outcomes[0].status == Status.CACHED
    assert again.outcomes[0].cached_at <= min(offer.seen_at for offer in again.offers)
    assert len(server.visits) == 7 and not reads


def test_an_old_page_is_revalidated_and_seen_anew(serve, reads):
    shop = {"price": "9.50"}

    def results(visit):
        tag = f'"{shop["price"]}"'
        if visit.headers["If-None-Match"] == tag:
            return Reply(b"", 304)
        return Reply(listing("tea", **shop), headers={"ETag": tag})

    server = serve({"/s": results} | ROBOTS)
    [first] = search(server).offers
    assert reads
    reads.clear()
    time.sleep(0.02)
    [confirmed] = search(server, {"HTTPCACHE_EXPIRATION_SECS": 0.01}).offers
    assert server.pages[1].headers["If-None-Match"] == '"9.50"' and not reads
    assert confirmed.price == first.price and confirmed.seen_at > first.seen_at
    assert search(server).offers == [confirmed] and len(server.pages) == 2
    shop["price"] = "8.00"
    assert search(server, FRESH).offers[0].price == search(server).offers[0].price == 8


@pytest.mark.parametrize(
    ("modified", "is_used"),
    [("Mon, 01 Jan 2024 10:00:00 GMT", True), ("Fri, 01 Jan 2100 10:00:00 GMT", False)],
)
def test_only_a_past_date_is_a_validator(serve, modified, is_used):
    server = serve({"/s": Reply(listing("tea"), headers={"Last-Modified": modified})})
    search(server)
    search(server, FRESH)
    assert ("If-Modified-Since" in server.pages[1].headers) == is_used


def test_a_new_redirect_carries_neither_validator_nor_time(serve):
    server = serve({"/s": Reply(listing("old"), headers={"ETag": '"1"'}), "/new": listing("new")})
    [old] = search(server).offers
    server.routes["/s"] = Reply("", 302, {"Location": "/new"})
    [new] = search(server, FRESH).offers
    assert new.name == "new" and new.seen_at > old.seen_at
    assert "If-None-Match" not in server.pages[-1].headers


def test_a_page_that_took_a_retry_is_kept(serve):
    server = serve({"/s": lambda visit: listing("tea") if server.pages[1:] else Reply("", 500)})
    assert search(server, {"RETRY_TIMES": 1}).offers == search(server).offers != []
    assert len(server.pages) == 2


def test_a_shop_that_is_down_is_not_answered_for(serve):
    server = serve({"/s": listing("tea")})
    search(server)
    server.routes["/s"] = Reply("Gone", 404)
    assert not search(server, FRESH).offers and not search(server).offers


@pytest.mark.parametrize(
    "fault",
    [
        Reply("Sorry", 500),
        Reply("Not found", 404),
        Reply(WALL),
        Reply(""),
        Reply('{"items": [{"na'),
        Reply(listing(*["tea"] * 100)),
        Reply(listing("te"), headers={"Content-Length": 900}),
        Reply("", 302, {"Location": "/wall"}),
        Reply("", 302, {"Location": "/s?q=tea"}),
        Reply('<html><meta http-equiv="refresh" content="0; url=/wall"></html>'),
    ],
    ids=lambda reply: f"{reply.status} {reply.body[:30]} {reply.headers}",
)
def test_faults_are_never_kept(serve, fault):
    server = serve({"/s": fault, "/wall": WALL})
    small = {"PAGE_MAX_BYTES": 1000}
    assert search(server, small).outcomes[0].status != Status.OK
    server.routes["/s"] = listing("tea")
    assert names(search(server, small)) == ["tea"]


def test_requests_that_differ_share_nothing(serve):
    server = serve({"/s": lambda visit: listing(f"visit {len(server.pages)}")})
    proxy = serve({"/s": listing("by proxy")})
    kinds = [
        {},
        {"METHOD": "POST"},
        {"METHOD": "POST", "query": "milk"},
        {"HEADERS": {"X-Store": "1"}},
        {"HEADERS": {"X-Store": "2"}},
        {"COOKIES": {"currency": "EUR"}},
        {"COOKIES": {"currency": "USD"}},
        {"HTTP_PROXY": proxy.url},
    ]
    found = [names(search(server, **kind))[0] for kind in kinds]
    assert len(set(found)) == len(kinds)
    assert [names(search(server, **kind))[0] for kind in kinds] == found


def test_a_page_that_depends_on_the_session_stays_with_its_query(serve):
    sessions = {}

    def first_page(visit):
        cookie = f"id={len(sessions)}"
        sessions[cookie] = visit.params["q"]
        page = listing(f"{visit.params['q']} 1", more='<a href="/next">next</a>')
        return Reply(page, headers={"Set-Cookie": cookie})

    server = serve(
        {"/s": first_page, "/next": lambda visit: listing(f"{sessions[visit.headers['Cookie']]} 2")}
    )
    assert names(search(server, query="tea")) == ["tea 1"]
    for query in ("tea", "milk", "tea", "milk"):
        found = search(server, query=query, NEXT=[["/s", "/next"]])
        assert names(found) == [f"{query} 1", f"{query} 2"]
    assert len(server.pages) == 4


def test_queries_share_a_page_that_needs_no_session(serve):
    server = serve({"/s": listing(more='<a href="/item">it</a>'), "/item": listing("tea")})
    for query in ("tea", "green tea"):
        found = search(server, query=query, NEXT=[["/s", "/item"]], POLICY={"/item": RULES})
        assert names(found) == ["tea"]
    assert [visit.path for visit in server.pages] == ["/s", "/item", "/s"]


def test_an_edited_parent_takes_effect_at_once(serve, tmp_path):
    server = serve({"/s": listing("tea")})
    (tmp_path / "child.yaml").write_text(f"EXTENDS: base\nQHANDL: {server.url}/s\nKEY: q\n")
    settings = SETTINGS | {"DESCRIPTIONS_DIR": str(tmp_path)}
    for tag, price in (("i", "9.50"), ("u", "1.25")):
        rule = f"{{regex: '(?:{'x' * 300})?<{tag}>(.*?)<'}}"
        (tmp_path / "base.yaml").write_text(f"POLICY: {{/s: {{price: {rule}}}}}")
        [offer] = crawl("site", settings, query="tea", sites="child").offers
        assert offer.price == Decimal(price)
    assert len(server.pages) == 1


def test_a_function_runs_every_time(serve):
    server, count = serve({"/s": listing("tea")}), itertools.count()
    rules = RULES | {"name": {"css": "b", "filter": lambda text: f"{text} {next(count)}"}}
    shop = load_description({"QHANDL": f"{server.url}/s", "POLICY": {".": rules}})
    found = [names(crawl("site", SETTINGS, sites=[shop])) for _ in range(2)]
    assert found == [["tea 0"], ["tea 1"]] and len(server.pages) == 1


def test_product_pages_are_read_again_for_another_currency(serve):
    data = '{"@type": "Product", "name": "Tea", "offers": {"price": "9.50"}}'
    server = serve({"/p": f'<html><script type="application/ld+json">{data}</script></html>'})
    for code in ("EUR", "SEK"):
        found = crawl("product", SETTINGS | {"DEFAULT_CURRENCY": code}, urls=f"{server.url}/p")
        assert found.offers[0].currency == code
    assert len(server.pages) == 1


def test_a_cached_private_page_is_still_refused(serve):
    server = serve({"/s": listing("tea")})
    search(server)
    assert search(server, {"ALLOW_PRIVATE": False}).outcomes[0].status == Status.REFUSED


def test_the_cache_is_private_and_can_be_turned_off(serve, tmp_path):
    server, folder = serve({"/s": listing("tea")}), tmp_path / "user-cache" / "sitespiders"
    search(server, {"HTTPCACHE_ENABLED": False})
    assert not folder.exists()
    search(server)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}
    assert modes == {"sitespiders": 0o700, FILE_NAME: 0o600}
    search(server, {"HTTPCACHE_ENABLED": False})
    assert len(server.pages) == 3


def test_a_useless_cache_fails_no_crawl(serve, tmp_path, caplog):
    server = serve({"/s": listing("tea")})
    (tmp_path / FILE_NAME).write_bytes(b"not a database " * 1000)
    for folder in (tmp_path / FILE_NAME / "below", tmp_path, tmp_path, tmp_path):
        assert names(search(server, {"HTTPCACHE_DIR": str(folder)})) == ["tea"]
    assert len(server.pages) == 3
    assert caplog.text.count("Going on without the cache") == 2


@pytest.mark.parametrize("name", ["HTTPCACHE_MAX_BYTES", "HTTPCACHE_EXPIRATION_SECS"])
def test_a_bad_setting_is_named(serve, name):
    with pytest.raises(InputError, match=name):
        search(serve({}), {name: "lots"})
