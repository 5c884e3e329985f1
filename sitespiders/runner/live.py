"""A crawl that another thread's event loop can follow and cut short."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from sitespiders.items import Offer
from sitespiders.outcomes import PageError, SiteOutcome
from sitespiders.runner import reactor
from sitespiders.runner.crawl import run_crawl
from sitespiders.runner.halting import HaltingDownloader
from sitespiders.runner.result import Verdict
from sitespiders.spiders.base import ShopSpider

GLANCE_SECONDS = 0.1


@dataclass(frozen=True)
class Progress:
    outcomes: tuple[SiteOutcome, ...]
    # The sites that are still being read.
    pending: frozenset[str] = frozenset()
    offers: tuple[Offer, ...] = ()
    problems: tuple[str, ...] = ()


class LiveCrawl:
    """Starts at once. `progress` is replaced as it goes, and the futures end in this order."""

    def __init__(
        self,
        spider: type[Spider],
        settings: BaseSettings,
        spider_args: Mapping[str, Any],
        at_first: Progress,
    ) -> None:
        """`settings` must have been through `enable_halting`."""
        self.progress = at_first
        self.pages_read: Future[None] = _uncancellable()
        self.offers_stored: Future[None] = _uncancellable()
        self._offers: list[Offer] = []
        self._error: PageError | None = None
        self._crawler: Crawler | None = None
        self.ended = reactor.submit(self._run(spider, settings, spider_args))

    def halt(self, error: PageError) -> None:
        """Give up on the pages that have not come, with `trouble` as the reason."""
        self._error = self._error or error
        reactor.submit(self._halt())

    async def _run(
        self, spider: type[Spider], settings: BaseSettings, spider_args: Mapping[str, Any]
    ) -> None:
        glances = asyncio.create_task(self._glance_often())
        try:
            await run_crawl(spider, settings, spider_args, self._watch)
        finally:
            glances.cancel()
            self._crawler = None

    def _watch(self, crawler: Crawler) -> None:
        crawler.signals.connect(self._keep, signals.item_scraped)
        crawler.signals.connect(self._opened, signals.spider_opened)
        crawler.signals.connect(self._idle, signals.spider_idle)
        crawler.signals.connect(self._closed, signals.spider_closed)

    def _keep(self, item: Offer) -> None:
        self._offers.append(item)

    async def _opened(self, spider: Spider) -> None:
        self._crawler = spider.crawler
        await self._halt()

    def _idle(self) -> None:
        self._glance()
        if not self.pages_read.done():
            self.pages_read.set_result(None)

    def _closed(self) -> None:
        self._idle()
        self.offers_stored.set_result(None)

    async def _halt(self) -> None:
        if self._crawler and self._error:
            downloader = self._crawler.engine.downloader
            assert isinstance(downloader, HaltingDownloader)
            downloader.halt(self._error)

    async def _glance_often(self) -> None:
        while not self.pages_read.done():
            await asyncio.sleep(GLANCE_SECONDS)
            self._glance()

    def _glance(self) -> None:
        if self._crawler is None:
            return
        spider, verdict = self._crawler.spider, self._crawler.get_extension(Verdict)
        assert isinstance(spider, ShopSpider)
        self.progress = Progress(
            tuple(spider.outcomes()),
            frozenset(each.site for each in spider.crawl_states.values() if not each.is_finished),
            tuple(self._offers),
            tuple(verdict.problems if verdict else ()),
        )


def _uncancellable() -> Future[None]:
    future: Future[None] = Future()
    future.set_running_or_notify_cancel()
    return future
