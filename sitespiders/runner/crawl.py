"""One crawl on the embedded reactor."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings, Settings
from scrapy.spiderloader import get_spider_loader

from sitespiders.items import Offer
from sitespiders.outcomes import SiteOutcome
from sitespiders.runner.result import Verdict

GivenSettings = Mapping[str, Any] | BaseSettings | None


@dataclass
class CrawlResult:
    offers: list[Offer] = field(default_factory=list)
    outcomes: list[SiteOutcome] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def full_settings(given: GivenSettings) -> Settings:
    """The project's settings under the caller's."""
    settings = Settings()
    settings.setmodule("sitespiders.settings", priority="project")
    settings.update(given or {}, priority="cmdline")
    settings.set("ASYNCIO_EVENT_LOOP", None, "cmdline")  # the engine has chosen
    return settings


async def run_crawl(
    spider: str | type[Spider],
    settings: GivenSettings,
    spider_args: Mapping[str, Any],
    watch: Callable[[Crawler], None] | None = None,
) -> CrawlResult:
    """`watch` may connect to the crawler's signals. Cancelling stops the crawl."""
    whole = full_settings(settings)
    kind = get_spider_loader(whole).load(spider) if isinstance(spider, str) else spider
    crawler, result = Crawler(kind, whole), CrawlResult()

    def keep(item: Offer) -> None:
        result.offers.append(item)

    crawler.signals.connect(keep, signals.item_scraped)
    if watch:
        watch(crawler)
    crawling = asyncio.create_task(crawler.crawl_async(**spider_args))
    try:
        await asyncio.shield(crawling)
    except asyncio.CancelledError:
        await crawler.stop_async()
        raise
    if verdict := crawler.get_extension(Verdict):
        result.outcomes, result.problems = verdict.outcomes, verdict.problems
    return result
