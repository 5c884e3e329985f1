"""Pausing and resuming a crawl of ours with JOBDIR, so that it survives `kill -9`.

Scrapy saves a job only when it stops in good order, and forgets the requests in flight. Here the
waiting requests, the spider's state and the offers that no feed has yet are saved together as the
crawl goes, so that a job always resumes from a moment at which they agreed.
"""

import pickle
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import chain
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, TYPE_CHECKING, Any, Self

from scrapy import Request
from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.defer import deferred_from_coro, ensure_awaitable
from scrapy.utils.request import request_from_dict

from sitespiders import __version__
from sitespiders.description.placeholders import NONCE
from sitespiders.errors import InputError, SearchError
from sitespiders.runner.feeds import LocalFeed
from sitespiders.spiders import signals

if TYPE_CHECKING:
    from sitespiders.spiders.base import ShopSpider

JOB_FILE = "job.sqlite"

_ROW = "jobdir_row"
_FEED_SUFFIX = ".pending-feed"
# Saving takes at most about one part in this many of a crawl's time.
_SAVING_RATIO = 20
_SCHEMA = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS job (id INTEGER PRIMARY KEY, version, nonce, crawl, state);
    CREATE TABLE IF NOT EXISTS requests (id INTEGER PRIMARY KEY AUTOINCREMENT, request BLOB);
    CREATE TABLE IF NOT EXISTS offers (offer BLOB);
"""


@dataclass
class _Feeds:
    """Where a job's feeds stand."""

    # Finished feeds by their file in the folder, which is deleted once it is delivered.
    pending: dict[str, LocalFeed] = field(default_factory=dict)
    # The files that hold a part of this job. The rest is added to them, even under -O.
    begun: set[Path] = field(default_factory=set)


