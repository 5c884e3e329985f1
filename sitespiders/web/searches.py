"""The server's searches: only so many at once, and each only so long."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from fastapi import HTTPException
from scrapy import Spider
from scrapy.settings import BaseSettings

from sitespiders import limits
from sitespiders.comparison.model import Comparison
from sitespiders.formats.scalars import parse_number
from sitespiders.outcomes import PageError, Status
from sitespiders.pipelines.report import check_settings, compare_offers
from sitespiders.runner.live import LiveCrawl, Progress
from sitespiders.spiders import arguments
from sitespiders.spiders.site import SiteSpider
from sitespiders.urls import site_of
from sitespiders.web.crawling import IdleSpider, OnePageSpider, crawl_settings
from sitespiders.web.sites import InstalledSites, Site

# The longest that an answer waits for the history store: to write, and then to read.
_HISTORY_SECONDS = 1
_CLOSING_SECONDS = 3
_ABANDONED = PageError(Status.FAILED, "the search was stopped")

Answer = TypeVar("Answer")
# Ends when the caller has gone away.
Leaving = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class Search:
    sites: Sequence[Site]
    crawl: LiveCrawl
    comparison: asyncio.Task[Comparison]


class Searcher:
    def __init__(self, settings: BaseSettings) -> None:
        seconds = parse_number("SERVE_TIMEOUT", settings["SERVE_TIMEOUT"], float, 0.1)
        at_once = parse_number("SERVE_MAX_SEARCHES", settings["SERVE_MAX_SEARCHES"], int, 1)
        self.seconds = seconds or limits.SERVE_TIMEOUT_SECONDS
        self.at_once = at_once or limits.SERVE_MAX_SEARCHES
        self.settings = crawl_settings(settings, self.seconds + _CLOSING_SECONDS)
        check_settings(self.settings)
        self.sites = InstalledSites(arguments.catalog_from(self.settings))
        self._without_history = self.settings.copy()
        self._without_history.set("HISTORY_URL", "", "cmdline")
        self._answers: set[asyncio.Task[Any]] = set()
        self._crawls: dict[LiveCrawl, asyncio.Future[None]] = {}
        self._is_stopping = False

    def search(self, query: str, asked: Sequence[str], leaving: Leaving) -> Search:
        sites = self.sites.choose(asked)
        usable = [site for site in sites if site.description]
        spider_args = {"query": query, "limit": limits.SERVE_MAX_OFFERS}
        spider_args["sites"] = [site.description for site in usable]
        crawl = self._start(SiteSpider if usable else IdleSpider, spider_args, usable)
        return Search(sites, crawl, self._in_a_slot(self._compared(query, sites, crawl, leaving)))

    async def read_product(self, url: str, leaving: Leaving) -> Progress:
        crawl = self._start(OnePageSpider, {"urls": [url]}, [Site(site_of(url))])
        progress, _ = await self._in_a_slot(self._finished(crawl, leaving))
        return progress

    async def stop(self) -> None:
        """Running searches answer with what they have."""
        self._is_stopping = True
        for crawl in self._crawls:
            crawl.halt(_ABANDONED)
        if self._crawls:
            await asyncio.wait(self._crawls.values(), timeout=_CLOSING_SECONDS)

    def _start(self, spider: type[Spider], args: dict[str, Any], sites: list[Site]) -> LiveCrawl:
        if self._is_stopping:
            raise HTTPException(503, "the server is stopping")
        if sum(not answer.done() for answer in self._answers) >= self.at_once:
            cause = f"the limit of searches at once ({self.at_once}) is reached; try again shortly"
            raise HTTPException(429, cause, {"Retry-After": "1"})
        unread = tuple(site.unread() for site in sites)
        at_first = Progress(unread, pending=frozenset(site.id for site in sites))
        crawl = LiveCrawl(spider, self.settings, args, at_first)
        self._crawls[crawl] = asyncio.wrap_future(crawl.ended)
        self._crawls[crawl].add_done_callback(lambda _: self._crawls.pop(crawl))
        return crawl

    def _in_a_slot(self, work: Coroutine[Any, Any, Answer]) -> asyncio.Task[Answer]:
        answer = asyncio.create_task(work)
        self._answers.add(answer)
        answer.add_done_callback(self._answers.discard)
        return answer

    async def _finished(self, crawl: LiveCrawl, leaving: Leaving) -> tuple[Progress, bool]:
        """What the crawl has found in its time, and whether it is still wanted."""
        left = asyncio.ensure_future(leaving())
        ended = self._crawls.get(crawl) or asyncio.wrap_future(crawl.ended)
        await _first_of(asyncio.wrap_future(crawl.pages_read), ended, left, seconds=self.seconds)
        is_wanted = not (left.done() or self._is_stopping)
        left.cancel()
        too_late = PageError(Status.TIMED_OUT, f"the search timed out after {self.seconds:g} s")
        crawl.halt(too_late if is_wanted else _ABANDONED)
        await _first_of(asyncio.wrap_future(crawl.offers_stored), ended, seconds=_HISTORY_SECONDS)
        if ended.done():
            ended.result()
        return crawl.progress, is_wanted

    async def _compared(
        self, query: str, sites: list[Site], crawl: LiveCrawl, leaving: Leaving
    ) -> Comparison:
        progress, is_wanted = await self._finished(crawl, leaving)
        if is_wanted:
            self.sites.record(progress.outcomes)
        progress = with_broken(progress, sites)
        try:
            async with asyncio.timeout(_HISTORY_SECONDS):
                comparison = await _compare(query, progress, self.settings)
        except TimeoutError:
            comparison = await _compare(query, progress, self._without_history)
            comparison.warnings.append("Price history is left out, to answer in time.")
        comparison.warnings += progress.problems
        return comparison


def with_broken(progress: Progress, sites: Sequence[Site]) -> Progress:
    """With an outcome for the sites that could not be crawled, too."""
    crawled = {outcome.site: outcome for outcome in progress.outcomes}
    return replace(progress, outcomes=tuple(crawled.get(s.id) or s.unread() for s in sites))


async def _compare(query: str, progress: Progress, settings: BaseSettings) -> Comparison:
    offers, outcomes = progress.offers, progress.outcomes
    return await asyncio.to_thread(compare_offers, offers, outcomes, settings, [query])


async def _first_of(*futures: asyncio.Future[None], seconds: float) -> None:
    await asyncio.wait(futures, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
