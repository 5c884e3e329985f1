"""What every spider of ours does: polite requests, books on each shop, and named failures."""

import logging
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import HtmlResponse, Response, TextResponse, XmlResponse
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from sitespiders import limits
from sitespiders.extraction.content import PageContent
from sitespiders.items import Offer
from sitespiders.middlewares.browser.shortfalls import with_shortfalls
from sitespiders.middlewares.cache.extension import Cache
from sitespiders.outcomes import PageError, SiteOutcome, Status
from sitespiders.spiders import arguments
from sitespiders.spiders.failures import NotWanted, page_error_from
from sitespiders.spiders.following import LinkRules, page_key
from sitespiders.spiders.options import DownloadOptions
from sitespiders.spiders.signals import run_problem
from sitespiders.spiders.state import CrawlState, outcome_of
from sitespiders.urls import site_and_port, without_secrets

logger = logging.getLogger(__name__)

Output = Iterator[Offer | Request]
_DONE_BY_THE_SPIDER = (
    "scrapy.spidermiddlewares.depth.DepthMiddleware",
    "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware",
    "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware",
)


class ShopSpider(Spider):
    argument_names: tuple[str, ...] = ()
    limit: Any = None
    download_options: DownloadOptions

    def __init__(self, name: str | None = None, **kwargs: Any) -> None:
        arguments.refuse_misspelt(kwargs, (*self.argument_names, "limit", "tag"))
        super().__init__(name, **kwargs)
        self.limit = arguments.number("limit", self.limit, int) or None
        # With JOBDIR, Scrapy replaces this by the state of the run that is resumed.
        self.state: dict[str, Any] = {}
        self.own_fields: list[str] = []

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        for middleware in _DONE_BY_THE_SPIDER:
            settings["SPIDER_MIDDLEWARES"].set(middleware, None)
        settings.set("SCHEDULER_PRIORITY_QUEUE", "sitespiders.spiders.queue.ShopQueue", "spider")

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        arguments.check_scrapy_settings(crawler.settings)
        spider.download_options = DownloadOptions.from_settings(crawler.settings)
        # These are now each shop's defaults, which the queue and the pacing middleware keep.
        crawler.settings.set("DOWNLOAD_DELAY", 0, "cmdline")
        crawler.settings.set("CONCURRENT_REQUESTS_PER_DOMAIN", limits.MAX_CONCURRENCY, "cmdline")
        # Offers are counted as they leave the spider: a receiver of item_scraped costs far more.
        crawler.signals.connect(spider._uncount, signals.item_dropped)
        crawler.signals.connect(spider._uncount, signals.item_error)
        spider.prepare()
        return spider

    async def start(self) -> AsyncIterator[Request]:
        if all(reading.is_finished for reading in self.readings.values()):
            self.state.clear()  # JOBDIR holds a job that ran to its end: this is a new one
        if self.readings.keys() != {(each.site, each.query) for each in self.new_readings()}:
            message = "JOBDIR holds an unfinished crawl of other shops or queries."
            self.crawler.signals.send_catch_log(run_problem, message=message, fatal=True)
            self.crawler.engine.pause()
            raise CloseSpider("wrong_jobdir")
        for reading in self.readings.values():
            for request in () if reading.started else self.first_requests(reading):
                # Not yielded: Ctrl-C must not come between the books and the queue.
                self.crawler.engine.crawl(request)
        return
        yield

    def prepare(self) -> None:
        """Check the arguments, before any request."""

    def new_readings(self) -> Iterable[CrawlState]:
        raise NotImplementedError

    def first_requests(self, reading: CrawlState) -> Iterable[Request]:
        raise NotImplementedError

    def last_requests(self, reading: CrawlState) -> Iterable[Request]:
        """What to fetch once nothing else is left."""
        return ()

    def use(self, response: TextResponse, reading: CrawlState) -> Output:
        raise NotImplementedError

    def give_up(self, request: Request, reading: CrawlState, failure: Failure) -> Output:
        assert failure.value is not None
        reading.fail(request.url, page_error_from(failure.value, request.meta["download_timeout"]))
        return iter(())

    def concurrency(self, site: str) -> int:
        return self.download_options.concurrency

    @property
    def readings(self) -> dict[tuple[str, str | None], CrawlState]:
        if "readings" not in self.state:
            self.state["readings"] = {(r.site, r.query): r for r in self.new_readings()}
        readings: dict[tuple[str, str | None], CrawlState] = self.state["readings"]
        return readings

    def readings_by_site(self) -> dict[str, list[CrawlState]]:
        by_site: dict[str, list[CrawlState]] = {}
        for reading in self.readings.values():
            by_site.setdefault(reading.site, []).append(reading)
        return by_site

    def outcomes(self) -> list[SiteOutcome]:
        unfinished = PageError(Status.FAILED, "the crawl was stopped before the shop was read")
        if self.settings.getfloat("CLOSESPIDER_TIMEOUT"):
            unfinished = PageError(Status.TIMED_OUT, "time ran out before the shop was read")
        return [outcome_of(each, unfinished) for each in self.readings_by_site().values()]

    def request(
        self, url: str, reading: CrawlState, download_options: DownloadOptions, **options: Any
    ) -> Request:
        meta = download_options.meta(reading.site) | {
            "reading": (reading.site, reading.query),
            "depth": 0,
        }
        meta |= {"cookiejar": meta["reading"], **options.pop("meta", {})}
        request = Request(
            url, self.parse, errback=self.on_error, meta=meta, dont_filter=True, **options
        )
        reading.started = True
        reading.requested += 1
        reading.waiting += 1
        return request

    def may_follow(
        self, link: str, depth: int, reading: CrawlState, rules: LinkRules, again: bool = False
    ) -> bool:
        """Decide on a link, and count it. `again` lets a page be fetched a second time."""
        key = page_key(link)
        # A slow page may show a shorter way to a page whose links were too deep before.
        if not again and key in reading.seen_links and depth >= reading.depths.get(key, 0):
            reason: str | None = "repeat"
        else:
            reason = rules.reason_to_skip(link, depth, reading)
        if not reason and not again and self.stops_at_limit(reading):
            reason = "limit"
        if not reason and reading.requested >= rules.max_pages:
            reason, reading.at_max_pages = "max_pages", rules.max_pages
        if not reason:
            reading.seen_links.add(key)
            if rules.depth is not None:
                reading.depths[key] = depth
        self.crawler.stats.inc_value(f"links/skipped/{reason}" if reason else "links/followed")
        return not reason

    def stops_at_limit(self, reading: CrawlState) -> bool:
        """Asked only where there is more to read, so that a full shop is not called limited."""
        if self.limit is None or reading.taken < self.limit:
            return False
        reading.at_limit = True
        reading.note(f"stopped at the limit of {self.limit} offers")
        return True

    def within_limit(self, offers: list[Offer], reading: CrawlState) -> list[Offer]:
        kept = offers if self.limit is None else offers[: max(self.limit - reading.taken, 0)]
        reading.taken += len(kept)
        if len(kept) < len(offers):
            self.stops_at_limit(reading)
        return kept

    def wants(self, request: Request) -> bool:
        reading = self.readings.get(request.meta.get("reading"))  # type: ignore[arg-type]
        return not reading or bool(request.meta.get("rows")) or not self.stops_at_limit(reading)

    def content(
        self,
        response: TextResponse,
        reading: CrawlState,
        read: Callable[[], PageContent],
        recipe: tuple[object, ...],
    ) -> PageContent:
        """What `read` makes of the page, with each offer's query and time filled in.

        It is cached under `recipe`, which must hold all that `read` uses besides the page.
        """
        cache = self.crawler.get_extension(Cache)
        try:
            content = cache.content(response, read, recipe) if cache else read()
        except Exception as error:  # such as a registered function's
            logger.error("Reading %s failed", without_secrets(response.url), exc_info=True)
            return PageContent(error=PageError(Status.FAILED, f"reading it raised {error!r}"))
        seen_at = response.meta.get("seen_at") or datetime.now(UTC)
        for offer in content.offers:
            offer.site, offer.query, offer.seen_at = reading.site, reading.query, seen_at
        return with_shortfalls(content, response, reading)

    def parse(self, response: Response, **kwargs: Any) -> list[Offer | Request]:
        reading = self.readings[response.meta["reading"]]
        reading.pages += 1
        if response.meta["depth"] == 0:
            reading.homes.add(site_and_port(response.url))
        reading.seen_links.add(page_key(response.url))
        return self._settled(self.use(_as_text(response), reading), response.url, reading)

    def on_error(self, failure: Failure) -> list[Offer | Request]:
        request: Request = failure.request  # type: ignore[attr-defined]
        reading = self.readings[request.meta["reading"]]
        output = iter(()) if failure.check(NotWanted) else self.give_up(request, reading, failure)  # type: ignore[no-untyped-call]
        return self._settled(output, request.url, reading)

    def _settled(self, output: Output, url: str, reading: CrawlState) -> list[Offer | Request]:
        try:
            produced = list(output)
            if reading.waiting == 1:
                produced += self.last_requests(reading)
        except Exception as error:
            reading.fail(url, PageError(Status.FAILED, f"reading it raised {error!r}"))
            raise
        finally:
            reading.settle()
            if reading.is_finished and reading.query:
                reading.finish()
        reading.offers += sum(isinstance(each, Offer) for each in produced)
        return produced

    def _uncount(self, item: Any) -> None:
        if isinstance(item, Offer) and (reading := self.readings.get((item.site, item.query))):
            reading.offers -= 1


def _as_text(response: Response) -> TextResponse:
    """Shops mislabel their content, so whatever is not XML is read as a page."""
    if isinstance(response, XmlResponse) and b"<html" not in response.body[:1000].lower():
        return response
    return response if isinstance(response, HtmlResponse) else response.replace(cls=HtmlResponse)
