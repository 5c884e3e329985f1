import gzip
import json
import re
from pathlib import Path

import pytest

from tests.crawls import ask, shop
from tests.extraction.product.pages import BUY, page, product, script
from tests.extraction.product.test_variants import FROM, PARENT, group
from tests.loopback import Reply

RULES = {
    "ROWS": {"css": "li"},
    "name": {"css": "a"},
    "url": {"css": "a::attr(href)"},
    "price": [{"css": ".sale"}, {"css": ".price"}],
    "regular_price": {"css": ".was"},
    "gtin": {"css": "i", "filter": {"regex": r"\d+"}},
}
ROWS = """<html lang=en-CA><ul>
<li><a href=/p/1>Ash Lamp</a><b class=price hidden>$1.00</b><b class=price><s>$30.00</s> $20.00</b>
<li><a href=/p/2>Elm Lamp</a><b class=price>Call us</b><i>EAN 123</i>
<li><a href=/p/3>Fir Lamp (refurbished)</a><b class=sale>$9.00</b><b class=was>$8.00</b><i>none</i>
<li><a href=/p/3>Fir Lamp (refurbished)</a><b class=sale>$9.00</b>
<li>Page 1
</ul><a class=next href="/search?q=lamp&p=2">Next</a>"""


@pytest.fixture
def explain(command, folder):
    def lines(*args, description=None, code=0):
        if description:
            folder.mkdir(exist_ok=True)
            (folder / "a.json").write_text(json.dumps(description))
        done = command("explain", *args, *["--site", "a"] * bool(description))
        assert done.code == code, done.err
        return " ".join((done.err if code else done.out).split())

    return lines


def missing(text, *parts):
    return [part for part in parts if part not in text]


def test_every_value_and_every_dropped_row_has_its_reason(serve, explain):
    server = serve({"/search": ROWS})
    links = [["/search", {"css": "a::attr(href)"}]]
    policy = {"/search": RULES, "/p/": "auto"}
    description = shop(server, POLICY=policy, TAX="10%", SHIPPING=5, NEXT=links)
    text = explain(f"{server.url}/search?q=lamp", description=description)
    assert not missing(
        text,
        "{css: .sale} matches nothing",
        '"$30.00" is struck through, and left out',
        '{css: .price} matches "$1.00": it is hidden',
        'offer: "Ash Lamp": 22.00 CAD, shipping 5',
        '"$" stands for several, and CAD is that of en-CA',
        "TAX adds 10% to 20.00 shipping is from SHIPPING",
        f"whose values win: {server.url}/p/1",
        'matches "Call us": that is no price above 0',
        '"123" is left, that is no GTIN',
        'matches "none": `then` or a filter leaves nothing of it',
        "regular_price is left out",
        "the name says that it is refurbished",
        "dropped: it repeats an earlier row",
        'dropped: no rule found anything in "Page 1"',
        "price: a value in 3 of 4 rows",
        f"Result: 3 offers, 2 with a price a crawl goes on to {server.url}/search?q=lamp&p=2",
    )
    assert [visit.path for visit in server.visits] == ["/robots.txt", "/search"]


def test_its_offers_are_a_crawls(serve, explain):
    description = shop(
        serve({"/search": ROWS}), POLICY={"/search": RULES}, TAX="19%", METHOD="POST"
    )
    explained = re.findall(
        r'offer: "(.*?)": (\S+)', explain("--query", "x", description=description)
    )
    crawled = [(offer.name, str(offer.price or "no")) for offer in ask(description).offers]
    assert sorted(explained) == sorted(crawled)


def test_a_saved_page_with_slices_and_a_catalogues_query(tmp_path, explain):
    html = b"<table><tr><td>Ash Lamp<td>10.00<tr><td>Oak Desk<td>90.00</table>"
    (tmp_path / "p.html.gz").write_bytes(gzip.compress(html))
    policy = {"name": "0.1.0.*.0", "price": "0.1.0.*.1"}
    description = {"QHANDL": "https://a.example/all", "CATALOGUE": True, "POLICY": {"/all": policy}}
    text = explain(tmp_path / "p.html.gz", "--query", "lamp", description=description)
    assert not missing(text, "10.00 by {node: 0.1.0.*.1}", "no currency", "doesn't fit the query")
    assert "Ash" not in explain(tmp_path / "p.html.gz", "--find", "oak", description=description)


def test_a_single_hit(serve, explain):
    html = page(f"<p class=price>£34.50</p>{BUY}{ROWS}", script(product())).text
    server = serve({"/search": Reply("", 302, {"Location": "/p/7"}), "/p/7": html})
    text = explain("--query", "lamp", description=shop(server, POLICY={"/": RULES}, TAX="20%"))
    assert not missing(
        text,
        "a single hit, so it is read as a product page",
        "dropped: this is a product's own page",
        "41.40 GBP",
        "TAX adds 20% to 34.50",
    )


def test_variants_of_a_product_page(serve, explain):
    server = serve({"/p/kettle": page(FROM + PARENT + group()).text})
    text = explain(f"{server.url}/p/kettle?variant=M1")
    assert not missing(text, "lowest of a range up to 60", "selects a variant by variant=M1")
    assert (text.count("the address selects it"), text.count("a watch leaves it out")) == (1, 2)


def test_the_guides_page_gives_what_the_guide_prints(tmp_path, explain):
    guide = (Path(__file__).parents[2] / "docs" / "troubleshooting.md").read_text(encoding="utf-8")
    html, printed = re.search(
        r'title="pan.html"\n(.*?)```.*?pan.html\n(.*?)```', guide, re.S
    ).groups()
    (tmp_path / "pan.html").write_text(html, encoding="utf-8")
    parts = (" ".join(part.split()) for part in printed.split("..."))
    assert not missing(explain(tmp_path / "pan.html"), *parts)


def test_secrets_and_control_characters_are_not_printed(serve, explain, monkeypatch):
    monkeypatch.setenv("SITESPIDERS_A_KEY", secret := "hush-4711-" + "x9" * 30)
    server = serve({"/search": f"<li><a href=/p/1?key={secret}>Lamp\x1b[2J for {secret}</a>"})
    description = shop(server, PARAM={"key": "{secret:key}"})
    text = explain("--query", "lamp", description=description)
    assert ("Lamp" in text, "hush" in text, "\x1b" in text) == (True, False, False)


def test_what_cannot_be_read_is_an_error(serve, explain, tmp_path):
    listed = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"></urlset>'
    server = serve({"/robots.txt": "User-agent: *\nDisallow: /p", "/map.xml": listed})
    assert "robots.txt" in explain(f"{server.url}/p/1", code=1)
    assert "it is a sitemap" in explain(f"{server.url}/map.xml", code=1)
    assert "ALLOW_PRIVATE" in explain(f"{server.url}/x", "-s", "ALLOW_PRIVATE=", code=1)
    assert "none.html" in explain(tmp_path / "none.html", code=2)
    assert "add --query" in explain(description=shop(server), code=2)
    assert {visit.path for visit in server.visits} == {"/robots.txt", "/map.xml"}
