"""Let each offer through once for each query."""

from typing import Any, Self
from zlib import crc32

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from sitespiders.items import Offer, offer_key
from sitespiders.spiders.base import ShopSpider
from sitespiders.urls import address_key, target_key

# These turn a fingerprint into that of the target of an advert, or of a row.
_ADVERT, _ROW = 1, 2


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
            fingerprint = _to_number(offer_key(item))
            if _repeats_advert(item, fingerprint, seen) or _repeats_row(item, fingerprint, seen):
                self.crawler.stats.inc_value("duplicates/dropped")
                raise DropItem("a duplicate", log_level="DEBUG")
        return item


def _repeats_advert(offer: Offer, fingerprint: int, seen: set[int]) -> bool:
    """Tell whether this and an offer of an earlier page are a row and its advert, and note it."""
    target = fingerprint
    if "?" in offer.url and (address := target_key(offer.url)) != address_key(offer.url):
        target = _to_number(offer_key(offer, address))
    as_advert, as_row = target ^ _ADVERT, target ^ _ROW
    is_repeat = as_advert in seen or (offer.is_advert and (target in seen or as_row in seen))
    if offer.is_advert or target != fingerprint:
        seen.add(as_advert if offer.is_advert else as_row)
    return is_repeat


def _repeats_row(offer: Offer, fingerprint: int, seen: set[int]) -> bool:
    """Tell whether this offer has passed already, and note it.

    Without a code, a look-alike at another price is another offer, whichever page came first.
    """
    is_repeat = fingerprint in seen
    seen.add(fingerprint)
    if offer.sku or offer.gtin or offer.price is None:
        return is_repeat
    price = f"={offer.price.normalize():f}"
    priced = fingerprint ^ crc32(price.encode())
    if priced in seen:
        return True
    seen.add(priced)
    if is_repeat:
        offer.twin += price
    return False


def _to_number(key: str) -> int:
    return int(key[:15], 16)
