"""The JSON routes, over HTTP, with real crawls behind them."""

import gc
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import jsonschema
import pytest
from scrapy.crawler import Crawler

from sitespiders.middlewares.browser.chromium import CHROMIUM
from tests.crawls import ROWS, listing
from tests.loopback import Reply

PRODUCT = """<html><body><h1>Kettle</h1><script type="application/ld+json">{"@type": "Product",
"name": "Kettle", "offers": {"@type": "Offer", "price": "19.90", "priceCurrency": "EUR"}}
</script></body></html>"""


def ask(client, path, **params):
    """The answer's body, once it is known to be what the OpenAPI document promises."""
    response = client.get(path, params=params)
    document = client.get("/openapi.json").json()
    promise = document["paths"][path]["get"]["responses"][str(response.status_code)]
    schema = promise["content"]["application/json"]["schema"]
    jsonschema.validate(response.json(), schema | {"components": document["components"]})
    return response.json() | {"code": response.status_code}


def statuses(answer):
    return {site["site"]: site["status"] for site in answer["sites"]}


def names(answer):
    return sorted(offer["name"] for product in answer["products"] for offer in product["offers"])


def test_search_history_and_health(install, start, tmp_path):
    alder = install("alder", NAME="Alder", POLICY={"/search": ROWS | {"colour": {"value": "red"}}})
    install("birch", Reply("No", 403))
    client = start(HISTORY_URL=f"sqlite:///{tmp_path}/history.sqlite")
    assert [site["health"] for site in ask(client, "/api/sites")["sites"]] == [None, None]

    answer = ask(client, "/api/search", q="kettle")
    assert (statuses(answer), answer["partial"]) == ({"alder": "ok", "birch": "blocked"}, True)
    (offer,) = answer["products"][0]["offers"]
    assert (offer["price"], offer["shop"], offer["colour"]) == ("10.00", "Alder", "red")

    answer = ask(client, "/api/search", q="kettle", sites="alder")
    assert (statuses(answer), answer["partial"]) == ({"alder": "ok"}, False)
    assert [visit.path for visit in alder.visits] == ["/robots.txt", "/search", "/search"]

    good, bad = (site["health"] for site in ask(client, "/api/sites")["sites"])
    assert (good["status"], good["offers"], good["last_read_at"]) == ("ok", 1, good["at"])
    assert (bad["status"], bad["last_read_at"]) == ("blocked", None)
    for query in ("kettle", offer["url"]):
        (past,) = ask(client, "/api/history", q=query)["offers"]
        assert (past["url"], past["low"]) == (offer["url"], "10.00")


def test_an_answer_from_the_cache_says_nothing_of_the_shops_health(install, start):
    alder, client = install("alder"), start(HTTPCACHE_ENABLED=True)
    assert statuses(ask(client, "/api/search", q="kettle")) == {"alder": "ok"}
    alder.routes["/search"] = Reply("No", 403)
    assert statuses(ask(client, "/api/search", q="toaster")) == {"alder": "blocked"}
    before = ask(client, "/api/sites")
    answer = ask(client, "/api/search", q="kettle")
    assert (statuses(answer), answer["partial"]) == ({"alder": "cached"}, False)
    assert ask(client, "/api/sites") == before


def test_a_history_that_is_off_or_broken(install, start, tmp_path):
    install("alder")
    assert "HISTORY_URL" in ask(start(), "/api/history")["detail"]
    (tmp_path / "junk").write_text("not a database, by any means")
    client = start(HISTORY_URL=f"sqlite:///{tmp_path}/junk")
    assert ask(client, "/api/history")["code"] == 503
    answer = ask(client, "/api/search", q="kettle")
    assert names(answer) == ["kettle"]
    assert any("not recorded" in warning for warning in answer["warnings"])


def test_callers_pass_no_path_description_or_setting(install, start, tmp_path):
    shop, client = install("alder"), start()
    path = str(tmp_path / "sites" / "alder.json")
    for params, words in [
        ({}, "q: Field required"),
        ({"q": " "}, "empty"),
        ({"q": "k" * 201}, "limit is 200"),
        ({"q": "a\0b"}, "control character"),
        ({"q": ["a", "b"]}, "only once"),
        ({"q": "a", "sites": path}, "unknown site"),
        ({"q": "a", "sites": "alder,quillby"}, "unknown site 'quillby'"),
        ({"q": "a", "site": "alder"}, "did you mean sites?"),
        ({"q": "a", "ALLOW_PRIVATE": "1"}, "unknown parameter"),
    ]:
        answer = ask(client, "/api/search", **params)
        assert answer["code"] == 422
        assert words in answer["detail"]
    assert not shop.visits
    for query in (path, '["a", "b"]'):
        assert ask(client, "/api/search", q=query)["queries"] == [query]
        assert shop.pages[-1].params == {"q": query}


