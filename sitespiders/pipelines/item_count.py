"""Count `item_scraped_count` in the last pipeline, which is far cheaper than Scrapy's way."""

import asyncio
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.corestats import CoreStats

from sitespiders.spiders.base import ShopSpider


class ItemCountPipeline:
    """Takes the count over from CoreStats, for our own spiders.

    Scrapy starts a task for each receiver of `item_scraped` and each item, and a listing has many.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.stats = crawler.stats
        self.unreported = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        core_stats = crawler.get_extension(CoreStats)
        if type(core_stats) is not CoreStats or not isinstance(crawler.spider, ShopSpider):
            raise NotConfigured
        crawler.signals.disconnect(core_stats.item_scraped, signals.item_scraped)
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if not self.unreported:  # once for all the items of this turn of the loop
            asyncio.get_running_loop().call_soon(self._report)
        self.unreported += 1
        return item

    def _report(self) -> None:
        self.stats.inc_value("item_scraped_count", self.unreported)
        self.unreported = 0
