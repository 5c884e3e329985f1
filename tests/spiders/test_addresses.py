"""Adverts, redirects and canonical links, as a crawl's offers show them."""

import pytest

from tests.crawls import ROWS, ask, listing, run, shop
from tests.loopback import Reply


def row(name, link, price=10, seller=""):
    return f'<li><a href="{link}">{name}</a> <b>${price}.00</b><u>{seller}</u></li>'


def test_an_advert_is_no_second_offer_and_is_never_clicked(serve):
    rows = [
        row("Arc Lamp, the famous one", "/ads/click?ad=1&url=%2Fp%2F1", 9),
        row("Desk Lamp", "/ads/click?ad=2"),
        row("Sponsored: Wall Lamp", "/p/3?position=0"),
        row("Sponsored Ad - Oak Lamp", "/ads/click?ad=4&url=%2Fp%2F4%3Futm_source%3Dad"),
        row("Wall Lamp", "/p/3?promoted=1&placement=top"),
        row("Arc Lamp", "/p/1"),
        row("Desk Lamp", "/p/2"),
        row("Wall Lamp", "/p/3"),
    ]
    details = {f"/p/{n}": f"<i>S{n}</i>" for n in range(1, 5)}
    server = serve({"/search": "".join(rows)} | details)
    for links in ("/p/", {"css": "a::attr(href)"}):
        policy = {"/search": ROWS, "/p/": {"sku": {"css": "i"}}}
        offers = ask(shop(server, POLICY=policy, NEXT=[["/search", links]])).offers
        assert sorted((x.url.removeprefix(server.url), x.name, x.sku, x.price) for x in offers) == [
            (f"/p/{n}", f"{name} Lamp", f"S{n}", 10)
            for n, name in enumerate(["Arc", "Desk", "Wall", "Oak"], 1)
        ]
    assert not any("click" in visit.path for visit in server.visits)


def test_sellers_and_look_alikes_on_later_pages_stay_apart(serve):
    pages = {
        "1": row("Lamp", "/go?url=/p/1", seller="Bo") + row("Lamp", "/p/1?position=1", 50),
        "2": row("Lamp", "/p/1?position=2", 30) + row("Lamp", "/p/1?position=3", 50),
    }
    server = serve({"/search": lambda visit: pages.get(visit.params.get("page", "1"), "")})
    policy = {"/search": ROWS | {"seller": {"css": "u"}}}
    offers = ask(shop(server, POLICY=policy, PAGES={"parameter": "page"})).offers
    assert sorted((x.price, x.seller) for x in offers) == [(10, "Bo"), (30, None), (50, None)]


def test_only_a_permanent_redirect_or_a_canonical_link_gives_a_page_another_address(serve):
    page = '<link rel="canonical" href="/lamp"><h1>Lamp</h1><b class="price">$10.00</b>'
    server = serve(
        {
            "/search": row("Lamp", "/a"),
            "/a": Reply("", 302, {"Location": "/b"}),
            "/b": Reply("", 301, {"Location": "/c"}),
            "/c": page + "<button>Add to cart</button>",
        }
    )
    policy = {"/search": ROWS, "/c": {"price": {"css": "b"}}}
    described = ask(shop(server, POLICY=policy, NEXT=[["/search", "/a"]]))
    for result in (described, run("product", urls=f"{server.url}/a")):
        (offer,) = result.offers
        assert {offer.url, *offer.aliases} == {server.url + path for path in ("/lamp", "/b", "/c")}


def test_an_advert_and_its_row_on_two_pages_are_one_offer(serve):
    pages = {
        "1": row("Lamp", "/click?url=%2Fp%2F1%3Fzone%3Dtop") + row("Mug", "/p/2?v=1"),
        "2": row("Lamp", "/p/1?n=9") + row("Mug", "/p/2?v=2"),
    }
    server = serve({"/search": lambda visit: pages.get(visit.params.get("page", "1"), "")})
    assert ask(shop(server, PAGES={"parameter": "page"})).names == ["Lamp", "Mug", "Mug"]


@pytest.mark.parametrize(("second_page", "is_whole"), [("aed", True), ("deb", False)])
def test_a_pinned_row_leaves_a_list_whole_but_one_that_slid_does_not(serve, second_page, is_whole):
    pages = {"1": listing(*"abc"), "2": listing(*second_page)}
    server = serve(
        {"/search": lambda visit: pages.get(visit.params.get("page", "1"), "No results")}
    )
    outcome = ask(shop(server, PAGES={"parameter": "page"})).outcome
    assert outcome.whole_queries == ["kettle"] * is_whole