def test_descriptions_follow_their_files(install, start, tmp_path):
    client, folder = start(), tmp_path / "sites"
    assert "no site is installed" in ask(client, "/api/search", q="kettle")["detail"]
    shop = install("alder", CURRENCY="CAD")
    (folder / "child.yaml").write_text("EXTENDS: alder\n")
    (folder / "torn.yaml").write_text("NAME: Torn\nQHANDL: nonsense\n")
    answer = ask(client, "/api/search", q="kettle")
    assert statuses(answer) == {"alder": "ok", "child": "ok", "torn": "failed"}
    assert answer["currency"] == "CAD"
    assert ask(client, "/api/sites")["sites"][2]["error"].startswith("torn.yaml:2: ")
    assert statuses(ask(client, "/api/search", q="kettle", sites="torn")) == {"torn": "failed"}

    (folder / "alder.json").write_text((folder / "alder.json").read_text().replace("CAD", "AUD"))
    (folder / "torn.yaml").unlink()
    assert ask(client, "/api/search", q="kettle", sites="child")["currency"] == "AUD"
    assert [site["id"] for site in ask(client, "/api/sites")["sites"]] == ["alder", "child"]
    assert len(shop.pages) == 3


def test_a_slow_shop_is_named_and_keeps_its_rows(install, start, held):
    install("quick")
    install("hung", held)
    install("mute", routes={"/robots.txt": held})
    details = {f"/p/{name}": held for name in "abcd"}
    install("deep", listing(*"abcd"), details, NEXT=[["/search", "/p/"]])
    client = start(SERVE_TIMEOUT=1.5, TIMEOUT=60)
    answer = ask(client, "/api/search", q="kettle")
    expected = {"quick": "ok", "hung": "timed out", "mute": "timed out", "deep": "partial"}
    assert statuses(answer) == expected
    assert answer["sites"][0]["cause"] == "4 pages: the search timed out after 1.5 s"
    assert names(answer) == [*"abcd", "kettle"]


@pytest.mark.parametrize("path", ["/api/search", "/"])
def test_a_client_that_leaves_frees_its_slot(install, start, held, eventually, path):
    install("quick")
    install("hung", held)
    client = start(SERVE_MAX_SEARCHES=1, SERVE_TIMEOUT=60, TIMEOUT=60)
    with socket.create_connection(("127.0.0.1", client.base_url.port)) as line:
        line.sendall(f"GET {path}?q=kettle HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        assert held.asked.wait(30)
        refusal = client.get("/api/search?q=kettle")
        assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "1")
    eventually(lambda: client.get("/api/search?q=kettle&sites=quick").status_code == 200)
    assert ask(client, "/api/sites")["sites"][0]["health"] is None


def test_delay_holds_across_searches(install, start):
    shop, client = install("alder", DELAY=0.4), start(DOWNLOAD_DELAY_JITTER=0)
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda q: client.get(f"/api/search?q={q}").json(), "abc"))
    assert [answer["queries"] for answer in answers] == [["a"], ["b"], ["c"]]
    assert min(later.time - earlier.time for earlier, later in pairwise(shop.pages)) > 0.1


def test_remembered_robots_rules_still_forbid(install, start):
    shop = install("alder", routes={"/robots.txt": "User-agent: *\nDisallow: /search"})
    client = start()
    for _ in range(2):
        assert statuses(ask(client, "/api/search", q="kettle")) == {"alder": "robots.txt"}
    assert [visit.path for visit in shop.visits] == ["/robots.txt"]


def test_one_product_page(start, serve, tmp_path):
    private = serve({"/p": PRODUCT})
    shop = serve({"/p": PRODUCT, "/away": Reply("", 302, {"Location": f"{private.url}/p"})})
    shop.routes["/map.xml"] = f"<urlset><url><loc>{shop.url}/listed</loc></url></urlset>"
    client = start(ALLOW_PRIVATE=f"127.0.0.1:{shop.server_port}")
    (offer,) = ask(client, "/api/product", url=f"{shop.url}/p")["offers"]
    assert (offer["name"], offer["price"], offer["currency"]) == ("Kettle", "19.90", "EUR")

    answer = ask(client, "/api/product", url=f"{shop.url}/map.xml")
    assert (answer["status"], answer["cause"][:9]) == ("no product", "a sitemap")
    (tmp_path / "urls.txt").write_text(f"{shop.url}/listed")
    for url, code in {
        f"{private.url}/p": 403,
        f"{shop.url}/away": 403,
        f"{shop.url}/gone,{shop.url}/listed": 502,
        f"{shop.url}/p {shop.url}/listed": 422,
        str(tmp_path / "urls.txt"): 422,
        (tmp_path / "urls.txt").as_uri(): 422,
    }.items():
        assert ask(client, "/api/product", url=url)["code"] == code
    assert not private.visits
    assert "/listed" not in [visit.path for visit in shop.visits]


def test_a_rendered_site(install, start, chromium, eventually):
    page = f"<body><script>document.body.innerHTML = {json.dumps(listing('kettle'))}</script>"
    install("scripted", page, RENDER="li")
    assert names(ask(start(SERVE_TIMEOUT=60), "/api/search", q="kettle")) == ["kettle"]
    eventually(lambda: CHROMIUM._driver is None)


def test_searches_leave_no_crawler_behind(install, start, held, eventually, caplog):
    caplog.set_level("WARNING", "scrapy")  # pytest keeps records, and Scrapy's hold their spider

    def crawlers():
        gc.collect()
        return sum(type(thing) is Crawler for thing in gc.get_objects())

    install("quick")
    install("hung", held)
    client, before = start(SERVE_TIMEOUT=0.2), crawlers()
    for sites in ("quick", "hung") * 3:
        assert client.get(f"/api/search?q=kettle&sites={sites}").status_code == 200
    # Finished timers may hold the last one for a while.
    eventually(lambda: crawlers() <= before + 1)
