"""Make every offer's values what the feeds promise, whichever spider made it."""

from typing import Any, Self

from scrapy.crawler import Crawler

from sitespiders.extraction.cleaning import clean
from sitespiders.items import Offer
from sitespiders.spiders.arguments import default_currency
from sitespiders.spiders.site import SiteSpider


class CleanPipeline:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.default_currency = default_currency(crawler.settings)
        shops = crawler.spider.shops if isinstance(crawler.spider, SiteSpider) else {}
        self.locales = {site: shop.description.locale for site, shop in shops.items()}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Offer):
            for name in clean(item, self.locales.get(item.site), self.default_currency):
                self.crawler.stats.inc_value(f"clean/rejected/{name}")
            if item.price is None:
                self.crawler.stats.inc_value("offers/without_price")
        return item
