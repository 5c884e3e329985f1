import pytest

from sitespiders import load_description
from sitespiders.extraction.page_content import read_with_description
from sitespiders.extraction.rules.offers import add_charges
from sitespiders.outcomes import Status
from tests.crawls import ask, run, shop
from tests.extraction.product.pages import BUY, NAME, meta, offer, page, product, script
from tests.extraction.product.test_variants import PARENT, magento
from tests.loopback import Reply

SEARCH, OWN = "https://shop.example/?s=kettle", "https://shop.example/p/kettle"
RULES = {
    "ROWS": {"css": ".product"},
    "name": {"css": "h2"},
    "url": {"css": "a::attr(href)"},
    "price": {"css": ".price"},
}
PRICE = "<p class=price>£34.50</p>"


def row(name="Orla Mug", link="/p/mug", price="8.00", kind="product"):
    return (
        f"<li class={kind}><a href={link}><h2>{name}</h2></a><p class=price>£{price}</p>{BUY}</li>"
    )


RELATED = f"<section><h2>Related products</h2><ul>{row()}{row('Orla Jug', '/p/jug')}</ul></section>"


def read(response, policy=None, **keys):
    keys = {"QHANDL": "https://shop.example/", "KEY": "s", "PAGES": "p"} | keys
    description = load_description({"POLICY": policy or {"shop.example": RULES}} | keys)
    content = read_with_description(description, response, SEARCH)
    for found in content.offers:
        add_charges(found, description)
    return content


def table(content):
    return [(found.name, str(found.price), found.url) for found in content.offers]


@pytest.mark.parametrize("url", [SEARCH, OWN])
@pytest.mark.parametrize("head", ["", script(product()), meta(og__type="product")])
@pytest.mark.parametrize("body", [PRICE + BUY, f"<div class=product>{PRICE}{BUY}{RELATED}</div>"])
def test_a_products_page_is_read_as_one(url, head, body):
    content = read(page(body, f"<link rel=canonical href={OWN}>{head}", url=url))
    assert table(content) == [(NAME, "34.50", OWN)]
    assert (content.error, content.is_listing, content.is_last) == (None, False, True)


@pytest.mark.parametrize("heading", ["Kettles", NAME, f"Search results for {NAME}"])
@pytest.mark.parametrize("head", ["", script(product(url=OWN))])
@pytest.mark.parametrize("url", [SEARCH, "https://shop.example/c/kettles"])
def test_a_list_of_one_stays_a_list(heading, head, url):
    def answer(kind):
        return read(page(f"<ul>{row(NAME, OWN, '34.50', kind)}</ul>", head, url=url, name=heading))

    assert (table(answer("product")), answer("product").single_hit) == (
        [(NAME, "34.50", OWN)],
        None,
    )
    assert (answer("renamed").offers, answer("renamed").error.status) == ([], Status.LAYOUT_CHANGED)


def test_rules_that_were_written_for_a_products_page_still_read_it():
    own = {"name": {"value": "Mine"}, "price": {"css": ".price"}}
    content = read(page(PRICE + BUY + RELATED, url=OWN), {"shop.example": RULES, "/p/": own})
    assert table(content) == [("Mine", "34.50", OWN)]
    sellers = "<table><tr><th>Ash<td>£34.50<tr><th>Elm<td>£36.00</table>"
    rules = {"ROWS": {"css": "tr"}, "seller": {"css": "th"}, "price": {"css": "td"}}
    content = read(page(sellers, script(product()), url=SEARCH), {"shop.example": rules})
    assert [found.seller for found in content.offers] == ["Ash", "Elm"]


@pytest.mark.parametrize("shown", ["£30.00", "£30.00 ex VAT</p><p class=price>£36.00 inc VAT"])
def test_tax_is_added_once(shown):
    content = read(page(f"<p class=price>{shown}</p>{BUY}", url=OWN), TAX="20%")
    assert table(content) == [(NAME, "36.00", OWN)]


def test_a_crawl_that_is_redirected_reads_one_page(serve):
    html = page(PRICE + RELATED, script(product(offers=offer(41)))).text.replace("34.50", "41.00")
    server = serve({"/search": Reply("", 302, {"Location": "/p/7"}), "/p/7": html})
    result = ask(shop(server, PAGES="page", NEXT=[["/", {"css": "a::attr(href)"}]]))
    assert [(found.name, found.price, found.query) for found in result.offers] == [
        (NAME, 41, "kettle")
    ]
    assert (result.outcome.status, len(server.pages)) == (Status.OK, 2)


def test_a_fragment_selects_a_variant_across_a_redirect(serve):
    server = serve(
        {"/old": Reply("", 301, {"Location": "/k"}), "/k": page(PARENT + magento()).text}
    )
    urls = [f"{server.url}/old#93=58", f"{server.url}/k#93=59", f"{server.url}/k#93=50"]
    result = run("product", urls=urls, selected=True)
    assert sorted((found.variant, found.price) for found in result.offers) == [("L", 55), ("M", 60)]
    assert [failed.cause for failed in result.outcome.failed_pages] == ["no such variant"]
