"""End a crawl at once, without losing what it has."""

import asyncio
from typing import Any

from scrapy import Request, Spider
from scrapy.core.downloader import Downloader
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.internet import defer
from twisted.python.failure import Failure

from sitespiders.outcomes import PageError
from sitespiders.spiders.failures import PageRefused


def enable_halting(settings: BaseSettings) -> None:
    """Make a crawl with these settings one that `HaltingDownloader.halt` can end."""
    settings.set("DOWNLOADER", HaltingDownloader, "cmdline")
    handlers = dict.fromkeys(("http", "https"), HaltingDownloadHandler)
    settings.set("DOWNLOAD_HANDLERS", handlers | settings.getdict("DOWNLOAD_HANDLERS"), "cmdline")


class HaltingDownloader(Downloader):
    """Fails every request after `halt`, those in flight too, so that the crawl ends by itself.

    Stopping the engine instead would wait for the slowest shop, and drop the rows that are
    waiting for their detail pages.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.error: PageError | None = None
        self.in_flight: set[defer.Deferred[Any] | asyncio.Task[Any]] = set()

    def halt(self, error: PageError) -> None:
        if self.error is None:
            self.error = error
            for work in list(self.in_flight):
                work.cancel()

    def fetch(self, request: Request, spider: Spider | None = None) -> defer.Deferred[Any]:
        if self.error:
            return defer.fail(PageRefused(*self.error))
        fetching = super().fetch(request)
        self.in_flight.add(fetching)
        return fetching.addBoth(self._end_fetch, fetching)

    def _end_fetch(self, result: Any, fetching: defer.Deferred[Any]) -> Any:
        self.in_flight.discard(fetching)
        cancelled = (asyncio.CancelledError, defer.CancelledError)
        if self.error and isinstance(result, Failure) and isinstance(result.value, cancelled):
            raise PageRefused(*self.error)
        return result


class HaltingDownloadHandler(HTTP11DownloadHandler):
    """Gives up its transfers at a halt. Scrapy runs each in a task apart from its `fetch`."""

    async def download_request(self, request: Request) -> Response:
        downloader, transfer = self.crawler.engine.downloader, asyncio.current_task()
        assert isinstance(downloader, HaltingDownloader) and transfer
        if downloader.error:
            raise PageRefused(*downloader.error)
        downloader.in_flight.add(transfer)
        try:
            return await super().download_request(request)
        except asyncio.CancelledError:
            if downloader.error is None:
                raise
            raise PageRefused(*downloader.error) from None
        finally:
            downloader.in_flight.discard(transfer)
