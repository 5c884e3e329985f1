"""Few requests for a long list, and never at the cost of an answer."""

import json
import random
from dataclasses import replace
from decimal import Decimal

import pytest
from scrapy import signals

from sitespiders.comparison.basket.fit import BasketFinder
from sitespiders.comparison.basket.orders import BasketLine
from sitespiders.comparison.comparing import compare
from sitespiders.comparison.lookup.finder import LineFinder
from sitespiders.comparison.price_list.lines import PriceListLine
from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.history.store import load_price_histories
from sitespiders.outcomes import Status
from sitespiders.runner import reactor
from sitespiders.runner.crawl import crawl_async
from sitespiders.spiders.base import Progress
from sitespiders.terminal.progress import TimeLeft
from sitespiders.workflows.list_search.spider import ListSpider
from tests.crawls import SETTINGS, run
from tests.list_shops import Good, Shop, as_lines, cheaper, make_goods
from tests.loopback import Reply
from tests.middlewares.trade_shop import PASSWORD, TradeShop

# One colour of each model, and hardly two of a brand, so that no search serves several lines.
SCATTERED = list({good.model: good for good in make_goods(80, brands=500)}.values())
KETTLE = Good("Brewick", "Jugster", "K170", "Kettle", "Black", "9520417103220", Decimal(30))
OTHER = SCATTERED[0]


class Market:
    def __init__(self, serve, goods, **habits):
        self.shop = Shop(goods, **habits)
        self.server = serve(self.shop.routes)

    def check(self, lines, settings=None, **arguments):
        """Return each line's cheapest price or else its status, and count the requests."""
        lines = as_lines(lines) if isinstance(lines[0], Good) else lines
        self.search(LineFinder(lines), settings, **arguments)
        offers, outcomes = self.result.offers, self.result.outcomes
        self.lines = compare(
            offers, ComparisonOptions(), outcomes=outcomes, price_list=lines
        ).price_list
        return [line.cheapest.offer.price if line.cheapest else line.status for line in self.lines]

    def search(self, finder, settings=None, **arguments):
        before = len(self.server.visits)
        arguments = {"sites": self.shop.describe(self.server), "limit": 50} | arguments
        self.result = run(ListSpider, settings, finder=finder, **arguments)
        self.requests = len(self.server.visits) - before
        self.queries = [visit.params.get("q") for visit in self.server.visits[before:]]
        assert not self.result.stats.get("spider_exceptions/count")


def prices(goods):
    return [good.price for good in goods]


