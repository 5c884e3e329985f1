"""End a crawl at once, without losing what it has."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from scrapy.core.downloader import Downloader
from scrapy.crawler import Crawler

from sitespiders.outcomes import PageError
from sitespiders.spiders.failures import PageRefused


class HaltingDownloader(Downloader):
    """After `halt`, every request fails, those in flight too, so the crawl ends by itself.

    Stopping the engine instead would wait for the slowest shop, and drop the rows that are
    waiting for their detail pages.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._error: PageError | None = None
        self._waits: set[asyncio.Timeout] = set()
        # A transfer runs in a task of its own, apart from its way through the middlewares.
        steps = (self.middleware, "download_async"), (self.handlers, "download_request_async")
        for owner, name in steps:
            setattr(owner, name, partial(self._unless_halted, getattr(owner, name)))

    def halt(self, error: PageError) -> None:
        if self._error is None:
            self._error = error
            for wait in self._waits:
                wait.reschedule(0)

    async def _unless_halted(self, step: Callable[..., Awaitable[Any]], *args: Any) -> Any:
        if self._error:
            raise PageRefused(*self._error)
        wait = asyncio.timeout(None)
        try:
            async with wait:
                self._waits.add(wait)
                return await step(*args)
        except TimeoutError:
            if self._error is None:
                raise
            raise PageRefused(*self._error) from None
        finally:
            self._waits.discard(wait)
