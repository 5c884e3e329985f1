"""Let each offer through once for each query."""

from typing import Any, Self
from zlib import crc32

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
            if not _add_if_new(item, seen):
                self.crawler.stats.inc_value("duplicates/dropped")
                raise DropItem("a duplicate", log_level="DEBUG")
        return item


def _add_if_new(offer: Offer, seen: set[int]) -> bool:
    """Without a code, a look-alike at another price is another offer, whichever page came first."""
    fingerprint = int(offer_key(offer)[:15], 16)
    is_repeat = fingerprint in seen
    seen.add(fingerprint)
    if offer.sku or offer.gtin or offer.price is None:
        return not is_repeat
    price = f"={offer.price.normalize():f}"
    priced = fingerprint ^ crc32(price.encode())
    if priced in seen:
        return False
    seen.add(priced)
    if is_repeat:
        offer.twin += price
    return True
