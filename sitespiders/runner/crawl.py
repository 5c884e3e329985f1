"""Running a crawl inside a program: for `search()`, the server and the commands that fetch."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import AsyncCrawlerRunner, Crawler, CrawlerRunnerBase
from scrapy.settings import Settings

from sitespiders import settings as our_settings
from sitespiders.description.catalog import Sites
from sitespiders.errors import InputError, SearchError, unknown_name_message
from sitespiders.items import Offer
from sitespiders.runner import reactor
from sitespiders.runner.configuration import GivenSettings, load_settings
from sitespiders.runner.logs import start_logging
from sitespiders.runner.result import CrawlResult, get_result

logger = logging.getLogger(__name__)


def search(query: str, sites: Sites = None, settings: GivenSettings = None) -> list[Offer]:
    """Send `query` to the shops and wait for their offers.

    `sites` are ids, paths, mappings or descriptions; by default all in DESCRIPTIONS_DIR.
    A shop that fails is logged as a warning. If the whole run fails, SearchError is raised.
    """
    return search_shops("site", load_settings(settings), settings, query=query, sites=sites).offers


def search_shops(
    spider: str | type[Spider], loaded: Settings, given: GivenSettings, **spider_args: Any
) -> CrawlResult:
    """Run a spider for a program, which `given` some of the `loaded` settings."""
    has_own_level = "LOG_LEVEL" in (given or ()) or loaded["LOG_LEVEL"] != our_settings.LOG_LEVEL
    if has_own_level or loaded["LOG_FILE"]:  # otherwise logging is the calling program's affair
        start_logging(loaded)
    result = crawl(spider, loaded, **spider_args)
    if result.has_failed:
        raise SearchError(result.failure)
    for message in (*result.shop_warnings, *result.problems):
        logger.warning("%s", message)
    return result


def crawl(spider: str | type[Spider], settings: GivenSettings, **spider_args: Any) -> CrawlResult:
    """Run a crawl and wait for its result. Callable from any thread."""
    running = reactor.submit(crawl_async(spider, settings, spider_args))
    try:
        return running.result()
    except KeyboardInterrupt:
        running.cancel()
        raise


async def crawl_async(
    spider: str | type[Spider],
    settings: GivenSettings,
    spider_args: Mapping[str, Any],
    on_crawler: Callable[[Crawler], None] | None = None,
) -> CrawlResult:
    """Run a crawl in the reactor's thread. Cancelling stops it.

    `on_crawler` is called before the start, and may connect to the crawler's signals.
    """
    loaded = load_settings(settings)
    loaded.setdict(reactor.SETTINGS | {"LOG_SUMMARY": False}, "cmdline")
    crawler = create_crawler(AsyncCrawlerRunner(loaded), spider)
    offers: list[Offer] = []

    def keep_offer(item: Offer) -> None:
        offers.append(item)

    crawler.signals.connect(keep_offer, signals.item_scraped)
    if on_crawler:
        on_crawler(crawler)
    crawling = asyncio.create_task(crawler.crawl_async(**spider_args))
    try:
        await asyncio.shield(crawling)
    except asyncio.CancelledError:
        await crawler.stop_async()
        raise
    return replace(get_result(crawler), offers=offers)


def create_crawler(runner: CrawlerRunnerBase, spider: str | type[Spider]) -> Crawler:
    """Like the runner's own method, with an error for users if no spider has that name."""
    if isinstance(spider, str) and spider not in (names := runner.spider_loader.list()):
        raise InputError(unknown_name_message("spider", spider, names))
    return runner.create_crawler(spider)