@pytest.fixture
def cache(tmp_path):
    return {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": tmp_path, "HTTPCACHE_EXPIRATION_SECS": 0}


@pytest.mark.parametrize(
    "habits",
    [
        {"paging": "numbers"},
        {"finds": "barcodes", "shows_barcodes": True, "rewords": True},
        {"finds": "phrase", "rewords": True},
        {"finds": "phrase", "rewords": True, "keys": {"PHRASE_SEARCH": True}},
        {"finds": "any word", "page_size": 3},
    ],
    ids=str,
)
def test_a_line_costs_about_one_search(serve, cache, habits):
    goods = SCATTERED[:40]
    market = Market(serve, SCATTERED, **habits)
    assert market.check(goods, cache) == prices(goods)
    assert (market.requests <= 1.2 * 40, market.result.outcome.status) == (True, Status.OK)
    assert market.check(goods, cache) == prices(goods)
    assert market.requests <= 1.05 * 40


@pytest.mark.parametrize(
    "habits",
    [
        {"page_size": 20},
        {"page_size": 20, "paging": "numbers", "rewords": True},
        {"finds": "barcodes", "lists_all_unasked": True, "page_size": 20},
        {"finds": "all", "page_size": 20},
    ],
    ids=str,
)
def test_one_page_answers_many_lines(serve, cache, habits):
    goods = make_goods(90, brands=3)
    listed = random.Random(0).sample(goods, 60)
    market = Market(serve, goods, **habits)
    for _ in ("first run", "later run"):
        assert market.check(listed, cache) == prices(listed)
        assert market.requests < 0.3 * 60


@pytest.mark.parametrize("store", ["cache", "history", "postgres"])
def test_either_store_remembers_what_worked(serve, tmp_path, cache, store, request):
    url = (
        request.getfixturevalue("postgres_url")
        if store == "postgres"
        else f"sqlite:///{tmp_path}/h"
    )
    settings = cache if store == "cache" else {"HISTORY_URL": url}
    goods = SCATTERED[:4]
    market = Market(serve, goods, finds="barcodes", has_details=True, rewords=True)
    assert market.check(goods, settings) == prices(goods)
    market.shop.restock(today := [cheaper(good) for good in goods])
    assert market.check(goods, settings) == prices(today)
    assert market.requests == 1 + len(goods)  # robots.txt, and each product's own page


def test_a_stale_hint_costs_no_answer_and_is_no_failure(serve, cache):
    goods = SCATTERED[:3]
    market = Market(serve, goods, has_details=True)
    market.check(goods, cache)
    moved = cheaper(goods[0], note=" ")
    market.shop.restock([moved, goods[2]])
    market.server.routes |= market.shop.routes
    assert market.check(goods, cache) == [moved.price, "no match", goods[2].price]
    assert (market.result.outcome.status, market.result.outcome.failed_pages) == (Status.OK, [])


@pytest.mark.parametrize(
    "stand_in",
    [
        cheaper(KETTLE, 5, note=" (Used)"),
        cheaper(KETTLE, 5, in_stock=False),
        cheaper(KETTLE, 5, model="K170 Pro", gtin="1"),
        cheaper(KETTLE, 5, series="Jugster Shield", gtin="1"),
        cheaper(KETTLE, 5, colour="", gtin="1"),
        cheaper(KETTLE, 5, colour="Red", gtin="1"),
        cheaper(KETTLE, 5, note=" Lid", gtin="1"),
    ],
    ids=lambda good: good.name + good.note,
)
def test_another_lines_page_must_hold_the_very_product(serve, stand_in):
    market = Market(serve, [OTHER, KETTLE, stand_in])
    pages = {OTHER.name.lower(): [OTHER, stand_in], KETTLE.name.lower(): [KETTLE]}
    market.shop.find = lambda query: pages.get(query, [])
    market.check([OTHER, KETTLE])
    assert KETTLE.name in market.queries
    assert market.server.url + KETTLE.path in [offer.url for offer in market.result.offers]
    pages[OTHER.name.lower()] = [OTHER, KETTLE]
    assert (market.check([OTHER, KETTLE]), market.requests) == (prices([OTHER, KETTLE]), 2)


def test_a_search_is_read_on_while_it_may_hold_a_better_offer(serve):
    second, used = cheaper(KETTLE, 2, note=" "), cheaper(KETTLE, 9, note=" (Used)")
    market = Market(serve, [used, KETTLE, second], page_size=1)
    assert market.check([KETTLE]) == [second.price]


def test_results_that_a_shop_cuts_off_unsaid_prove_nothing(serve):
    goods = make_goods(30, brands=1)
    market = Market(serve, goods, paging="none", page_size=10)
    assert market.check(goods) == prices(goods)


def test_a_line_is_not_sold_only_after_every_way_was_read(serve):
    market = Market(serve, SCATTERED[:5])
    assert market.check([*SCATTERED[:5], KETTLE])[-1] == "no match"
    assert set(market.queries) >= {KETTLE.name, KETTLE.gtin, "Brewick Jugster K170"}
    search = market.server.routes["/search"]
    market.server.routes["/search"] = lambda visit: (
        Reply("", 400) if visit.params["q"].isdigit() else search(visit)
    )
    assert market.check([*SCATTERED[:5], KETTLE]) == [*prices(SCATTERED[:5]), "incomplete"]
    assert [len(line.unread_sites) for line in market.lines] == [0] * 5 + [1]


def test_the_limit_leaves_a_line_open_but_not_those_that_were_found(serve):
    market = Market(serve, SCATTERED, finds="any word", page_size=2)
    assert market.check([OTHER], limit=4) == [OTHER.price]
    assert not market.result.outcome.may_lack_offers
    assert market.check([KETTLE], limit=4) == ["incomplete"]
    assert market.result.outcome.cause == "stopped at the limit of 4 offers"


def test_a_word_is_tried_again_for_the_lines_missed_before_it_worked(serve):
    lacking, had = SCATTERED[20:26], SCATTERED[:8]
    market = Market(serve, had, finds="phrase", rewords=True)
    assert market.check([*lacking, *had]) == ["no match"] * 6 + prices(had)


def test_a_barcode_on_the_products_own_page_is_reached(serve):
    foreign = replace(KETTLE, series="", model="", kind="Wasserkocher", colour="")
    market = Market(serve, [foreign], knows_barcodes=True, has_details=True)
    assert market.check([KETTLE]) == [KETTLE.price]


def test_a_catalogue_gives_only_the_pages_of_its_lines(serve):
    market = Market(serve, SCATTERED, finds="all", has_details=True, page_size=100)
    assert market.check([OTHER, KETTLE]) == [OTHER.price, "no match"]
    assert [visit.path for visit in market.server.pages] == ["/search", OTHER.path]


@pytest.mark.parametrize("finds", ["words", "all"])
def test_the_history_sees_what_vanished_and_nothing_else(serve, tmp_path, finds):
    settings = {"HISTORY_URL": (url := f"sqlite:///{tmp_path}/h")}
    goods = make_goods(24, brands=2)
    market = Market(serve, goods, finds=finds)
    market.check(goods, settings)
    market.shop.restock(goods[1:])
    for _ in range(2):
        market.check(goods, settings)
    gone = [found.offer.name for found in load_price_histories(url, "") if found.offer.vanished_at]
    assert gone == [goods[0].name]


def test_a_shop_that_blocks_is_left_alone_and_listed_once(serve):
    market = Market(serve, [])
    market.server.routes["/search"] = Reply("", 403)
    assert set(market.check(SCATTERED)) == {"incomplete"}
    outcome = market.result.outcome
    assert (outcome.status, len(outcome.failed_pages), market.requests < 20) == (
        Status.BLOCKED,
        1,
        True,
    )
    assert "given up with" in outcome.cause


def test_a_shop_that_says_404_for_no_results_is_asked_to_the_end(serve):
    market = Market(serve, [KETTLE])
    search = market.server.routes["/search"]
    market.server.routes["/search"] = lambda visit: (
        search(visit) if "Brewick" in visit.params["q"] else Reply("", 404)
    )
    assert market.check([*SCATTERED[:6], KETTLE])[-1] == KETTLE.price


def test_a_page_that_fails_for_several_queries_is_listed_once(serve):
    market = Market(serve, [KETTLE], has_details=True)
    del market.server.routes[KETTLE.path]
    result = run(queries=["brewick", "kettle"], sites=market.shop.describe(market.server))
    assert [page.url for page in result.outcome.failed_pages] == [market.server.url + KETTLE.path]


def test_rivals_addresses_are_read_directly(serve):
    market = Market(serve, [KETTLE, OTHER], keys={"SHIPPING": 3})
    equal = cheaper(OTHER, 4, brand="Elsewhere", series="Own", model="Z1")
    stranger = Market(serve, [equal, cheaper(KETTLE, 9, colour="Red")])
    lines = [
        replace(line, urls=tuple(urls))
        for line, urls in zip(
            as_lines([KETTLE, OTHER]),
            (
                [market.server.url + KETTLE.path, stranger.server.url + KETTLE.path],
                [market.server.url + "/p/gone", stranger.server.url + equal.path],
            ),
            strict=True,
        )
    ]
    assert market.check(lines) == [KETTLE.price, equal.price]
    assert [query for query in market.queries if query] == [OTHER.name]
    assert (market.lines[0].cheapest.total, len(market.lines[1].rivals)) == (33, 2)
    own = [PriceListLine(line=2, name="Our kettle", urls=(market.server.url + KETTLE.path,))]
    assert market.check(own, sites=None, settings={"DESCRIPTIONS_DIR": "none"}) == [KETTLE.price]


def test_a_missing_page_of_a_shop_with_no_description_is_named(serve):
    stranger = serve({})
    market = Market(serve, [KETTLE])
    assert market.check(as_lines([KETTLE], urls=(f"{stranger.url}/p/1",))) == [KETTLE.price]
    assert "404" in market.result.outcomes[1].cause


@pytest.mark.parametrize("paging", ["links", "numbers"])
def test_a_basket_reads_all_that_fits_a_broad_line(serve, paging):
    kettles = [good for good in SCATTERED if good.kind == "Kettle"]
    market = Market(serve, SCATTERED, page_size=2, paging=paging)
    market.search(BasketFinder([BasketLine(2, kettles[0].name), BasketLine(3, "kettle")]))
    assert {offer.name for offer in market.result.offers} == {good.name for good in kettles}


def test_a_job_is_resumed_with_its_plan(serve, tmp_path):
    goods = SCATTERED[:12]
    market, settings = Market(serve, goods, has_details=True), {"JOBDIR": str(tmp_path / "job")}
    arguments = {
        "finder": LineFinder(as_lines(goods)),
        "sites": market.shop.describe(market.server),
    }
    paused = run(ListSpider, settings | {"CLOSESPIDER_PAGECOUNT": 8}, **arguments)
    assert 0 < len(paused.offers) < 12 and paused.outcome.unread_lines
    resumed = run(ListSpider, settings, **arguments)
    assert sorted(paused.names + resumed.names) == sorted(good.name for good in goods)
    assert (resumed.outcome.unread_lines, len(market.server.pages)) == (frozenset(), 24)


def test_progress_counts_lines_and_tells_the_time_left(serve):
    market, steps = Market(serve, SCATTERED[:5]), []

    def watch(crawler):
        def note():
            steps.extend(crawler.spider.list_progress().values())

        crawler.note = note  # signals hold their receivers weakly
        crawler.signals.connect(note, signals.response_received)
        crawler.signals.connect(note, signals.spider_closed)

    finder, sites = LineFinder(as_lines(SCATTERED[:6])), market.shop.describe(market.server)
    reactor.submit(
        crawl_async(ListSpider, SETTINGS, {"finder": finder, "sites": sites}, watch)
    ).result()
    assert (steps[0], steps[-1]) == ((0, 6, "lines"), (6, 6, "lines"))
    estimate = TimeLeft()
    notes = [estimate.describe(Progress(done, 1000, "lines"), 6.0 * done) for done in range(5)]
    assert (notes[1], notes[-1]) == ("1/1,000 lines", "4/1,000 lines, 1 h 40 min left")


@pytest.mark.parametrize(("count", "most_requests"), [(3, 10), (60, 8)])
def test_woocommerce_gives_the_variants_behind_its_links(serve, count, most_requests):
    goods = make_goods(count, brands=3)
    models = list(dict.fromkeys(good.model for good in goods))

    def product(good, **fields):
        prices = {
            "price": f"{good.price * 100:.0f}",
            "currency_code": "EUR",
            "currency_minor_unit": 2,
        }
        name = good.name.removesuffix(f" {good.colour}")
        own = {"id": models.index(good.model), "name": name, "permalink": good.path, "sku": ""}
        return own | {"prices": prices | fields.pop("prices", {}), "is_in_stock": True} | fields

    def answer(visit):
        if parents := visit.params.get("parent"):
            own = (good for good in goods if str(models.index(good.model)) in parents.split(","))
            return [product(good, variation=good.colour) for good in own]
        found = {g.model: g for g in goods if visit.params["search"].lower() in g.name.lower()}
        shown = found.values() if visit.params.get("page", "1") == "1" else ()
        rows = [product(g, prices={"price_range": {"min": 1}}, variations=[1]) for g in shown]
        return Reply(rows, headers={"X-WP-TotalPages": 1})

    market = Market(serve, [])
    market.server.routes["/wp-json/wc/store/v1/products"] = answer
    sites = {"EXTENDS": "woocommerce", "QHANDL": market.server.url}
    assert market.check(goods, sites=sites) == prices(goods)
    assert market.requests <= most_requests


def test_a_session_is_opened_once_and_searches_take_turns(serve, monkeypatch, tmp_path):
    shop, market = TradeShop(serve), Market(serve, [])
    monkeypatch.setenv("SITESPIDERS_TRADE_PASSWORD", PASSWORD)
    (path := tmp_path / "trade.json").write_text(json.dumps(shop.describe()))
    lines = [PriceListLine(line=at, name=name) for at, name in enumerate(("teapot", "saucer"))]
    market.search(LineFinder(lines), sites=str(path), query="spoon")
    asked = [visit.params["q"] for visit in shop.server.visits if visit.path == "/search"]
    assert (asked, shop.attempts) == (["spoon"] * 2 + ["teapot"] * 2 + ["saucer"] * 2, 1)
    assert "KEPT" not in repr(market.result.offers)
