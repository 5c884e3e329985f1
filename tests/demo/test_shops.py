import json
from collections import Counter
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import Request, urlopen

import pytest
from itemadapter import ItemAdapter
from scrapy.http import HtmlResponse
from stdnum import ean

from sitespiders.demo import QUERY, running_shops

PLAIN_SHOPS = ["quillby", "voltaro", "cratewise", "zwirbel"]


@pytest.fixture
def shops():
    with running_shops(free_ports=True) as running:
        yield running


def get(url, data=None):
    with urlopen(url, data) as reply:
        return HtmlResponse(url, body=reply.read(), headers=dict(reply.headers))


def submit_search(home_url, query):
    home = get(home_url)
    form = home.css("form")[0]
    fields = {box.attrib["name"]: box.attrib.get("value", query) for box in form.css("input[name]")}
    action, data = home.urljoin(form.attrib["action"]), urlencode(fields, encoding=home.encoding)
    if form.attrib.get("method") == "post":
        return get(action, data.encode())
    return get(f"{action}?{data}")


def crawled_and_true(cli, tmp_path, shops, queries, site=None):
    """Both as comparable rows."""
    (tmp_path / "queries.txt").write_text("\n".join(queries), encoding="utf-8")
    done = cli(
        "crawl", "site", "-a", "queries=queries.txt", "-O", "offers.json",
        "-s", f"DESCRIPTIONS_DIR={shops.descriptions_dir}",
        *(["-a", f"sites={site}"] if site else []),
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    names = ["site", "query", "name", "currency", "availability", "url", "sku", "gtin", "brand"]
    money = ["price", "regular_price", "shipping"]

    def row(offer):
        amounts = [None if offer[name] is None else float(offer[name]) for name in money]
        is_used = (offer["condition"] or "").lower() == "used"
        return (*(offer[name] for name in names), *amounts, is_used)

    crawled = json.loads((tmp_path / "offers.json").read_text(encoding="utf-8"))
    true = [ItemAdapter(offer) for query in queries for offer in shops.true_offers(query, site)]
    return Counter(map(row, crawled)), Counter(map(row, true))


def test_the_shipped_descriptions_read_every_offer(cli, tmp_path, shops):
    crawled, true = crawled_and_true(cli, tmp_path, shops, ["*", "café", "trombone"])
    assert crawled == true
    assert {row[0] for row in crawled} == set(PLAIN_SHOPS)


def test_the_javascript_shop_gives_every_offer_in_chromium(cli, tmp_path, chromium):
    with running_shops(javascript=True, free_ports=True) as shops:
        assert "Brewick" not in submit_search(shops.urls["glimmerbox"], "kettle").text
        crawled, true = crawled_and_true(cli, tmp_path, shops, ["kettle"], "glimmerbox")
    assert crawled == true
    assert len(crawled) == 7


@pytest.mark.parametrize("site", PLAIN_SHOPS)
def test_a_visitor_can_search_and_open_a_product(shops, site):
    home = shops.urls[site]
    results = submit_search(home, "café")
    links = {results.urljoin(href).split("?")[0] for href in results.css("a::attr(href)").getall()}
    offers = shops.true_offers("café", site)
    assert offers
    for offer in offers:
        assert offer.url in links
        assert get(offer.url).css("h1::text").get() == offer.name
    assert all(link.startswith((home, "mailto:")) for link in links)
    assert "Disallow: /basket" in get(urljoin(home, "robots.txt")).text


@pytest.mark.parametrize("site", PLAIN_SHOPS)
def test_no_results_repeats_the_query_as_text(shops, site):
    page = submit_search(shops.urls[site], "<blink>trombone")
    assert "<blink>trombone" in page.xpath("string(//body)").get()
    assert not page.css("blink")


def test_the_default_query_is_worth_comparing(shops):
    offers = shops.true_offers(QUERY)
    sellers = Counter(shops.products[offer.url] for offer in offers)
    assert len(sellers) == 6
    assert min(sellers.values()) >= 2
    assert len({offer.name for offer in offers}) == len(offers)
    assert {offer.currency for offer in offers} == {"GBP", "EUR"}
    assert {offer.availability for offer in offers} == {"InStock", "OutOfStock"}
    assert {offer.condition for offer in offers} == {None, "used"}
    assert {offer.shipping is None for offer in offers} == {True, False}
    assert any(offer.regular_price for offer in offers)
    assert {ean.is_valid(offer.gtin) for offer in shops.true_offers("*") if offer.gtin} == {True}


def test_the_modern_shop_has_a_sitemap_and_etags(shops):
    sitemap = get(urljoin(shops.urls["voltaro"], "sitemap.xml"))
    urls = sitemap.css("loc::text").getall()
    assert urls == [offer.url for offer in shops.true_offers("*", "voltaro")]
    etag = get(urls[0]).headers["ETag"].decode()
    with pytest.raises(HTTPError, match="304"):
        urlopen(Request(urls[0], headers={"If-None-Match": etag}))
    with urlopen(Request(urls[1], headers={"If-None-Match": etag})) as other:
        assert other.status == 200
    assert len(shops.hits) == 4


def test_a_busy_port_is_replaced_in_the_description_too():
    with running_shops() as first, running_shops() as second:
        assert not set(first.allow_private) & set(second.allow_private)
        assert sorted(path.stem for path in second.descriptions_dir.iterdir()) == sorted(
            PLAIN_SHOPS
        )
        for site, home in second.urls.items():
            assert f"QHANDL: {home}" in (second.descriptions_dir / f"{site}.yaml").read_text(
                "utf-8"
            )
            assert get(home).css("form")
    assert not second.descriptions_dir.exists()
