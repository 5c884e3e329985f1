"""The server's searches: only so many at once, and each only so long."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from fastapi import HTTPException
from scrapy import Spider
from scrapy.settings import BaseSettings, Settings

from sitespiders import limits
from sitespiders.comparison.products import Comparison
from sitespiders.formats.scalars import parse_number
from sitespiders.outcomes import PageError, Status
from sitespiders.pipelines.report import check_settings, compare_offers, load_fresh_options
from sitespiders.runner.configuration import load_settings
from sitespiders.runner.halting import enable_halting
from sitespiders.runner.live import LiveCrawl
from sitespiders.runner.result import CrawlResult
from sitespiders.spiders import arguments
from sitespiders.spiders.site import SiteSpider
from sitespiders.urls import site_of
from sitespiders.web.components import IdleSpider, OnePageSpider, RobotsMemoryMiddleware
from sitespiders.web.sites import InstalledSites, Site

# The longest that an answer waits for the history store: to write, and then to read.
_HISTORY_SECONDS = 1
_CLOSING_SECONDS = 3
_STOPPED = PageError(Status.FAILED, "the search was stopped")
_NO_FILES: dict[str, Any] = {"FEEDS": {}, "JOBDIR": None, "REPORT": None, "AGAINST": None}
_NO_STATS = {"LOGSTATS_INTERVAL": 0, "MEMUSAGE_ENABLED": False, "STATS_DUMP": False}

Answer = TypeVar("Answer")
# Returns when the caller has gone away.
WaitForDisconnect = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class Search:
    """A running search."""

    sites: Sequence[Site]
    crawl: LiveCrawl
    comparison: asyncio.Task[Comparison]

    @property
    def result(self) -> CrawlResult:
        return _with_broken_sites(self.crawl.result, self.sites)


class Searcher:
    """Runs the server's crawls, within SERVE_MAX_SEARCHES and SERVE_TIMEOUT."""

    def __init__(self, settings: BaseSettings) -> None:
        seconds = parse_number("SERVE_TIMEOUT", settings["SERVE_TIMEOUT"], float, 0.1)
        max_searches = parse_number("SERVE_MAX_SEARCHES", settings["SERVE_MAX_SEARCHES"], int, 1)
        self.seconds = seconds or limits.SERVE_TIMEOUT_SECONDS
        self.max_searches = max_searches or limits.SERVE_MAX_SEARCHES
        self.settings = _build_crawl_settings(settings, self.seconds + _CLOSING_SECONDS)
        check_settings(self.settings)
        self.sites = InstalledSites(arguments.catalog_from(self.settings))
        self.without_history = self.settings.copy()
        self.without_history.set("HISTORY_URL", "", "cmdline")
        self._answers: set[asyncio.Task[Any]] = set()
        self._crawls: dict[LiveCrawl, asyncio.Future[None]] = {}
        self._is_stopping = False

    def search(self, query: str, asked: Sequence[str], disconnected: WaitForDisconnect) -> Search:
        sites = self.sites.choose(asked)
        usable = [site for site in sites if site.description]
        spider_args = {"query": query, "limit": limits.SERVE_MAX_OFFERS}
        spider_args["sites"] = [site.description for site in usable]
        crawl = self._start(SiteSpider if usable else IdleSpider, spider_args, usable)
        return Search(
            sites,
            crawl,
            self._run_in_slot(self._wait_and_compare(query, sites, crawl, disconnected)),
        )

    async def read_product(self, url: str, disconnected: WaitForDisconnect) -> CrawlResult:
        crawl = self._start(OnePageSpider, {"urls": [url]}, [Site(site_of(url))])
        result, _ = await self._run_in_slot(self._wait_for_result(crawl, disconnected))
        return result

    async def stop(self) -> None:
        """Running searches answer with what they have."""
        self._is_stopping = True
        for crawl in self._crawls:
            crawl.halt(_STOPPED)
        if self._crawls:
            await asyncio.wait(self._crawls.values(), timeout=_CLOSING_SECONDS)

    def _start(self, spider: type[Spider], args: dict[str, Any], sites: list[Site]) -> LiveCrawl:
        if self._is_stopping:
            raise HTTPException(503, "the server is stopping")
        if sum(not answer.done() for answer in self._answers) >= self.max_searches:
            cause = (
                f"the limit of searches at once ({self.max_searches}) is reached; try again shortly"
            )
            raise HTTPException(429, cause, {"Retry-After": "1"})
        initial = CrawlResult(
            outcomes=[site.unread_outcome() for site in sites],
            pending=frozenset(site.id for site in sites),
        )
        crawl = LiveCrawl(spider, self.settings, args, initial)
        self._crawls[crawl] = asyncio.wrap_future(crawl.ended)
        self._crawls[crawl].add_done_callback(lambda _: self._crawls.pop(crawl))
        return crawl

    def _run_in_slot(self, work: Coroutine[Any, Any, Answer]) -> asyncio.Task[Answer]:
        answer = asyncio.create_task(work)
        self._answers.add(answer)
        answer.add_done_callback(self._answers.discard)
        return answer

    async def _wait_for_result(
        self, crawl: LiveCrawl, disconnected: WaitForDisconnect
    ) -> tuple[CrawlResult, bool]:
        """Return what the crawl has found in its time, and whether it is still wanted."""
        gone = asyncio.ensure_future(disconnected())
        ended = self._crawls.get(crawl) or asyncio.wrap_future(crawl.ended)
        await _wait_for_first(
            asyncio.wrap_future(crawl.pages_read), ended, gone, seconds=self.seconds
        )
        is_wanted = not (gone.done() or self._is_stopping)
        gone.cancel()
        too_late = PageError(Status.TIMED_OUT, f"the search timed out after {self.seconds:g} s")
        crawl.halt(too_late if is_wanted else _STOPPED)
        await _wait_for_first(
            asyncio.wrap_future(crawl.offers_stored), ended, seconds=_HISTORY_SECONDS
        )
        if ended.done():
            ended.result()
        return crawl.result, is_wanted

    async def _wait_and_compare(
        self, query: str, sites: list[Site], crawl: LiveCrawl, disconnected: WaitForDisconnect
    ) -> Comparison:
        result, is_wanted = await self._wait_for_result(crawl, disconnected)
        if is_wanted:
            self.sites.record(result.outcomes)
        result = _with_broken_sites(result, sites)
        # A download of rates has its own time limit, and must not use up the history's.
        _, warnings = await asyncio.to_thread(
            load_fresh_options, self.settings, result.offers, result.outcomes
        )
        try:
            async with asyncio.timeout(_HISTORY_SECONDS):
                comparison = await _compare(query, result, self.settings)
        except TimeoutError:
            comparison = await _compare(query, result, self.without_history)
            comparison.warnings.append("Price history is left out, to answer in time.")
        comparison.warnings += [*warnings, *result.problems]
        return comparison


def _build_crawl_settings(given: BaseSettings, seconds: float) -> Settings:
    settings = load_settings(given)
    own = {"CLOSESPIDER_TIMEOUT": seconds, "SERVE_TOKEN": None}
    settings.setdict(_NO_FILES | _NO_STATS | own, "cmdline")
    enable_halting(settings)
    settings.set_in_component_priority_dict("DOWNLOADER_MIDDLEWARES", RobotsMemoryMiddleware, 95)
    return settings


def _with_broken_sites(result: CrawlResult, sites: Sequence[Site]) -> CrawlResult:
    """Add an outcome for each site that could not be crawled."""
    crawled = {outcome.site: outcome for outcome in result.outcomes}
    return replace(
        result, outcomes=[crawled.get(site.id) or site.unread_outcome() for site in sites]
    )


async def _compare(query: str, result: CrawlResult, settings: BaseSettings) -> Comparison:
    offers, outcomes = result.offers, result.outcomes
    return await asyncio.to_thread(compare_offers, offers, outcomes, settings, [query])


async def _wait_for_first(*futures: asyncio.Future[None], seconds: float) -> None:
    await asyncio.wait(futures, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
