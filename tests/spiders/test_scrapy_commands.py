"""`scrapy parse`, `fetch` and `shell`, which replace a spider's `start`."""

import json

import pytest

from tests.crawls import ROWS, listing, shop
from tests.loopback import Reply

PRODUCT = """<title>Steel Kettle</title><h1>Steel Kettle</h1><script type="application/ld+json">
{"@type": "Product", "name": "Steel Kettle", "offers": {"price": "24.50", "priceCurrency": "EUR"}}
</script>"""


@pytest.fixture
def server(serve, tmp_path):
    """A described shop, beside one that is never asked."""
    pages = {"/search": listing("tea"), "/p/tea": "<h1>T-1</h1>", "/kettle": PRODUCT}
    server = serve(pages | {"/walled": Reply("", 403)})
    policy = {"/search": ROWS, "/p/": {"sku": {"css": "h1"}}}
    keys = {"HEADERS": {"X-Key": "k"}, "NEXT": [["/search", "/p/"]], "DELAY": 0}
    (tmp_path / "descriptions").mkdir()
    for site, description in ("a", shop(serve({}))), ("b", shop(server, POLICY=policy, **keys)):
        (tmp_path / "descriptions" / f"{site}.json").write_text(json.dumps(description))
    return server


def test_parse_finds_the_description_and_needs_no_query(cli, server, tmp_path):
    done = cli("parse", f"{server.url}/search?q=tea", "--spider", "site", "-d", 2, "-o", "o.json")
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)
    assert "'T-1'" in done.stdout
    (offer,) = json.loads((tmp_path / "o.json").read_text())
    assert (offer["site"], offer["name"], offer["price"]) == ("b", "tea", "10.00")
    assert [visit.headers["X-Key"] for visit in server.pages] == ["k", "k"]


def test_parse_reads_a_product_page(cli, server):
    done = cli("parse", f"{server.url}/kettle", "--spider", "product")
    assert (done.returncode, "24.50" in done.stdout) == (0, True)


def test_parse_says_why_a_page_gave_nothing(cli, server, serve):
    assert "blocked: HTTP 403" in cli("parse", f"{server.url}/walled", "--spider", "site").stderr
    unknown = serve({"/search": listing("tea")})
    assert "-a sites=ID" in cli("parse", f"{unknown.url}/search", "--spider", "site").stderr


def test_fetch_asks_as_the_description_says(cli, server):
    done = cli("fetch", f"{server.url}/search", "--spider", "site")
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, listing("tea"), "")
    assert [visit.headers["X-Key"] for visit in server.pages] == ["k"]


@pytest.mark.parametrize(("spider", "path"), [("site", "/search"), ("product", "/kettle")])
def test_the_shell_has_the_spider(cli, server, spider, path):
    code = "[offer.name for offer in spider.parse(response) if hasattr(offer, 'price')], response"
    done = cli("shell", server.url + path, "--spider", spider, "-c", code)
    assert (done.returncode, done.stderr) == (0, "")
    assert f"<200 {server.url}{path}>" in done.stdout
    assert server.pages[0].headers["X-Key"] == ("k" if spider == "site" else None)
    assert ("Steel Kettle" in done.stdout) == (spider == "product")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("site", "-a", "sites=c"), "unknown site 'c'"), (("sight",), "unknown spider")],
)
def test_parse_explains_a_mistake_in_one_line(cli, server, arguments, cause):
    done = cli("parse", server.url, "--spider", *arguments)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, cause in line, done.stdout) == (2, True, "")
