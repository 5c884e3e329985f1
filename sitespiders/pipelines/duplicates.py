"""Let each offer through once for each query."""

from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from sitespiders.items import Offer, offer_key
from sitespiders.spiders.base import ShopSpider


class DuplicatesPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.state: dict[str, Any] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Offer):
            # In the spider's state, so that a crawl resumed from JOBDIR repeats nothing.
            spider = self.crawler.spider
            state = spider.state if isinstance(spider, ShopSpider) else self.state
            seen = state.setdefault("passed_offers", {}).setdefault(item.query, set())
            fingerprint = int(offer_key(item)[:15], 16)
            if fingerprint in seen:
                self.crawler.stats.inc_value("duplicates/dropped")
                raise DropItem("a duplicate", log_level="DEBUG")
            seen.add(fingerprint)
        return item
