"""A crawl that another thread's event loop can follow and cut short."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from sitespiders.items import Offer
from sitespiders.outcomes import PageError
from sitespiders.runner import reactor
from sitespiders.runner.crawl import crawl_async
from sitespiders.runner.halting import HaltingDownloader
from sitespiders.runner.result import CrawlResult, get_result

REFRESH_SECONDS = 0.1


class LiveCrawl:
    """A crawl that starts at once, and whose `result` is replaced as it goes.

    Its futures end in this order: `pages_read`, `offers_stored`, `ended`.
    """

    def __init__(
        self,
        spider: type[Spider],
        settings: BaseSettings,
        spider_args: Mapping[str, Any],
        initial: CrawlResult,
    ) -> None:
        """`settings` must have been through `enable_halting`."""
        self.result = initial
        self.pages_read = _uncancellable_future()
        self.offers_stored = _uncancellable_future()
        self._offers: list[Offer] = []
        self._error: PageError | None = None
        self._crawler: Crawler | None = None
        self.ended = reactor.submit(self._run(spider, settings, spider_args))

    def halt(self, error: PageError) -> None:
        """Give up on the pages that have not come, with `error` as the reason."""
        self._error = self._error or error
        reactor.submit(self._halt())

    async def _run(
        self, spider: type[Spider], settings: BaseSettings, spider_args: Mapping[str, Any]
    ) -> None:
        refreshing = asyncio.create_task(self._keep_refreshing())
        try:
            await crawl_async(spider, settings, spider_args, self._connect)
        finally:
            refreshing.cancel()
            self._crawler = None

    def _connect(self, crawler: Crawler) -> None:
        crawler.signals.connect(self._item_scraped, signals.item_scraped)
        crawler.signals.connect(self._spider_opened, signals.spider_opened)
        crawler.signals.connect(self._spider_idle, signals.spider_idle)
        crawler.signals.connect(self._spider_closed, signals.spider_closed)

    def _item_scraped(self, item: Offer) -> None:
        self._offers.append(item)

    async def _spider_opened(self, spider: Spider) -> None:
        self._crawler = spider.crawler
        await self._halt()

    def _spider_idle(self) -> None:
        self._refresh()
        if not self.pages_read.done():
            self.pages_read.set_result(None)

    def _spider_closed(self) -> None:
        self._spider_idle()
        self.offers_stored.set_result(None)

    async def _halt(self) -> None:
        if self._crawler and self._error:
            downloader = self._crawler.engine.downloader
            assert isinstance(downloader, HaltingDownloader)
            downloader.halt(self._error)

    async def _keep_refreshing(self) -> None:
        while not self.pages_read.done():
            await asyncio.sleep(REFRESH_SECONDS)
            self._refresh()

    def _refresh(self) -> None:
        if self._crawler:
            self.result = replace(get_result(self._crawler), offers=list(self._offers))


def _uncancellable_future() -> Future[None]:
    future: Future[None] = Future()
    future.set_running_or_notify_cancel()
    return future
