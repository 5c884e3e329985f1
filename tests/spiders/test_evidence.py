"""A crawl claims only what it has evidence for."""

import gzip

import pytest

from sitespiders.outcomes import Status
from tests.crawls import ROWS, ask, listing, run, shop
from tests.loopback import Reply
from tests.spiders.test_site import WITH_DETAILS, numbered

NO_LENGTH = {"Content-Length": None}
FOLLOWS = {"NEXT": [["/search", {"css": "a.next"}]]}
SIGN_IN = "<title>Sign in</title><ul><li><a href=/help>Help</a></ul><h1>Sign in</h1>"


def pager(page, name="next"):
    return f'<a class="{name}" rel="next" href="?q=kettle&page={page}">Next</a>'


def doubts(result):
    return {offer.name: offer.doubt for offer in result.offers}


def test_a_listing_that_broke_off_is_tried_again_and_then_doubted(serve):
    whole = listing("a", "b")
    broken = Reply(whole[: whole.rindex("$10") + 2], headers=NO_LENGTH)
    answers = iter([broken, Reply(whole, headers=NO_LENGTH), broken, broken])
    description = shop(serve({"/search": lambda visit: next(answers)}))
    mended, lasting = ask(description), ask(description)
    assert (doubts(mended), mended.outcome.whole_queries) == ({"a": None, "b": None}, ["kettle"])
    assert doubts(lasting) == {"a": "the page may have broken off before its end"}
    assert (lasting.outcome.status, lasting.outcome.whole_queries) == (Status.PARTIAL, [])


def test_a_compressed_body_marks_its_own_end(serve):
    body = gzip.compress(listing("a").removesuffix("</body></html>").encode())
    server = serve({"/search": Reply(body, headers=NO_LENGTH | {"Content-Encoding": "gzip"})})
    assert doubts(ask(shop(server))) == {"a": None}


def test_product_pages_that_broke_off_or_are_walls(serve):
    start = '<html><title>Lamp</title><h1>Lamp</h1><button>Add to basket</button><p class="price">'
    server = serve(
        {
            "/half-a-price": Reply(f"{start}£12", headers=NO_LENGTH),
            "/no-sale-price": Reply(f"{start}£129.99</p><p>Now", headers=NO_LENGTH),
            "/wall": SIGN_IN,
        }
    )
    result = run("product", urls=[server.url + path for path in server.routes])
    assert [str(offer.price) for offer in result.offers if offer.price] == ["129.99"]
    assert all(offer.doubt for offer in result.offers)
    assert [page.status for page in result.outcome.failed_pages].count(Status.BLOCKED) == 1


def test_a_row_is_doubted_unless_its_page_vouches_for_it(serve):
    details = {
        "sound": "<p id=price>$12",
        "soldout": "<p id=stock>Sold out",
        "private": "",
        "error": Reply("", 500),
        "wall": SIGN_IN,
        "blank": "<p>Please come back tomorrow</p>",
        "priceless": "<p id=sku>A1",
        "moved": Reply("", 302, {"Location": "/"}),
    }
    routes = {f"/p/{name}": page for name, page in details.items()}
    routes |= {"/": "<h1>Home</h1>", "/robots.txt": "User-agent: *\nDisallow: /p/private"}
    server = serve({"/search": listing(*details)} | routes)
    detail = WITH_DETAILS["POLICY"]["/p/"] | {"availability": {"css": "#stock"}}
    result = ask(shop(server, **WITH_DETAILS | {"POLICY": {"/search": ROWS, "/p/": detail}}))
    sound = {name for name, doubt in doubts(result).items() if not doubt}
    assert (result.names, sound) == (sorted(details), {"sound", "soldout", "private"})
    assert "HTTP 500" in doubts(result)["error"]
    capped = ask(shop(server, MAX_PAGES=2, **WITH_DETAILS))
    assert [name for name, doubt in doubts(capped).items() if not doubt] == ["sound"]


@pytest.mark.parametrize(
    ("pages", "keys", "shortfall"),
    [
        ([listing("a", after=pager(2)), listing("b")], FOLLOWS, None),
        ([listing("a", after=pager(2, "onward")), listing("b")], FOLLOWS, "a next page"),
        ([listing("a", after=pager(2))], FOLLOWS, "a next page"),
        ([listing("a", after=pager(2)), listing("b")], {"PAGES": "page"}, None),
        ([listing("a", after=pager(2)), listing("b")], {"PAGES": "p"}, "a next page"),
        ([listing("a", after=pager(2)), listing(after=pager(3))], {"PAGES": "page"}, None),
        ([listing("a", after="<p>2 results</p>"), listing("b")], {"PAGES": "page"}, None),
        ([listing("a", after="<p>3 results</p>"), listing("b")], {"PAGES": "page"}, "3 results"),
        ([listing("a", after='<a href="?page=2">2</a>')], {}, "2 pages"),
    ],
)
def test_a_shop_is_read_whole_only_if_nothing_says_otherwise(serve, pages, keys, shortfall):
    outcome = ask(shop(serve({"/search": numbered(*pages)}), **keys)).outcome
    expected = (Status.PARTIAL, []) if shortfall else (Status.OK, ["kettle"])
    assert (outcome.status, outcome.whole_queries) == expected
    assert shortfall is None or shortfall in outcome.cause


