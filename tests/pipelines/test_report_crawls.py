"""Real crawls that write REPORT."""

import json

import pytest
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from sitespiders.pipelines.report import ComparePipeline
from tests.loopback import Reply

DESCRIPTION = """
QHANDL: {url}/search
KEY: q
CURRENCY: EUR
DELAY: 0
CONCURRENCY: 1
NEXT: [[., {{css: "a.next::attr(href)"}}]]
POLICY:
  .:
    ROWS: {{css: li}}
    name: {{css: a}}
    url: {{css: "a::attr(href)"}}
    price: {{css: b}}
    regular_price: {{css: s}}
"""


def page(name, price, was="", following=None):
    more = f'<a class="next" href="{following}">next</a>' if following else ""
    return f'<ul><li><a href="/p/{name[-4:]}">{name}</a><b>{price}</b><s>{was}</s></li></ul>{more}'


@pytest.fixture
def crawl(cli, tmp_path):
    def run(shops, *settings):
        for site, server in shops.items():
            (tmp_path / f"{site}.yaml").write_text(DESCRIPTION.format(url=server.url))
        sites = ",".join(f"{site}.yaml" for site in shops)
        options = [
            part for setting in ("HTTPCACHE_ENABLED=0", *settings) for part in ("-s", setting)
        ]
        return cli("crawl", "site", "-a", "query=kettle", "-a", f"sites={sites}", *options)

    return run


def test_the_report_has_the_history_and_the_shop_that_failed(crawl, serve, tmp_path):
    ash = serve({"/search": page("Acme kettle K100", "40.00")})
    shops = {"ash": ash, "fir": serve({"/search": Reply("Forbidden", 403)})}
    (tmp_path / "taken.json").mkdir()
    unwritable = crawl(shops, "REPORT=taken.json")
    assert unwritable.returncode != 0
    assert "taken.json: can't be written" in unwritable.stderr

    ash.routes["/search"] = page("Acme kettle K100", "35.00", was="70.00")
    crawl(shops, "REPORT=out/%(name)s.json")
    report = json.loads((tmp_path / "out/site.json").read_text())
    (best,) = report["products"][0]["offers"]
    assert [point["price"] for point in best["history"]] == ["40.00", "35.00"]
    assert (best["all_time_low"], best["unseen_regular_price"]) == (True, True)
    assert [site["status"] for site in report["sites"]] == ["ok", "blocked"]


def test_a_resumed_crawl_reports_every_offer(crawl, serve, tmp_path):
    paths = ["/search", *(f"/{number}" for number in range(1, 8)), None]
    pages = {
        paths[n]: page(f"Acme kettle K10{n}", 30 + n, following=paths[n + 1]) for n in range(8)
    }
    shops, counts = {"ash": serve(pages)}, []
    for stop_after in (1, 0):
        crawl(shops, "REPORT=r.json", "JOBDIR=job", f"CLOSESPIDER_ITEMCOUNT={stop_after}")
        products = json.loads((tmp_path / "r.json").read_text())["products"]
        counts.append(sum(len(product["offers"]) for product in products))
    assert 0 < counts[0] < counts[1] == 8


def test_a_plain_crawl_holds_no_offers():
    with pytest.raises(NotConfigured):
        ComparePipeline.from_crawler(Crawler(Spider))
