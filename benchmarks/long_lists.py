"""The requests that a long list costs shops of several kinds, and the time to plan a basket."""

import json
import random
import time
from collections.abc import Iterator, Sequence
from decimal import Decimal
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from sitespiders.comparison.basket.orders import BasketLine, BasketRequest
from sitespiders.comparison.comparing import compare
from sitespiders.comparison.lookup.finder import LineFinder
from sitespiders.comparison.ranking import ComparisonOptions
from sitespiders.description.model import Shipping
from sitespiders.items import Offer
from sitespiders.runner.crawl import crawl
from sitespiders.workflows.list_search.spider import ListSpider
from tests.list_shops import Good, Shop, as_lines, make_goods
from tests.loopback import Server

LINES, STOCK = 300, 3_000
# In the first five, a brand's results are many pages with few of the lines on each.
SHOPS: dict[str, dict[str, Any]] = {
    "every word, no barcodes": {"paging": "numbers", "page_size": 10},
    "barcodes only": {"finds": "barcodes", "shows_barcodes": True, "rewords": True},
    "a literal phrase": {"finds": "phrase", "rewords": True, "page_size": 10},
    "any word": {"finds": "any word", "page_size": 10},
    "a product page for each row": {"has_details": True, "page_size": 10},
    "100 rows a page": {"page_size": 100},
    "an empty search lists all": {"page_size": 100, "lists_all_unasked": True},
    "a catalogue": {"finds": "all", "page_size": 250},
}
# The share of its list price that a line costs, and the shops' thresholds for free shipping.
# Many small lines that can fill many thresholds are the solver's worst case.
MARKETS = {"goods": (0.5, (50, 100, 200, None)), "groceries": (0.125, (40, 50, 60, 80))}
SEEDS = 7


def measure() -> dict[str, float]:
    return dict([*_measure_requests(), *_measure_baskets()])


def _measure_requests(lines: int = LINES) -> Iterator[tuple[str, float]]:
    goods = make_goods(STOCK + lines, brands=20)
    random.Random(0).shuffle(goods)
    stock, lacking = goods[:STOCK], goods[STOCK:]
    listed = random.Random(1).sample(stock, lines)
    for kind, habits in SHOPS.items():
        shop = Shop(stock, **habits)
        with TemporaryDirectory() as folder:
            server = Server(shop.routes)
            first, later = (_count(shop, server, listed, folder) for _ in range(2))
            both = _count(shop, server, [*listed, *lacking[: lines // 3]], folder)
            server.close()
        yield f"{kind}: first run", first / lines
        yield f"{kind}: later run", later / lines
        yield f"{kind}: a line that it lacks", (both - later) / (lines // 3)


def _count(shop: Shop, server: Server, goods: list[Good], folder: str) -> int:
    """Count a run's requests, robots.txt included. A wrong or missing rival stops the benchmark."""
    settings = {"ALLOW_PRIVATE": "127.0.0.1", "DOWNLOAD_DELAY": 0, "HISTORY_URL": ""}
    settings |= {"HTTPCACHE_DIR": folder, "HTTPCACHE_EXPIRATION_SECS": 0}
    with open(path := f"{folder}/shop.json", "w") as file:  # noqa: PTH123
        json.dump(shop.describe(server), file)
    lines, before = as_lines(goods), len(server.visits)
    result = crawl(ListSpider, settings, finder=LineFinder(lines), sites=path, limit=50)
    options = ComparisonOptions()
    checked = compare(result.offers, options, outcomes=result.outcomes, price_list=lines).price_list
    stock = set(shop.goods)
    for good, line in zip(goods, checked or (), strict=True):
        found = [ranked.offer.url for ranked in line.rivals]
        if found != [server.url + good.path] * (good in stock):
            raise SystemExit(f"{good.name} got {found}")
    return len(server.visits) - before


def _measure_baskets() -> Iterator[tuple[str, float]]:
    """Time the whole comparison of 50 lines at 20 shops."""
    _time_basket(0, None, *MARKETS["goods"])  # the imports
    for market, terms in MARKETS.items():
        for max_shops in (None, 3, 5):
            times = [_time_basket(seed, max_shops, *terms) for seed in range(SEEDS)]
            yield f"{market}, --max-shops {max_shops}: median CPU s", median(times)
            yield f"{market}, --max-shops {max_shops}: slowest", max(times)


def _time_basket(
    seed: int, max_shops: int | None, share: float, thresholds: Sequence[int | None]
) -> float:
    chance, goods = random.Random(seed), make_goods(50, brands=10, seed=seed)
    terms = {
        f"shop{number}": Shipping.model_validate(
            {
                "cost": chance.choice(["2.95", "4.95", "6.50"]),
                "free_from": chance.choice(thresholds),
            }
        )
        for number in range(20)
    }
    offers = [
        Offer(
            site=site,
            url=f"https://{site}.example{good.path}",
            name=good.name,
            query=good.name,
            price=round(good.price * Decimal(share * chance.uniform(0.8, 1.2)), 2),
            currency="EUR",
            shipping=shipping.cost,
        )
        for site, shipping in terms.items()
        for good in goods
        if chance.random() < 0.8
    ]
    lines = [
        BasketLine(at, good.name, chance.choice((1, 1, 2, 3))) for at, good in enumerate(goods)
    ]
    began = time.process_time()
    basket = compare(
        offers, ComparisonOptions(), basket=BasketRequest(lines, max_shops, terms)
    ).basket
    if not (basket and basket.is_cheapest) or (basket.missing and not max_shops):
        raise SystemExit("the basket is not whole, or not the cheapest")
    return time.process_time() - began
