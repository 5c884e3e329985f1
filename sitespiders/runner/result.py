"""An extension that gathers how a crawl went, for the summary, the stats and the exit status."""

from typing import Any, Self

from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from sitespiders.outcomes import SiteOutcome
from sitespiders.pipelines.exporters import check_feeds
from sitespiders.spiders import signals

_FEED_FAILED = "A feed could not be written; the log says why."


class Verdict:
    def __init__(self, crawler: Crawler) -> None:
        check_feeds(crawler.settings)
        self.crawler = crawler
        self.outcomes: list[SiteOutcome] = []
        self.problems: list[str] = []
        self.is_broken = False
        self.was_interrupted = False
        self._feeds_closed = 0
        crawler.signals.connect(self.add_problem, signals.run_problem)
        crawler.signals.connect(self._lost_item, scrapy_signals.item_error)
        crawler.signals.connect(self._spider_closed, scrapy_signals.spider_closed)
        crawler.signals.connect(self._feed_closed, scrapy_signals.feed_slot_closed)
        crawler.signals.connect(self._check_feeds, scrapy_signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def has_failed(self) -> bool:
        nothing_read = bool(self.outcomes) and not any(each.was_read for each in self.outcomes)
        return self.is_broken or nothing_read

    def add_problem(self, message: str, fatal: bool) -> None:
        self.is_broken = self.is_broken or fatal
        if message not in self.problems:
            self.problems.append(message)

    def _lost_item(self, failure: Failure) -> None:
        self.add_problem(f"A pipeline lost offers: {type(failure.value).__name__}", fatal=True)

    def _spider_closed(self, spider: Any, reason: str) -> None:
        self.outcomes = spider.outcomes() if hasattr(spider, "outcomes") else []
        self.was_interrupted = reason == "shutdown"
        if reason == "start_error":
            self.add_problem("The spider could not make its first requests.", fatal=True)
        for outcome in self.outcomes:
            for name in ("status", "offers", "pages"):
                value = getattr(outcome, name)
                value = str(value) if name == "status" else value
                self.crawler.stats.set_value(f"sites/{outcome.site}/{name}", value)

    def _feed_closed(self, slot: Any) -> None:
        self._feeds_closed += 1
        options = slot.feed_options
        takes_all = not any(map(options.get, ("item_classes", "item_filter", "batch_item_count")))
        if takes_all and slot.itemcount < self.crawler.stats.get_value("item_scraped_count", 0):
            self.add_problem(_FEED_FAILED, fatal=True)

    def _check_feeds(self) -> None:
        """Scrapy only logs a feed that it could not open, finish or store."""
        settings, stats = self.crawler.settings, self.crawler.stats.get_stats()
        feeds = settings.getdict("FEEDS")
        keeps_empty = all(
            options.get("store_empty", settings.getbool("FEED_STORE_EMPTY"))
            for options in feeds.values()
        )
        expected = len(feeds) if keeps_empty else 0
        if self._feeds_closed < expected or any("feedexport/failed" in key for key in stats):
            self.add_problem(_FEED_FAILED, fatal=True)