@pytest.mark.parametrize(
    ("page", "status", "cause"),
    [
        (SIGN_IN, Status.BLOCKED, "sign-in wall"),
        (Reply("", 302, {"Location": "/in"}), Status.BLOCKED, "sign-in wall"),
        ("<li><a href=/p/a>a</a> Log in to see the price", Status.BLOCKED, "sign-in wall"),
        ("<h1>12 results</h1><ul></ul>", Status.LAYOUT_CHANGED, "12 results"),
    ],
)
def test_a_page_in_place_of_results_is_a_failure(serve, page, status, cause):
    result = ask(shop(serve({"/search": page, "/in": SIGN_IN})))
    assert (result.offers, result.outcome.status, result.outcome.whole_queries) == ([], status, [])
    assert cause in result.outcome.cause


@pytest.mark.parametrize(
    ("page", "is_whole"), [("<p>No results", True), (listing(), True), ("<p>Back at noon", False)]
)
def test_no_results_makes_offers_vanish_only_with_evidence(serve, page, is_whole):
    outcome = ask(shop(serve({"/search": page}))).outcome
    assert (outcome.status, bool(outcome.whole_queries)) == (Status.NO_RESULTS, is_whole)


def test_rules_that_find_nothing_and_misspelt_fields_are_named(serve):
    server = serve({"/search": listing("a", "b")})
    nothing = {"css": "q"}
    policy = ROWS | dict.fromkeys(("sku", "regular_price", "Colour"), nothing)
    policy |= {"barnd": {"value": "Wexley"}, "prize": {"value": "none"}}
    result = ask(shop(server, POLICY={".": policy}))
    assert result.outcome.status == Status.OK
    assert result.outcome.cause == "the rules for sku, Colour found nothing in any row"
    assert [problem.split("; ")[1][:19] for problem in result.problems] == ["did you mean brand?"]
    assert result.offers[0].extra["barnd"] == "Wexley"

    result = ask(shop(server, POLICY={".": ROWS | {"url": nothing}}))
    assert (result.outcome.status, result.outcome.whole_queries) == (Status.LAYOUT_CHANGED, [])
    assert set(doubts(result).values()) == {"the rule for url found nothing in any row"}


def test_the_limit_keeps_the_rows_that_fit(serve):
    first = listing("Lid for kettle", "Toaster", "Kettle 1", "Filter for kettle")
    second = listing("Mug", "Kettle 2", "Kettle 3", "Kettle 4")
    server = serve({"/search": numbered(first, second, listing("Kettle 5"))})
    result = ask(shop(server, PAGES="page"), limit=5)
    assert result.names == ["Kettle 1", "Kettle 2", "Kettle 3", "Kettle 4", "Lid for kettle"]
    assert (result.outcome.cut_off, result.outcome.whole_queries) == (True, [])
    result = ask(shop(server, PAGES="page"), limit=10)
    assert (len(result.offers), result.outcome.cut_off) == (9, False)


def test_only_the_rows_within_the_limit_have_their_pages_fetched(serve):
    routes = {f"/p/{name}": "<p id=price>$8" for name in ("mug", "jug", "kettle")}
    server = serve({"/search": numbered(listing("mug"), listing("jug", "kettle"))} | routes)
    result = ask(shop(server, PAGES="page", **WITH_DETAILS), limit=2)
    assert sorted((offer.name, offer.price) for offer in result.offers) == [
        ("kettle", 8),
        ("mug", 8),
    ]
    assert "/p/jug" not in [visit.path for visit in server.pages]


@pytest.mark.parametrize(
    ("tile", "is_whole"),
    [
        ('<a href="/p/c">Kettle c</a> <em>Now $7</em>', False),
        ('<a href="/p/a">Kettle a</a> <em>Now $7</em>', True),
        ('<i>Sponsored</i><a href="/p/c">Kettle c</a> <em>$7</em>', True),
        ('<a href="/help/delivery">Save $5 today</a>', True),
        ('<a href="/p/guide">How to choose</a>', True),
    ],
)
def test_a_product_that_rows_passes_over_is_not_called_gone(serve, tile, is_whole):
    rows = "".join(f'<li class="row"><a href="/p/{n}">Kettle {n}</a><b>$10</b></li>' for n in "ab")
    server = serve({"/search": f'<html><ul>{rows}<li class="deal">{tile}</li></ul></html>'})
    policy = {"name": {"css": "a"}, "url": {"css": "a::attr(href)"}, "price": {"css": "b"}}
    outcome = ask(shop(server, POLICY={".": policy | {"ROWS": {"css": "li.row"}}})).outcome
    assert (outcome.offers, bool(outcome.whole_queries)) == (2, is_whole)
    assert ("ROWS doesn't match" in outcome.status_text) != is_whole
