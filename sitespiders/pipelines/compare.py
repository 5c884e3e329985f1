"""Compare a crawl's offers when it ends, and write REPORT."""

import logging
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import run_in_thread

from sitespiders.errors import InputError
from sitespiders.items import Offer
from sitespiders.pipelines.comparing import (
    check_settings,
    compare_offers,
    report_path,
    write_report,
)
from sitespiders.spiders import signals

logger = logging.getLogger(__name__)


class ComparePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.offers: list[Offer] = []

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (crawler.settings["REPORT"] or getattr(crawler.spider, "wants_comparison", False)):
            raise NotConfigured
        check_settings(crawler.settings)
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Offer):
            self.offers.append(item)
        return item

    async def close_spider(self) -> None:
        try:
            await self._compare(self.crawler.spider)
        except Exception as error:
            # Scrapy would only log this, and the run would seem to have gone well.
            expected = isinstance(error, InputError)
            message = f"Report: {error}" if expected else f"The comparison failed: {error!r}"
            logger.error("%s", message, exc_info=not expected)
            self.crawler.signals.send_catch_log(signals.run_problem, message=message, fatal=True)

    async def _compare(self, spider: Any) -> None:
        settings = self.crawler.settings
        # With JOBDIR, Scrapy keeps `state` for the run that resumes this one.
        offers = getattr(spider, "state", {}).setdefault("compared_offers", [])
        offers += self.offers
        outcomes = spider.outcomes() if hasattr(spider, "outcomes") else []
        queries = getattr(spider, "queries", ())
        comparison = await run_in_thread(compare_offers, offers, outcomes, settings, queries)
        self.crawler.signals.send_catch_log(signals.comparison_ready, comparison=comparison)
        if path := report_path(settings, spider.name, getattr(spider, "_job", "")):
            await run_in_thread(write_report, comparison, path)
            self.crawler.stats.set_value("compare/report", str(path))
            logger.info("Wrote the report to %s", path)