class Job:
    """An extension that keeps the crawl in JOBDIR, in place of Scrapy's queue and state files."""

    def __init__(self, crawler: Crawler, spider: "ShopSpider", folder: Path) -> None:
        self.crawler, self.spider, self.folder = crawler, spider, folder
        self._crawl = _digest_crawl(spider)
        self._feeds = _Feeds()
        self._is_sound = self._has_news = False
        self._next_save = 0.0
        self._database = _open_database(folder)
        try:
            self._load()
        except Exception:
            self._database.close()
            raise
        spider.job = self
        crawler.signals.connect(self._resume, scrapy_signals.engine_started)
        crawler.signals.connect(self._add_request, scrapy_signals.request_scheduled)
        crawler.signals.connect(self._end_request, signals.request_ended)
        crawler.signals.connect(self._add_offer, scrapy_signals.item_scraped)
        crawler.signals.connect(self._save_if_due, scrapy_signals.scheduler_empty)
        crawler.signals.connect(self._add_feed, signals.feed_finished)
        crawler.signals.connect(self._close, scrapy_signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (folder := crawler.settings["JOBDIR"]):
            raise NotConfigured
        from sitespiders.spiders.base import ShopSpider  # not at every command's start

        if not isinstance(crawler.spider, ShopSpider) or crawler.spider.has_foreign_start:
            raise NotConfigured
        return cls(crawler, crawler.spider, Path(folder))

    def open_feed(self) -> IO[bytes]:
        """Open a file for a feed's rows, which wait here until the run stops."""
        return NamedTemporaryFile(dir=self.folder, suffix=_FEED_SUFFIX, delete=False)

    def fail(self, error: Exception) -> None:
        """Stop the crawl, and leave the job as it was last saved."""
        if self._is_sound:
            self._is_sound = False
            cause = getattr(error, "strerror", None) or error
            self._report(f"{self.folder}: JOBDIR can't be written: {cause}")
            if self.crawler.engine.running and self.crawler.engine.spider:
                deferred_from_coro(self.crawler.engine.close_spider_async(reason="jobdir_failed"))

    def _load(self) -> None:
        for version, nonce, crawl, saved in self._database.execute(
            "SELECT version, nonce, crawl, state FROM job"
        ).fetchall():
            if version != __version__:
                raise _other_release(f"sitespiders {version}", self.folder)
            if crawl != self._crawl:
                cause = "JOBDIR holds an unfinished crawl of other shops or queries"
                raise SearchError(f"{self.folder}: {cause}; finish it, or name another folder")
            try:
                saved = self._renew_marks(saved, nonce)
            except KeyError:
                cause = "JOBDIR holds an unfinished crawl with a password or key that has changed"
                raise SearchError(f"{self.folder}: {cause}; name another folder") from None
            try:
                self.spider.state, self._feeds = self._unpickle(saved)
            except (pickle.PickleError, AttributeError, ImportError):
                raise _other_release("another build of sitespiders", self.folder) from None
        self._deliver_feeds()
        self._delete_feed_files()

    def _renew_marks(self, state: bytes, nonce: str) -> bytes:
        """Spell the marks for secrets as this process does. A pickle survives it: same length.

        Raises KeyError if the job needs a written secret that this crawl lacks.
        """
        old, new = nonce.encode(), NONCE.encode()
        everything = "SELECT request FROM requests UNION ALL SELECT offer FROM offers"
        for (saved,) in chain([(state,)], self._database.execute(everything)):
            self.spider.concealer.reveal(saved)
        for row, saved in self._database.execute("SELECT * FROM requests").fetchall():
            if old in saved:
                renewed = saved.replace(old, new), row
                self._database.execute("UPDATE requests SET request = ? WHERE id = ?", renewed)
        return state.replace(old, new)

    async def _resume(self) -> None:
        """Pass on the offers that a killed run was left with, and queue the waiting requests."""
        from sitespiders.pipelines.history import HistoryPipeline
        from sitespiders.pipelines.report import ComparePipeline

        # These hold offers back, and lost them. Every other pipeline has had them.
        kinds: tuple[type[Any], ...] = (HistoryPipeline, ComparePipeline)
        pipelines = list(filter(None, map(self.crawler.get_item_pipeline, kinds)))
        for (saved,) in self._database.execute("SELECT offer FROM offers ORDER BY rowid"):
            item = self._unpickle(saved)
            for pipeline in pipelines:
                await ensure_awaitable(pipeline.process_item(item))
            await self.crawler.signals.send_catch_log_async(
                scrapy_signals.item_scraped, item=item, response=None, spider=self.spider
            )
            if not self.crawler.engine.spider:
                return
        for row, saved in self._database.execute("SELECT * FROM requests ORDER BY id").fetchall():
            request = request_from_dict(self._unpickle(saved), spider=self.spider)
            request.meta[_ROW] = row
            self.crawler.engine.crawl(request)
        self._is_sound = True

    def _add_request(self, request: Request) -> None:
        """Keep a request as the spider made it, with nothing that a middleware adds."""
        if self._is_sound and _ROW not in request.meta and "crawl_state" in request.meta:
            with self._writing():
                saved = self._pickle(request.to_dict(spider=self.spider))
                added = self._database.execute("INSERT INTO requests VALUES (NULL, ?)", [saved])
                request.meta[_ROW] = added.lastrowid

    def _end_request(self, request: Request) -> None:
        if self._is_sound:
            with self._writing():
                self._database.execute(
                    "DELETE FROM requests WHERE id = ?", [request.meta.get(_ROW)]
                )
            self._has_news = True

    def _add_offer(self, item: Any) -> None:
        if self._is_sound:
            with self._writing():
                self._database.execute("INSERT INTO offers VALUES (?)", [self._pickle(item)])

    def _add_feed(self, feed: LocalFeed, file: IO[bytes]) -> None:
        if path := feed.path and feed.path.absolute():
            overwrite = feed.overwrite and path.resolve() not in self._feeds.begun
            feed = replace(feed, path=path, overwrite=overwrite)
            self._feeds.begun.add(path.resolve())
        self._feeds.pending[Path(file.name).name] = feed

    def _save_if_due(self) -> None:
        began, slot = time.monotonic(), self.crawler.engine.scraper.slot
        # While a page's offers are on their way, the state is ahead of them.
        if self._has_news and began >= self._next_save and slot and slot.is_idle():
            self._save()
            self._next_save = began + (time.monotonic() - began) * _SAVING_RATIO

    def _save(self, *statements: str) -> None:
        self._has_news = False
        if self._is_sound:
            with self._writing():
                row = (
                    __version__,
                    NONCE,
                    self._crawl,
                    self._pickle((self.spider.state, self._feeds)),
                )
                self._database.execute("REPLACE INTO job VALUES (1, ?, ?, ?, ?)", row)
                for statement in statements:
                    self._database.execute(statement)
                self._database.commit()

    def _close(self) -> None:
        """Hand the offers over to the feeds, and delete a job that has run to its end."""
        self._save("DELETE FROM offers")
        is_done = False
        try:
            if self._is_sound:
                self._deliver_feeds()
                is_done = all(state.is_finished for state in self.spider.crawl_states.values())
            self._delete_feed_files()
        except InputError as error:
            self._report(f"A feed could not be written. {error}")
        finally:
            with suppress(sqlite3.Error):
                self._database.close()
        if is_done:
            (self.folder / JOB_FILE).unlink()

    def _deliver_feeds(self) -> None:
        for name, feed in self._feeds.pending.items():
            if (file := self.folder / name).exists():
                with file.open("rb") as rows:
                    feed.deliver(rows)
                file.unlink()
        self._feeds.pending.clear()

    def _delete_feed_files(self) -> None:
        for file in self.folder.glob(f"*{_FEED_SUFFIX}"):
            file.unlink()

    def _pickle(self, value: Any) -> bytes:
        return self.spider.concealer.conceal(pickle.dumps(value))

    def _unpickle(self, saved: bytes) -> Any:
        return pickle.loads(self.spider.concealer.reveal(saved))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, pickle.PicklingError, AttributeError, TypeError) as error:
            self.fail(error)

    def _report(self, cause: str) -> None:
        message = f"{cause}. The job is kept, and the same command goes on with it."
        self.crawler.signals.send_catch_log(signals.run_problem, message=message, fatal=True)


def _digest_crawl(spider: "ShopSpider") -> str:
    """Digest what a crawl was asked to read."""
    asked = spider.name, sorted(map(repr, spider.crawl_states)), getattr(spider, "given", None)
    return sha256(ascii(asked).encode()).hexdigest()


def _open_database(folder: Path) -> sqlite3.Connection:
    if folder.is_file():
        raise InputError("JOBDIR must be a folder", folder)
    # Scrapy deletes the files of a queue that has run empty.
    if any(path.is_file() for path in folder.glob("requests.queue/*/**/*")):
        raise _other_release("an earlier release of sitespiders", folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            (folder / JOB_FILE).touch(mode=0o600, exist_ok=False)
        database = sqlite3.connect(folder / JOB_FILE, timeout=0, check_same_thread=False)
        database.executescript(_SCHEMA)
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InputError("JOBDIR is in use by another crawl", folder) from None
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"JOBDIR can't be used: {cause}", folder) from None
    return database


def _other_release(release: str, folder: Path) -> InputError:
    """Build the refusal of a job that another release began.

    A job is pickled, with the paths and fields of our classes, so only its release reads it.
    """
    return InputError(
        f"JOBDIR holds an unfinished job from {release}, which this one can't resume. "
        "Finish it with that release, or name another folder to start again",
        folder,
    )
