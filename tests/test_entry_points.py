"""The command line, Python, the server and Scrapyd give the same offers and the same verdict."""

import json
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

import sitespiders
from sitespiders.formats.feed_values import offer_to_record
from sitespiders.runner.crawl import crawl
from tests.crawls import ROWS, listing, shop
from tests.loopback import Reply
from tests.middlewares.trade_shop import PASSWORD, TradeShop
from tests.own_project import run_scrapy, write_project
from tests.scrapyd.nodes import Scrapyd, configure, deploy, wait_until

SETTINGS = {"ALLOW_PRIVATE": "127.0.0.1", "DOWNLOAD_DELAY": 0, "HTTPCACHE_ENABLED": False}
LONG_NAME = "x" * 2_500
# The listings say 10.00, so 99.00 shows that a row's own page was read.
SEARCH_OFFERS = {("paged", f"Lamp {n}", "99.00") for n in range(6)} | {("long", "Lamp L", "99.00")}
SEARCH_OFFERS |= {("trade", f"lamp{n}", "10.00") for n in (1, 2)}
SITEMAP_OFFERS = {("127.0.0.1", f"Lamp {n}", "99.00") for n in range(4)}


def product_page(name):
    offer = {"@type": "Offer", "price": "99.00", "priceCurrency": "USD"}
    markup = json.dumps({"@type": "Product", "name": name, "offers": offer})
    return f'<script type="application/ld+json">{markup}</script><h1>{name}</h1><i>$99.00</i>'


def sitemap(outer, inner, urls):
    entries = "".join(f"<{inner}><loc>{url}</loc></{inner}>" for url in urls)
    return Reply(f"<{outer}>{entries}</{outer}>", headers={"Content-Type": "application/xml"})


@pytest.fixture
def store(serve):
    """A shop with three pages of results, and a sitemap index."""

    def results(visit):
        page = int(visit.params.get("page", 1))
        return listing(*(str(n) for n in (2 * page - 2, 2 * page - 1) if n < 6))

    server = serve({"/search": results} | {f"/p/{n}": product_page(f"Lamp {n}") for n in range(6)})
    maps = {f"/map{n}.xml": [f"{server.url}/p/{2 * n + k}" for k in (0, 1)] for n in (0, 1)}
    server.routes |= {path: sitemap("urlset", "url", urls) for path, urls in maps.items()}
    server.routes["/sitemap.xml"] = sitemap(
        "sitemapindex", "sitemap", map(server.url.__add__, maps)
    )
    return server


@pytest.fixture
def project(tmp_path, serve, store, monkeypatch):
    monkeypatch.setenv("SITESPIDERS_TRADE_PASSWORD", PASSWORD)
    policy = {"/search": ROWS, "/p/": {"name": {"css": "h1"}, "price": {"css": "i"}}}
    details = {"POLICY": policy, "NEXT": [["/search", "/p/"]]}
    long = serve({"/search": listing(LONG_NAME), f"/p/{LONG_NAME}": product_page("Lamp L")})
    return write_project(
        tmp_path,
        "".join(f"{name} = {value!r}\n" for name, value in SETTINGS.items()),
        base=shop(store, **details),
        paged={"EXTENDS": "base", "PAGES": {"parameter": "page"}, "DEPTH": 1},
        long=shop(long, **details),
        trade=TradeShop(serve, lasts=1).describe(),
        walled=shop(serve({"/search": Reply("", 403)})),
    )


def essentials(records):
    found = [(record["site"], record["name"], record["price"]) for record in records]
    assert len(found) == len(set(found))
    return set(found)


def read_feed(path):
    return essentials(map(json.loads, path.read_text().splitlines()))


def test_the_command_line(project, store, cli):
    done = cli(
        "crawl", "site", "-a", "query=lamp", "-a", "sites=paged,long,trade,walled", "-O", "o.jl"
    )
    assert (done.returncode, read_feed(project / "o.jl")) == (0, SEARCH_OFFERS)

    ours = {"SCRAPY_SETTINGS_MODULE": "sitespiders.settings"}
    sitemaps = ("-a", f"urls={store.url}/sitemap.xml", "-a", "delay=0")
    done = cli("crawl", "product", *sitemaps, "-O", "o.jl", env=ours)
    assert (done.returncode, read_feed(project / "o.jl")) == (0, SITEMAP_OFFERS)

    assert cli("search", "lamp", "--sites", "walled").returncode == 1


def test_scrapys_own_crawl_command(project):
    run_scrapy(
        project, "crawl", "site", "-a", "query=lamp", "-a", "sites=paged,long,trade", "-O", "o.jl"
    )
    assert read_feed(project / "o.jl") == SEARCH_OFFERS


def test_python(project, store):
    settings = SETTINGS | {"DESCRIPTIONS_DIR": project / "shopwatch/descriptions"}

    offers = sitespiders.search("lamp", "paged,long,trade,walled", settings)
    assert essentials(map(offer_to_record, offers)) == SEARCH_OFFERS

    offers = crawl("product", settings, urls=f"{store.url}/sitemap.xml", delay=0).offers
    assert essentials(map(offer_to_record, offers)) == SITEMAP_OFFERS

    with pytest.raises(sitespiders.SearchError, match="walled: blocked"):
        sitespiders.search("lamp", "walled", settings)


@contextmanager
def running_server(folder):
    command = [sys.executable, "-m", "sitespiders", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=url, timeout=60) as client:
                yield client
        finally:
            server.terminate()


def test_the_server(project):
    """It follows no sitemap."""
    with running_server(project) as client:
        answer = client.get("/api/search?q=lamp&sites=paged,long,trade,walled").json()
        failure = client.get("/api/search?q=lamp&sites=walled").json()

    offers = (offer for product in answer["products"] for offer in product["offers"])
    assert (answer["failed"], essentials(offers)) == (False, SEARCH_OFFERS)
    assert failure["failed"] is True


def test_scrapyd_with_the_projects_own_egg(project, store, tmp_path_factory, cli):
    node = Scrapyd(tmp_path_factory.mktemp("scrapyd") / "node", "shopwatch", {"PYTHONPATH": ""})
    try:
        configure(project, "shopwatch", "shopwatch.settings", node=node.url)
        wait_until(node.is_up)
        deploy(project, "node")
        node.schedule("search", query="lamp", sites="paged,long,trade,walled")
        node.schedule("sitemap", "product", urls=f"{store.url}/sitemap.xml", delay=0)
        node.schedule("walled", query="lamp", sites="walled")
        node.schedule("own", "news", url=f"{store.url}/p/0")

        states = [node.outcome(job)["state"] for job in ("search", "sitemap", "walled", "own")]
        assert states == ["ok", "ok", "failed", "ok"]
        assert essentials(node.offers("search")) == SEARCH_OFFERS
        assert essentials(node.offers("sitemap")) == SITEMAP_OFFERS
        assert essentials(node.offers("own")) == {("127.0.0.1", "Lamp 0", "7.50")}
        assert "Lamp 0" in node.get("own", "report.html").text

        done = cli("dispatch", "lamp", "--sites", "paged,long,trade", "-O", "o.jl")
        assert (done.returncode, read_feed(project / "o.jl")) == (0, SEARCH_OFFERS), done.stderr
    finally:
        node.kill()
