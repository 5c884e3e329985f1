"""How a crawl went, and the extension that finds out."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from sitespiders.formats.feed_values import make_printable
from sitespiders.items import Offer
from sitespiders.outcomes import SiteOutcome, nothing_was_read
from sitespiders.spiders import signals

if TYPE_CHECKING:
    from sitespiders.spiders.base import ShopSpider

logger = logging.getLogger(__name__)

_FEED_FAILED = "A feed could not be written; the log says why."
_MAX_FAILED_PAGES_SHOWN = 20


@dataclass(kw_only=True)
class CrawlResult:
    outcomes: list[SiteOutcome] = field(default_factory=list)
    # Filled only for a caller that wants them in memory.
    offers: list[Offer] = field(default_factory=list)
    # What else the user must be told, such as prices that were not recorded.
    problems: list[str] = field(default_factory=list)
    # One of the problems is fatal: offers were lost, or the crawl could not run as asked.
    is_broken: bool = False
    was_interrupted: bool = False
    # While the crawl runs: the sites that are still being read.
    pending: frozenset[str] = frozenset()

    @property
    def has_failed(self) -> bool:
        """Did the run fail? It did if it is broken, or if no shop could be read."""
        return self.is_broken or self._nothing_was_read

    @property
    def failure(self) -> str | None:
        """Why the run failed, in one line."""
        if not self.has_failed:
            return None
        unread = [f"no shop could be read. {'; '.join(self.shop_warnings)}"]
        return " ".join([*self.problems, *(unread if self._nothing_was_read else ())])

    @property
    def shop_warnings(self) -> list[str]:
        """A line for each shop whose offers may be missing."""
        troubled = (outcome for outcome in self.outcomes if not outcome.is_complete)
        return [f"{outcome.site}: {outcome.status_text}" for outcome in troubled]

    @property
    def _nothing_was_read(self) -> bool:
        return nothing_was_read(self.outcomes)

    def add_problem(self, message: str, fatal: bool = False) -> None:
        self.is_broken = self.is_broken or fatal
        if message not in self.problems:
            self.problems.append(message)

    def summary_lines(self) -> list[str]:
        """A line for each shop, with its failed pages under it, and then the problems."""
        width = max((len(outcome.site) for outcome in self.outcomes), default=0)
        lines = []
        for outcome in self.outcomes:
            lines.append(f"{outcome.site:{width}}  {outcome.counts_text}  {outcome.status_text}")
            lines += _failed_page_lines(outcome)
        return [make_printable(line.rstrip()) for line in (*lines, *self.problems)]

    def log_summary(self) -> None:
        for line in self.summary_lines():
            logger.warning("%s", line)


def _failed_page_lines(outcome: SiteOutcome) -> Iterator[str]:
    pages = outcome.failed_pages
    for page in pages[:_MAX_FAILED_PAGES_SHOWN]:
        yield f"    {page.url}" if len(pages) == 1 else f"    {page.url} ({page.cause})"
    if left_out := pages[_MAX_FAILED_PAGES_SHOWN:]:
        yield f"    and {len(left_out)} more; a .json REPORT lists all"


def get_result(crawler: Crawler) -> CrawlResult:
    """Return the result of a crawl that has started: final once it has ended, else so far."""
    collector = crawler.get_extension(ResultCollector)
    return collector.snapshot() if collector else CrawlResult()


class ResultCollector:
    """An extension that builds the CrawlResult, and puts each shop's outcome into the stats."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self._result = CrawlResult()
        self._is_closed = False
        self._feeds_closed = 0
        crawler.signals.connect(self._result.add_problem, signals.run_problem)
        crawler.signals.connect(self._item_error, scrapy_signals.item_error)
        crawler.signals.connect(self._spider_closed, scrapy_signals.spider_closed)
        crawler.signals.connect(self._feed_slot_closed, scrapy_signals.feed_slot_closed)
        crawler.signals.connect(self._engine_stopped, scrapy_signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def snapshot(self) -> CrawlResult:
        result = replace(self._result, problems=list(self._result.problems))
        if not self._is_closed:
            spider = self._shop_spider()
            states = spider.crawl_states.values() if spider else ()
            result.outcomes = self._spider_outcomes()
            result.pending = frozenset(state.site for state in states if not state.is_finished)
        return result

    def _spider_outcomes(self) -> list[SiteOutcome]:
        """A spider that is not one of ours has none."""
        return spider.outcomes() if (spider := self._shop_spider()) else []

    def _shop_spider(self) -> "ShopSpider | None":
        from sitespiders.spiders.base import ShopSpider  # not at every command's start

        return self.crawler.spider if isinstance(self.crawler.spider, ShopSpider) else None

    def _item_error(self, failure: Failure) -> None:
        message = f"A pipeline lost offers: {type(failure.value).__name__}"
        self._result.add_problem(message, fatal=True)

    def _spider_closed(self, reason: str) -> None:
        self._is_closed = True
        self._result.outcomes = self._spider_outcomes()
        self._result.was_interrupted = reason == "shutdown"
        if reason == "start_error":
            self._result.add_problem("The spider could not make its first requests.", fatal=True)
        stats = self.crawler.stats
        for outcome in self._result.outcomes:
            stats.set_value(f"sites/{outcome.site}/status", str(outcome.status))
            stats.set_value(f"sites/{outcome.site}/offers", outcome.offers)
            stats.set_value(f"sites/{outcome.site}/pages", outcome.pages)

    def _feed_slot_closed(self, slot: Any) -> None:
        self._feeds_closed += 1
        options = slot.feed_options
        takes_all = not any(map(options.get, ("item_classes", "item_filter", "batch_item_count")))
        if takes_all and slot.itemcount < self.crawler.stats.get_value("item_scraped_count", 0):
            self._result.add_problem(_FEED_FAILED, fatal=True)

    def _engine_stopped(self) -> None:
        if self._has_lost_feed():
            self._result.add_problem(_FEED_FAILED, fatal=True)
        if self.crawler.settings.getbool("LOG_SUMMARY"):
            self._result.log_summary()

    def _has_lost_feed(self) -> bool:
        """Tell whether a feed failed.

        Scrapy only logs a feed that it could not open, finish or store.
        """
        settings, stats = self.crawler.settings, self.crawler.stats.get_stats()
        feeds = settings.getdict("FEEDS")
        keeps_empty = all(
            options.get("store_empty", settings.getbool("FEED_STORE_EMPTY"))
            for options in feeds.values()
        )
        expected = len(feeds) if keeps_empty else 0
        return self._feeds_closed < expected or any("feedexport/failed" in key for key in stats)
