"""Record every offer at HISTORY_URL."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.reactor import is_asyncio_reactor_installed, is_reactor_installed

from sitespiders.history.evidence import CrawlEvidence
from sitespiders.history.location import HistoryError, get_history_url
from sitespiders.items import Offer
from sitespiders.outcomes import SiteOutcome
from sitespiders.pipelines.item_conversion import ItemConverter
from sitespiders.spiders import signals
from sitespiders.spiders.base import ShopSpider

if TYPE_CHECKING:
    from sitespiders.history.recording import Recorder

logger = logging.getLogger(__name__)

BATCH_SIZE = 4_000
# The most that a killed crawl loses.
BATCH_SECONDS = 5
# Longer than the store's own time limits: this one is for a server that has frozen.
WRITE_SECONDS = 45
PAUSE_AFTER_FAILURE_SECONDS = 60


class HistoryPipeline:
    """Writes offers in batches from a thread, and at the end marks those that have vanished."""

    def __init__(self, crawler: Crawler, url: str) -> None:
        self.crawler = crawler
        self.url = url
        self.began = datetime.now(UTC)
        self.batch: list[Offer] = []
        self.one_writer = asyncio.Lock()
        self.closing = asyncio.Event()
        self.closed = asyncio.Event()
        self.failed_at: float | None = None
        self.converter = ItemConverter(crawler.settings)
        self.own_state: dict[str, Any] = {}
        self.recorder: Recorder | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        url = get_history_url(crawler.settings)
        if url is None:
            raise NotConfigured
        if is_reactor_installed() and not is_asyncio_reactor_installed():
            raise NotConfigured("price history needs the asyncio reactor")
        return cls(crawler, url)

    @property
    def evidence(self) -> CrawlEvidence:
        spider = self.crawler.spider
        state = spider.state if isinstance(spider, ShopSpider) else self.own_state
        evidence: CrawlEvidence = state.setdefault("history", CrawlEvidence(self.began))
        return evidence

    async def open_spider(self) -> None:
        self.flusher = asyncio.create_task(self._flush_until_closed())

    async def process_item(self, item: Any) -> Any:
        if offer := self.converter.convert(item):
            self.batch.append(offer)
            if len(self.batch) >= BATCH_SIZE:
                # Waiting here slows the crawl to the store's pace, so memory stays bounded.
                await self._flush()
        return item

    async def close_spider(self) -> None:
        try:
            await self._finish()
        finally:
            self.closed.set()

    async def _finish(self) -> None:
        self.closing.set()
        await self.flusher
        await self._flush(is_last=True)
        if skipped := self.converter.describe_skipped("price history"):
            # A spider that scrapes no prices has lost nothing.
            logger.log(logging.WARNING if self.converter.saw_prices else logging.DEBUG, skipped)
        evidence = self.evidence
        if whole := list(filter(evidence.list_whole_queries, self._outcomes())):
            await self._write(lambda: _record_vanished(self.url, whole, evidence))

    def _outcomes(self) -> list[SiteOutcome]:
        spider = self.crawler.spider
        return spider.outcomes() if isinstance(spider, ShopSpider) else []

    async def _flush_until_closed(self) -> None:
        while not self.closing.is_set():
            try:
                await asyncio.wait_for(self.closing.wait(), BATCH_SECONDS)
            except TimeoutError:
                await self._flush()

    async def _flush(self, is_last: bool = False) -> None:
        batch, self.batch = self.batch, []
        if not (batch or (is_last and self.recorder)):
            return
        self.evidence.note(batch)
        outcomes = self._outcomes() if is_last else []
        partly_read = {outcome.site for outcome in outcomes if outcome.may_lack_offers}
        written = await self._write(lambda: self._record(batch, is_last, partly_read))
        if self.crawler.stats:
            self.crawler.stats.inc_value(f"history/{'recorded' if written else 'lost'}", len(batch))

    def _record(self, batch: list[Offer], is_last: bool, partly_read: set[str]) -> None:
        """Write a batch of offers.

        This runs in the writer's thread, and so does its slow import of SQLAlchemy.
        """
        from sitespiders.history.recording import Recorder

        self.recorder = self.recorder or Recorder(self.url, self.began)
        self.recorder.partly_read = partly_read
        self.recorder.add(batch, is_last)

    async def _write(self, work: Callable[[], None]) -> bool:
        async with self.one_writer:
            if self.failed_at and time.monotonic() - self.failed_at < PAUSE_AFTER_FAILURE_SECONDS:
                return False
            try:
                await asyncio.wait_for(_in_daemon_thread(work), WRITE_SECONDS)
            except HistoryError as error:
                self._report(str(error))
            except TimeoutError:
                self._report(f"the history store gave no answer in {WRITE_SECONDS} seconds")
            except Exception as error:
                # Raising would drop the offer that happened to fill the batch from the feeds.
                logger.exception("Recording history failed")
                self._report(f"recording history failed with {type(error).__name__}")
            else:
                return True
            return False

    def _report(self, cause: str) -> None:
        if self.failed_at is None:
            message = f"Prices were not recorded: {cause}"
            logger.info(message)
            self.crawler.signals.send_catch_log(signals.run_problem, message=message, fatal=False)
        self.failed_at = time.monotonic()
        self.evidence.has_gaps = True


def _record_vanished(url: str, outcomes: list[SiteOutcome], evidence: CrawlEvidence) -> None:
    from sitespiders.history.recording import record_vanished

    record_vanished(url, outcomes, evidence)


def _in_daemon_thread(work: Callable[[], None]) -> asyncio.Future[None]:
    """Run `work` in a thread that the process won't wait for at exit, as it would for a pool's."""
    done: Future[None] = Future()
    done.set_running_or_notify_cancel()

    def run() -> None:
        try:
            work()
            done.set_result(None)
        except Exception as error:
            done.set_exception(error)

    threading.Thread(target=run, name="history", daemon=True).start()
    return asyncio.wrap_future(done)
